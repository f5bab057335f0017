#include "parser/grammar/definitions/routines.h"

#include <cstdlib>
#include <string>

#include "parser/grammar/definitions/signatures.h"
#include "parser/grammar/expressions/calls.h"
#include "parser/grammar/expressions/expressions.h"
#include "parser/grammar/expressions/type_names.h"
#include "parser/grammar/names.h"
#include "parser/grammar/options.h"
#include "parser/grammar/sessions/settings.h"
#include "parser/grammar/statements.h"

namespace throngdb::grammar {
namespace {

char ToParallelSafety(Parser& p, std::string_view word) {
  if (word == "safe" || word == "restricted" || word == "unsafe") return word[0];
  p.Reject(SyntaxError("parameter \"parallel\" must be SAFE, RESTRICTED, or UNSAFE"));
  return 'u';
}

double ParseEstimate(Parser& p) {
  return std::strtod(std::string(ParseSignedNumber(p)).c_str(), nullptr);
}

// One that ALTER takes too. False if none is next.
bool ParseAlterableOption(Parser& p, ast::RoutineOptions& options) {
  const int offset = p.offset();
  if (p.AtAny({"immutable", "stable", "volatile"})) {
    p.SetOnce(options.volatility, p.TakeSpelling()[0], offset);
  } else if (p.AcceptPhrase({"called", "on", "null", "input"})) {
    p.SetOnce(options.strict, false, offset);
  } else if (p.Accept("strict") || p.AcceptPhrase({"returns", "null", "on", "null", "input"})) {
    p.SetOnce(options.strict, true, offset);
  } else if (p.Accept("security") || p.AcceptPhrase({"external", "security"})) {
    p.SetOnce(options.security_definer, p.ExpectEither("definer", "invoker"), offset);
  } else if (p.Accept("leakproof")) {
    p.SetOnce(options.leakproof, true, offset);
  } else if (p.AcceptPhrase({"not", "leakproof"})) {
    p.SetOnce(options.leakproof, false, offset);
  } else if (p.Accept("cost")) {
    p.SetOnce(options.cost, ParseEstimate(p), offset);
  } else if (p.Accept("rows")) {
    p.SetOnce(options.rows, ParseEstimate(p), offset);
  } else if (p.Accept("parallel")) {
    p.SetOnce(options.parallel, ToParallelSafety(p, p.TakeName()), offset);
  } else if (p.Accept("support")) {
    p.Refuse("the function option \"support\"", offset);
    ParseObjectName(p);
  } else if (p.AtAny({"set", "reset"})) {
    p.Append(options.settings, ParseSettingClause(p, /*of_routine=*/true));
  } else {
    return false;
  }
  return true;
}

bool ParseRoutineOption(Parser& p, ast::RoutineOptions& options) {
  const int offset = p.offset();
  if (p.Accept("as")) {
    p.SetOnce(options.body, p.TakeString(), offset);
    if (p.AcceptPhrase({",", Symbol::kString})) p.Refuse("a function in a shared library");
  } else if (p.Accept("language")) {
    p.SetOnce(options.language, ParseWordOrString(p), offset);
  } else if (p.Accept("window")) {
    p.Refuse("the function option \"window\"", offset);
  } else if (p.Accept("transform")) {
    p.Refuse("the function option \"transform\"", offset);
    do {
      p.ExpectPhrase({"for", "type"});
      ParseType(p);
    } while (p.Accept(","));
  } else {
    return ParseAlterableOption(p, options);
  }
  return true;
}

ast::RoutineParameter ParseResultColumn(Parser& p) {
  return {p.TakeName(kAsFunction), ParseParameterType(p), 't'};
}

void ParseResult(Parser& p, ast::CreateRoutine& create) {
  if (!p.At("table")) {
    const RoutineType type = ParseRoutineType(p);
    create.result = type.reference;
    create.returns_set = type.is_set;
    return;
  }
  const int offset = p.Skip();
  const ast::List<ast::RoutineParameter> columns = p.ParenthesizedList(ParseResultColumn);
  create.result =
      columns.size() == 1 ? columns[0].type : ast::TypeReference{{BuiltInName("record", 0)}};
  create.result->name.name.offset = offset;
  create.returns_set = true;
  for (const ast::RoutineParameter& column : columns) p.Append(create.parameters, column);
}

const ast::Select* ParseReturn(Parser& p) {
  auto& select = p.New<ast::Select>();
  p.Append(select.targets, {ParseExpr(p)});
  return &select;
}

const ast::Select* ParseAtomicBody(Parser& p) {
  ast::List<const ast::Statement*> statements;
  while (!p.Accept("end")) {
    if (p.At("begin")) p.Fail();
    if (!p.At(";"))
      p.Append(statements, p.Accept("return") ? ParseReturn(p) : ParseAnyStatement(p));
    p.Expect(";");
  }
  if (statements.size() != 1) {
    p.Refuse("BEGIN ATOMIC with other than one statement");
    return nullptr;
  }
  if (!statements[0]->Is<ast::Select>())
    p.Refuse("BEGIN ATOMIC with a statement other than SELECT or RETURN");
  return statements[0]->If<ast::Select>();
}

// The name of a function is read as that of a type, and either may be a string.
ast::TypeName ToDefinedName(Parser& p, const Definition& option) {
  if (option.type) return *option.type;
  if (!option.is_string)
    p.Reject(Error(sqlstate::kSyntaxError, "argument of {} must be a name", option.name));
  return {.name = {.name = option.value}};
}

void SetAggregateOption(Parser& p, const Definition& option, ast::CreateAggregate& create) {
  if (option.name == "sfunc") {
    create.step = ToDefinedName(p, option).name;
  } else if (option.name == "finalfunc") {
    create.finish = ToDefinedName(p, option).name;
  } else if (option.name == "combinefunc") {
    create.combine = ToDefinedName(p, option).name;
  } else if (option.name == "stype") {
    create.state_type = ToDefinedName(p, option);
  } else if (option.name == "initcond") {
    create.initial_state = option.value;
  } else if (option.name == "finalfunc_extra") {
    create.finish_extra = IsTrue(p, option);
  } else if (option.name == "parallel") {
    create.parallel = ToParallelSafety(p, option.value);
  } else if (option.name != "finalfunc_modify" || option.value != "read_only") {
    p.Refuse(fmt::format("the aggregate option \"{}\"", option.name), option.offset);
  }
}

}  // namespace

const ast::Statement* ParseCreateRoutine(Parser& p, bool or_replace) {
  auto& create = p.New<ast::CreateRoutine>();
  create.or_replace = or_replace;
  create.is_procedure = p.ExpectEither("procedure", "function");
  create.name = ParseFunctionName(p);
  int output_offset = -1;
  create.parameters = ParseParameterDefinitions(p, output_offset);
  if (!create.is_procedure && !p.Then("null") && p.Accept("returns")) ParseResult(p, create);
  while (ParseRoutineOption(p, create.options)) {
  }
  create.is_atomic = p.AcceptPhrase({"begin", "atomic"});
  if (create.is_atomic) {
    create.standard_body = ParseAtomicBody(p);
  } else if (p.Accept("return")) {
    create.standard_body = ParseReturn(p);
  }
  if (output_offset >= 0 && create.parameters.back().mode == 't')
    throw SyntaxError("OUT and INOUT arguments aren't allowed in TABLE functions", output_offset);
  return &create;
}

const ast::Statement* ParseCreateAggregate(Parser& p, bool or_replace) {
  auto& create = p.New<ast::CreateAggregate>();
  create.or_replace = or_replace;
  create.name = ParseFunctionName(p);
  // The old form gives the parameter's type as the option BASETYPE.
  const bool is_old_form = p.At("(") && p.ThenName(kAsPlainWord) && p.Then("=", 2);
  if (!is_old_form) {
    const AggregateParameters parameters = ParseAggregateParameters(p);
    if (parameters.is_ordered_set) p.Refuse("a user-defined ordered-set aggregate");
    create.parameters = parameters.all;
  }
  for (const Definition& option : ParseDefinitions(p, /*are_plain_pairs=*/is_old_form)) {
    if (option.name != "basetype" || !is_old_form) {
      SetAggregateOption(p, option, create);
    } else if (option.value != "any" && option.value != "ANY") {
      create.parameters = p.ListOf({ast::RoutineParameter{.type = {ToDefinedName(p, option)}}});
    }
  }
  return &create;
}

const ast::Statement* ParseDo(Parser& p) {
  ast::RoutineOptions options;
  do {
    const int offset = p.offset();
    if (p.Accept("language")) {
      p.SetOnce(options.language, ParseWordOrString(p), offset);
    } else {
      p.SetOnce(options.body, p.TakeString(), offset);
    }
  } while (p.AtAny({"language", Symbol::kString}));
  if (!options.body) p.Reject(SyntaxError("no inline code specified"));
  auto& block = p.New<ast::Do>();
  block.language = options.language.value_or("plpgsql");
  block.body = options.body.value_or("");
  return &block;
}

const ast::Statement* ParseCall(Parser& p) {
  const int offset = p.offset();
  ast::QualifiedName name = ParseFunctionName(p);
  name.offset = offset;
  auto& call = p.New<ast::Call>();
  call.call = &ParseCallOf(p, name);
  return &call;
}

const ast::Statement* ParseAlterRoutine(Parser& p, const ast::ObjectName& routine) {
  if (p.At("set", "schema") && p.ThenName(kAsColumn, 2)) return nullptr;
  auto& alter = p.New<ast::AlterRoutine>();
  alter.routine = routine;
  if (!ParseAlterableOption(p, alter.options)) return nullptr;
  while (ParseAlterableOption(p, alter.options)) {
  }
  p.Accept("restrict");
  return &alter;
}

}  // namespace throngdb::grammar
