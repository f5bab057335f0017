// Sequences and identity columns.
#include <charconv>
#include <set>

#include "parser/convert/converter.h"

namespace throngdb {
namespace {

int64_t ToBigInteger(std::string_view text) {
  int64_t number = 0;
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
  if (problem == std::errc::result_out_of_range) {
    throw Error(sqlstate::kNumericValueOutOfRange, "value \"{}\" is out of range for type bigint",
                text);
  }
  if (problem != std::errc() || end != text.end()) {
    throw Error(sqlstate::kInvalidTextRepresentation,
                "invalid input syntax for type bigint: \"{}\"", text);
  }
  return number;
}

}  // namespace

ast::SequenceOptions Converter::ToSequenceOptions(const ::List* options) {
  ast::SequenceOptions result;
  std::set<std::string_view> seen;
  for (size_t i = 0; i < LengthOf(options); ++i) {
    const auto& option = ItemAt<DefElem>(options, i);
    const std::string_view name = option.defname;
    if (!seen.insert(name).second) throw ConflictingOptions(option.location);
    const auto number = [&]() -> std::optional<int64_t> {
      if (option.arg == nullptr) return std::nullopt;
      return ToBigInteger(ToOptionValue(option.arg));
    };
    if (name == "as") {
      result.type = Keep(ToType(NodeAs<::TypeName>(option.arg)));
    } else if (name == "increment") {
      result.increment = number();
    } else if (name == "minvalue") {
      result.min = number();
      result.no_min = !result.min;
    } else if (name == "maxvalue") {
      result.max = number();
      result.no_max = !result.max;
    } else if (name == "start") {
      result.start = number();
    } else if (name == "cache") {
      result.cache = number();
    } else if (name == "restart") {
      result.restart = true;
      result.restart_with = number();
    } else if (name == "cycle") {
      result.cycle = NodeAs<Boolean>(option.arg).boolval;
    } else if (name == "sequence_name") {
      result.sequence_name = ToQualifiedName(&NodeAs<::List>(option.arg), option.location);
    } else if (name == "owned_by") {
      const ast::Names parts = ToNames(&NodeAs<::List>(option.arg));
      result.owned_by_none = parts.size() == 1;
      if (!result.owned_by_none) {
        result.owned_by = Keep(ToObjectName(OBJECT_COLUMN, option.arg, nullptr));
      } else if (parts[0] != "none") {
        throw Error(sqlstate::kSyntaxError, "invalid OWNED BY option")
            .Hint("Specify OWNED BY table.column or OWNED BY NONE.");
      }
    } else {
      THRONG_CHECK(name == "generated");  // Read by ToAlterAction.
    }
  }
  return result;
}

const ast::Identity* Converter::ToIdentity(const ::Constraint& raw) {
  return Keep(ast::Identity{raw.generated_when == 'a', ToSequenceOptions(raw.options)});
}

const ast::Statement* Converter::ToCreateSequence(const CreateSeqStmt& raw) {
  auto& create = New<ast::CreateSequence>();
  create.name = ToRelationName(*raw.sequence);
  create.persistence = ToPersistence(*raw.sequence);
  create.options = ToSequenceOptions(raw.options);
  create.if_not_exists = raw.if_not_exists;
  return &create;
}

const ast::Statement* Converter::ToAlterSequence(const AlterSeqStmt& raw) {
  auto& alter = New<ast::AlterSequence>();
  alter.name = ToRelationName(*raw.sequence);
  alter.options = ToSequenceOptions(raw.options);
  alter.if_exists = raw.missing_ok;
  return &alter;
}

}  // namespace throngdb
