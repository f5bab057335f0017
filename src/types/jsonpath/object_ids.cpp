#include "types/jsonpath/object_ids.h"

#include "runtime/fibers/fiber.h"

namespace throngdb::builtin {
namespace {

// A length, a header of one word or two, and the digits of the binary form.
int64_t PostgresNumericBytes(Value numeric, Context& context) {
  std::string sent;
  BuiltinType(oid::kNumeric).Send(numeric, context, sent);
  BinaryReader reader(sent);
  const auto digits = reader.Read<uint16_t>();
  const auto weight = reader.Read<int16_t>();
  reader.Read<uint16_t>();
  const bool is_short = reader.Read<uint16_t>() < 64 && weight >= -64 && weight < 64;
  return 4 + (is_short ? 2 : 4) + 2 * digits;
}

}  // namespace

int64_t ObjectIds::IdOf(Jsonb object, Context& context) {
  const int64_t first = number_ * 10'000'000'000;
  const char* address = object.value().AsBytes().data();
  if (address == whole_.value().AsBytes().data()) return first;
  if (offsets_.empty()) LayOut(whole_, 0, context);
  return first + offsets_[address];
}

int64_t ObjectIds::LayOut(Jsonb value, int64_t offset, Context& context) {
  CheckStack();
  YieldPoint();
  if (value.kind() == JsonKind::kString) return offset + std::ssize(value.scalar());
  if (value.kind() == JsonKind::kNull || value.kind() == JsonKind::kBoolean) return offset;
  offset = (offset + 3) / 4 * 4;
  if (value.is_scalar())
    return offset + PostgresNumericBytes(Value::Bytes(value.scalar()), context);
  if (value.is_object()) offsets_[value.value().AsBytes().data()] = offset;
  offset += 4 + std::ssize(value) * (value.is_object() ? 8 : 4);
  for (size_t i = 0; value.is_object() && i < value.size(); ++i) offset += std::ssize(value.key(i));
  for (size_t i = 0; i < value.size(); ++i) offset = LayOut(value[i], offset, context);
  return offset;
}

}  // namespace throngdb::builtin
