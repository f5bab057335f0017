#include "parser/grammar/definitions/sequences.h"

#include <charconv>

#include "parser/grammar/definitions/objects.h"
#include "parser/grammar/expressions/type_names.h"
#include "parser/grammar/names.h"

namespace throngdb::grammar {
namespace {

int64_t ParseBigInteger(Parser& p) {
  const std::string_view text = ParseSignedNumber(p);
  int64_t number = 0;
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
  if (problem == std::errc::result_out_of_range) {
    p.Reject(Error(sqlstate::kNumericValueOutOfRange,
                   "value \"{}\" is out of range for type bigint", text));
  } else if (problem != std::errc() || end != text.end()) {
    p.Reject(Error(sqlstate::kInvalidTextRepresentation,
                   "invalid input syntax for type bigint: \"{}\"", text));
  }
  return number;
}

// These return whether the option had been given before.

bool ParseOwnedBy(Parser& p, ast::SequenceOptions& options) {
  const bool repeats = options.owned_by_none || options.owned_by != nullptr;
  const ast::Names parts = ParseDottedName(p);
  options.owned_by_none = parts.size() == 1;
  if (!options.owned_by_none) {
    options.owned_by = p.Keep(ToColumnName(p, parts));
  } else if (parts[0] != "none") {
    p.Reject(SyntaxError("invalid OWNED BY option")
                 .Hint("Specify OWNED BY table.column or OWNED BY NONE."));
  }
  return repeats;
}

bool ParseNegatableOption(Parser& p, ast::SequenceOptions& options) {
  const bool negated = p.Accept("no");
  if (p.Accept("cycle")) return std::exchange(options.cycle, !negated).has_value();
  const bool is_min = p.ExpectEither("minvalue", "maxvalue");
  std::optional<int64_t>& bound = is_min ? options.min : options.max;
  const bool repeats =
      std::exchange(is_min ? options.no_min : options.no_max, negated) || bound.has_value();
  if (!negated) bound = ParseBigInteger(p);
  return repeats;
}

bool ParseAnySequenceOption(Parser& p, ast::SequenceOptions& options) {
  const int offset = p.offset();
  const auto set_number = [&](std::optional<int64_t>& field) {
    return std::exchange(field, ParseBigInteger(p)).has_value();
  };
  if (p.Accept("as")) return std::exchange(options.type, p.Keep(ParseSimpleType(p))) != nullptr;
  if (p.Accept("cache")) return set_number(options.cache);
  if (p.Accept("increment", "by") || p.Accept("increment")) return set_number(options.increment);
  if (p.Accept("start", "with") || p.Accept("start")) return set_number(options.start);
  if (p.Accept("restart")) {
    if (p.Accept("with") || AtSignedNumber(p)) set_number(options.restart_with);
    return std::exchange(options.restart, true);
  }
  if (p.AcceptPhrase({"owned", "by"})) return ParseOwnedBy(p, options);
  if (p.AcceptPhrase({"sequence", "name"}))
    return !std::exchange(options.sequence_name, Qualify(p, ParseDottedName(p), offset))
                .name.empty();
  if (p.AcceptAny({"logged", "unlogged"})) {
    p.Refuse("LOGGED or UNLOGGED as an option of a sequence", offset);
    return false;
  }
  return ParseNegatableOption(p, options);
}

}  // namespace

bool AtSequenceOption(Parser& p, size_t ahead) {
  if (p.Then("no", ahead)) return !p.AtAny({"inherit", "force"}, ahead + 1);
  return p.AtAny({"as", "cache", "cycle", "increment", "logged", "maxvalue", "minvalue", "owned",
                  "restart", "sequence", "start", "unlogged"},
                 ahead);
}

void ParseSequenceOption(Parser& p, ast::SequenceOptions& options) {
  const int offset = p.offset();
  if (ParseAnySequenceOption(p, options)) p.RejectAsRedundant(offset);
}

ast::SequenceOptions ParseSequenceOptions(Parser& p) {
  ast::SequenceOptions options;
  while (p.At("no") || AtSequenceOption(p)) ParseSequenceOption(p, options);
  return options;
}

const ast::Statement* ParseCreateSequence(Parser& p, ast::Persistence persistence) {
  auto& create = p.New<ast::CreateSequence>();
  create.persistence = persistence;
  create.if_not_exists = ParseIfNotExists(p);
  create.name = ParseRelationName(p);
  create.options = ParseSequenceOptions(p);
  return &create;
}

}  // namespace throngdb::grammar
