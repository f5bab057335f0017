#include "parser/grammar/sessions/settings.h"

#include "parser/grammar/expressions/type_names.h"
#include "parser/grammar/names.h"
#include "parser/grammar/sessions/transactions.h"

namespace throngdb::grammar {
namespace {

using SetAction = ast::Set::Action;

ast::Set::Argument ParseSettingValue(Parser& p) {
  if (AtSignedNumber(p)) return {ParseSignedNumber(p), true};
  return {ParseSettingWord(p)};
}

void ParseAssignedValues(Parser& p, ast::Set& set) {
  p.ExpectAny({"to", "="});
  if (p.Accept("default")) {
    set.action = SetAction::kDefault;
  } else {
    set.arguments = p.CommaList(ParseSettingValue);
  }
}

// With a list of fields, as in INTERVAL '2' HOUR, a bare number counts hours.
ast::Set::Argument ParseZoneInterval(Parser& p) {
  const bool has_precision = p.AcceptPhrase({"(", Symbol::kInteger, ")"});
  const std::string_view text = p.TakeString();
  const int offset = p.offset();
  const ast::List<int32_t> fields = has_precision ? ast::List<int32_t>() : ParseIntervalFields(p);
  if (!fields.empty() && (fields[0] & ~(kIntervalHour | kIntervalMinute)) != 0)
    throw SyntaxError("time zone interval must be HOUR or HOUR TO MINUTE", offset);
  const bool is_hours = (has_precision || !fields.empty()) &&
                        text.find_first_not_of("+-0123456789") == std::string_view::npos;
  return {p.arena().Copy(fmt::format("INTERVAL '{}{}'", text, is_hours ? " hours" : ""))};
}

// None for the default.
std::optional<ast::Set::Argument> ParseZone(Parser& p) {
  if (p.AcceptAny({"default", "local"})) return std::nullopt;
  if (p.Accept("interval")) return ParseZoneInterval(p);
  if (!p.AtName(kAsPlainWord) && !p.At(Symbol::kString) && !AtSignedNumber(p)) p.Fail();
  return ParseSettingValue(p);
}

// False if none of the forms that have their own syntax is next.
bool ParseSpecialSetting(Parser& p, ast::Set& set) {
  std::optional<ast::Set::Argument> value;
  if (p.AcceptPhrase({"time", "zone"})) {
    set.name = "timezone";
    value = ParseZone(p);
  } else if (p.Accept("catalog")) {
    const int offset = p.offset();
    p.TakeString();
    throw NotImplemented("current database cannot be changed", offset);
  } else if (p.Accept("schema")) {
    set.name = "search_path";
    value = {p.TakeString()};
  } else if (p.Accept("names")) {
    set.name = "client_encoding";
    if (!p.Accept("default") && p.At(Symbol::kString)) value = {p.TakeString()};
  } else if (p.Accept("role")) {
    set.name = "role";
    value = {ParseWordOrString(p)};
  } else if (p.AcceptPhrase({"session", "authorization"})) {
    set.name = "session_authorization";
    if (!p.Accept("default")) value = {ParseWordOrString(p)};
  } else if (p.AcceptPhrase({"xml", "option"})) {
    set.name = "xmloption";
    value = {p.ExpectEither("document", "content") ? "DOCUMENT" : "CONTENT"};
  } else {
    return false;
  }
  set.action = value ? SetAction::kValue : SetAction::kDefault;
  if (value) p.Append(set.arguments, *value);
  return true;
}

const ast::Set* ParseSetValue(Parser& p, bool local) {
  auto& set = p.New<ast::Set>();
  set.local = local;
  if (!AtSettingName(p) && ParseSpecialSetting(p, set)) return &set;
  set.name = ParseSettingName(p);
  if (p.AcceptPhrase({"from", "current"})) {
    set.action = SetAction::kFromCurrent;
  } else {
    ParseAssignedValues(p, set);
  }
  return &set;
}

bool AtSetTransaction(Parser& p) {
  return (p.At("transaction") && !AtSettingName(p)) || p.At("session", "characteristics");
}

const ast::Statement* ParseSetTransaction(Parser& p, bool local) {
  auto& set = p.New<ast::SetTransaction>();
  if (p.Accept("transaction", "snapshot")) {
    if (local) p.Refuse("SET LOCAL TRANSACTION SNAPSHOT");
    set.snapshot = p.TakeString();
    return &set;
  }
  set.session_default = p.AcceptPhrase({"session", "characteristics", "as"});
  if (set.session_default && local) p.Refuse("SET LOCAL SESSION CHARACTERISTICS");
  p.Expect("transaction");
  set.modes = ParseTransactionModes(p, /*may_be_none=*/false);
  return &set;
}

const ast::Statement* ParseSetConstraints(Parser& p) {
  auto& set = p.New<ast::SetConstraints>();
  if (!p.Accept("all")) set.constraints = p.CommaList(ParseRelationName);
  set.deferred = p.ExpectEither("deferred", "immediate");
  return &set;
}

std::string_view ParseShownName(Parser& p) {
  if (p.Accept("time", "zone")) return "timezone";
  if (p.Accept("session", "authorization")) return "session_authorization";
  if (!p.Accept("transaction", "isolation")) return ParseSettingName(p);
  p.Expect("level");
  return "transaction_isolation";
}

}  // namespace

bool AtSettingName(Parser& p, size_t ahead) { return p.AtAny({"to", "=", ".", "from"}, ahead + 1); }

std::string_view ParseSettingName(Parser& p) {
  ast::Names parts = p.ListOf({p.TakeName()});
  while (p.Accept(".")) p.Append(parts, p.TakeName());
  return JoinWithDots(p, parts);
}

const ast::Statement* ParseSet(Parser& p) {
  if (AtSettingName(p)) return ParseSetValue(p, false);
  if (p.Accept("constraints")) return ParseSetConstraints(p);
  const bool local = p.Accept("local");
  const bool is_phrase =
      p.Then("authorization") || (p.Then("characteristics") && !AtSettingName(p, 1));
  if (!local && !is_phrase) p.Accept("session");
  return AtSetTransaction(p) ? ParseSetTransaction(p, local) : ParseSetValue(p, local);
}

const ast::Set* ParseReset(Parser& p) {
  auto& reset = p.New<ast::Set>();
  reset.action = p.Accept("all") ? SetAction::kResetAll : SetAction::kReset;
  if (reset.action == SetAction::kReset) reset.name = ParseShownName(p);
  return &reset;
}

const ast::Statement* ParseShow(Parser& p) {
  auto& show = p.New<ast::Show>();
  show.name = p.Accept("all") ? "all" : ParseShownName(p);
  return &show;
}

const ast::Set* ParseSettingClause(Parser& p, bool of_routine) {
  if (p.ExpectEither("reset", "set")) return ParseReset(p);
  if (!(of_routine ? p.At("transaction", "snapshot") : AtSetTransaction(p)))
    return ParseSetValue(p, false);
  p.Refuse("SET TRANSACTION as a default");
  ParseSetTransaction(p, false);
  return nullptr;
}

void SkipAlterSystem(Parser& p) {
  p.Refuse("ALTER SYSTEM");
  if (p.Accept("reset", "all")) return;
  const bool sets = p.ExpectEither("set", "reset");
  ParseSettingName(p);
  if (sets) ParseAssignedValues(p, p.New<ast::Set>());
}

}  // namespace throngdb::grammar
