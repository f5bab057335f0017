#include "system/functions/routine_definitions.h"

#include <fmt/format.h>

#include "binder/definitions.h"
#include "deparse/deparse.h"
#include "parser/lexer.h"
#include "system/builtins.h"
#include "system/functions/names.h"
#include "types/core/registry.h"
#include "types/strings/quoting.h"

namespace throngdb::system {
namespace {

enum class Listed : uint8_t { kAll, kIdentity, kTable };

std::string ParameterList(StatementContext& session, const Routine& routine, Listed listed) {
  std::vector<std::string> items;
  for (const RoutineParameter& parameter : routine.parameters) {
    if ((parameter.mode == ParameterMode::kTable) != (listed == Listed::kTable)) continue;
    std::string& item = items.emplace_back();
    if (parameter.mode != ParameterMode::kTable &&
        (parameter.mode != ParameterMode::kIn || routine.is_procedure))
      item.append(ModeName(parameter.mode)) += ' ';
    if (!parameter.name.empty()) item += QuoteIdentifier(parameter.name) + ' ';
    item += FormatType(session, parameter.type);
    if (listed == Listed::kAll && !parameter.default_value.empty())
      item += " DEFAULT " + ParameterDefaultText(session, routine, parameter);
  }
  return fmt::to_string(fmt::join(items, ", "));
}

std::string ResultText(StatementContext& session, const Routine& routine) {
  const std::string columns = ParameterList(session, routine, Listed::kTable);
  if (!columns.empty()) return fmt::format("TABLE({})", columns);
  return (routine.returns_set ? "SETOF " : "") + FormatType(session, routine.result);
}

// The items of a list of names are quoted one by one.
std::string SettingText(std::string_view name, std::string_view value) {
  if (name != "search_path" && name != "temp_tablespaces") return QuoteLiteral(value);
  std::vector<std::string> items;
  Lexer lexer(value);
  for (Token token = lexer.Next(); token.kind != Token::Kind::kEnd; token = lexer.Next()) {
    if (!token.Is(",")) items.push_back(QuoteLiteral(token.Name()));
  }
  return items.empty() ? "''" : fmt::to_string(fmt::join(items, ", "));
}

std::string AttributesText(const Routine& routine) {
  std::string text;
  if (routine.volatility != Volatility::kVolatile)
    text += routine.volatility == Volatility::kStable ? " STABLE" : " IMMUTABLE";
  if (routine.parallel != 'u')
    text += routine.parallel == 's' ? " PARALLEL SAFE" : " PARALLEL RESTRICTED";
  if (routine.strict) text += " STRICT";
  if (routine.security_definer) text += " SECURITY DEFINER";
  if (routine.leakproof) text += " LEAKPROOF";
  if (routine.cost != (routine.language == Language::kBuiltIn ? 1 : 100))
    text += fmt::format(" COST {:g}", routine.cost);
  if (routine.rows > 0 && routine.rows != 1000) text += fmt::format(" ROWS {:g}", routine.rows);
  if (!text.empty()) text += '\n';
  for (const auto& [name, value] : routine.settings)
    text += fmt::format(" SET {} TO {}\n", QuoteIdentifier(name), SettingText(name, value));
  return text;
}

Value GetDefinition(const Call& call) {
  StatementContext& session = SessionOf(call);
  const auto* routine = session.catalog().Find<Routine>(call.Int(0));
  if (routine == nullptr) {
    if (call.context.registry->Find(static_cast<Oid>(call.Int(0))) == nullptr) return Value::Null();
    throw Unsupported("the definition of a built-in function");
  }
  if (routine->is_aggregate())
    throw Error(sqlstate::kWrongObjectType, "\"{}\" is an aggregate function", routine->name);
  std::string text = fmt::format(
      "CREATE OR REPLACE {} {}({})\n", routine->is_procedure ? "PROCEDURE" : "FUNCTION",
      QualifiedName(session.catalog(), *routine), ParameterList(session, *routine, Listed::kAll));
  if (!routine->is_procedure) text += fmt::format(" RETURNS {}\n", ResultText(session, *routine));
  text += fmt::format(" LANGUAGE {}\n{}", throngdb::NameOf(routine->language),
                      AttributesText(*routine));
  if (!routine->standard_body.empty())
    return call.Copy(text + DeparseStandardBody(session, *routine) + '\n');
  std::string tag = fmt::format("${}", KindName(*routine));
  while (routine->body.find(tag) != std::string::npos) tag += 'x';
  return call.Copy(fmt::format("{0}AS {1}${2}{1}$\n", text, tag, routine->body));
}

Value GetArguments(const Call& call, Listed listed) {
  const std::optional<Routine> routine = FindRoutine(SessionOf(call), call.Int(0));
  return routine ? call.Copy(ParameterList(SessionOf(call), *routine, listed)) : Value::Null();
}

Value GetAllArguments(const Call& call) { return GetArguments(call, Listed::kAll); }
Value GetIdentityArguments(const Call& call) { return GetArguments(call, Listed::kIdentity); }

Value GetResult(const Call& call) {
  const std::optional<Routine> routine = FindRoutine(SessionOf(call), call.Int(0));
  return routine && !routine->is_procedure ? call.Copy(ResultText(SessionOf(call), *routine))
                                           : Value::Null();
}

Value GetStandardBody(const Call& call) {
  const auto* routine = SessionOf(call).catalog().Find<Routine>(call.Int(0));
  return routine != nullptr && !routine->standard_body.empty()
             ? call.Copy(DeparseStandardBody(SessionOf(call), *routine))
             : Value::Null();
}

Value GetArgumentDefault(const Call& call) {
  const std::optional<Routine> routine = FindRoutine(SessionOf(call), call.Int(0));
  if (!routine || call.Int(1) < 1 || call.Int(1) > std::ssize(routine->parameters))
    return Value::Null();
  const std::string text =
      ParameterDefaultText(SessionOf(call), *routine, routine->parameters[call.Int(1) - 1]);
  return text.empty() ? Value::Null() : call.Copy(text);
}

constexpr FunctionEntry kRoutineFunctions[] = {
    {"pg_get_function_arguments(oid) text stable", GetAllArguments},
    {"pg_get_function_identity_arguments(oid) text stable", GetIdentityArguments},
    {"pg_get_function_arg_default(oid, int4) text stable", GetArgumentDefault},
    {"pg_get_function_result(oid) text stable", GetResult},
    {"pg_get_functiondef(oid) text stable", GetDefinition},
    {"pg_get_function_sqlbody(oid) text stable", GetStandardBody},
};

}  // namespace

std::string_view ModeName(ParameterMode mode) {
  if (mode == ParameterMode::kIn) return "IN";
  if (mode == ParameterMode::kVariadic) return "VARIADIC";
  return mode == ParameterMode::kInOut ? "INOUT" : "OUT";
}

std::string ParameterDefaultText(StatementContext& session, const Routine& routine,
                                 const RoutineParameter& parameter) {
  // A built-in routine's default is a literal, which AsRoutine gives as text.
  if (parameter.default_value.empty() || routine.oid < kFirstUserOid)
    return parameter.default_value.tree;
  return DeparseExpression(session, parameter.default_value, DefaultScope(parameter), false);
}

Routine AsRoutine(const Function& function) {
  Routine routine;
  routine.oid = function.oid;
  routine.name = routine.body = function.name;
  routine.schema = SchemaOf(function);
  routine.owner = kBootstrapRole;
  routine.language = Language::kBuiltIn;
  for (const Parameter& parameter : function.parameters) {
    routine.parameters.push_back(
        {parameter.name,
         parameter.type,
         ParameterMode::kIn,
         {parameter.default_text ? QuoteLiteral(*parameter.default_text) : ""}});
  }
  if (function.variadic) {
    RoutineParameter& last = routine.parameters.back();
    last.mode = ParameterMode::kVariadic;
    if (BuiltinType(last.type).array != oid::kNone) last.type = BuiltinType(last.type).array;
  }
  routine.result = function.result;
  routine.returns_set = function.set != nullptr;
  routine.volatility = function.volatility;
  routine.strict = function.strict;
  routine.parallel = 's';
  routine.cost = function.cost;
  routine.leakproof = function.leakproof;
  routine.rows = routine.returns_set ? 1000 : 0;
  routine.function = function;
  return routine;
}

std::optional<Routine> FindRoutine(StatementContext& session, Oid oid) {
  if (const auto* routine = session.catalog().Find<Routine>(oid)) return *routine;
  const Function* function = session.context().registry->Find(oid);
  if (function == nullptr || !session.catalog().Offers(function->extension)) return std::nullopt;
  return AsRoutine(*function);
}

void ForEachRoutine(StatementContext& session, FunctionRef<void(const Routine&)> visit) {
  const CatalogView catalog = session.catalog();
  for (const Function& function : session.context().registry->functions()) {
    if (!function.is_operator && catalog.Offers(function.extension)) visit(AsRoutine(function));
  }
  for (const Routine* routine : catalog.List<Routine>()) visit(*routine);
}

void RegisterRoutineFunctions(Registry& registry) { registry.Add(kRoutineFunctions); }

}  // namespace throngdb::system
