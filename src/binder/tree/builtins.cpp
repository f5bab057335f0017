#include "binder/tree/builtins.h"

#include "base/error.h"
#include "types/records/record.h"
#include "types/strings/like.h"

namespace throngdb::binder {
namespace {

Value NameByte(const Call& call) {
  constexpr int64_t kNameBytes = 64;
  const std::string_view name = call.Bytes(0);
  const int64_t place = call.Int(1);
  if (place < 0 || place >= kNameBytes) return Value::Null();
  return Value::Int(static_cast<size_t>(place) < name.size() ? static_cast<int8_t>(name[place])
                                                             : 0);
}

Value LikeLowerBound(const Call& call) { return call.Copy(LikePrefix(call.Bytes(0))); }

// UTF-8 never has this byte.
Value LikeUpperBound(const Call& call) { return call.Copy(LikePrefix(call.Bytes(0)) + '\xF8'); }

Value RejectHiddenRow(const Call& call) {
  throw Error(sqlstate::kObjectNotInPrerequisiteState,
              R"(conflicting row is not visible through view "{}")", call.Bytes(0));
}

Value RejectViewRow(const Call& call) {
  std::string row;
  std::string_view separator;
  for (const RecordField& field : ExpandRecord(call[1], call.context)) {
    row += std::exchange(separator, ", ");
    if (field.value.is_null()) {
      row += "null";
    } else {
      field.type->Print(field.value, call.context, row);
    }
  }
  throw Error(sqlstate::kWithCheckOptionViolation, R"(new row violates check option for view "{}")",
              call.Bytes(0))
      .Detail(call.Bool(2) ? fmt::format("Failing row contains ({}).", row) : "");
}

}  // namespace

const BuiltinFunctions& Builtins() {
  static const BuiltinFunctions kFunctions{
      .name_byte = {.name = "name_byte", .scalar = NameByte},
      .like_lower_bound = {.name = "like_lower_bound", .scalar = LikeLowerBound},
      .like_upper_bound = {.name = "like_upper_bound", .scalar = LikeUpperBound},
      .reject_hidden_row = {.name = "reject_hidden_row",
                            .volatility = Volatility::kVolatile,
                            .scalar = RejectHiddenRow},
      .reject_view_row = {.name = "reject_view_row",
                          .volatility = Volatility::kVolatile,
                          .scalar = RejectViewRow},
  };
  return kFunctions;
}

}  // namespace throngdb::binder
