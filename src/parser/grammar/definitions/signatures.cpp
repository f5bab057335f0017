#include "parser/grammar/definitions/signatures.h"

#include "parser/grammar/expressions/expressions.h"
#include "parser/grammar/expressions/type_names.h"
#include "parser/grammar/names.h"

namespace throngdb::grammar {
namespace {

bool AtParameterMode(Parser& p, size_t ahead) {
  return p.AtAny({"in", "out", "inout", "variadic"}, ahead);
}

char ParseParameterMode(Parser& p) {
  if (p.Accept("inout") || p.Accept("in", "out")) return 'b';
  if (p.Accept("in")) return 'i';
  if (p.Accept("out")) return 'o';
  return p.Accept("variadic") ? 'v' : '\0';
}

ast::RoutineParameter ParseRoutineParameter(Parser& p) {
  ast::RoutineParameter parameter{.mode = ParseParameterMode(p)};
  if (p.AtName(kAsFunction) && (AtType(p, 1) || (parameter.mode == 0 && AtParameterMode(p, 1)))) {
    parameter.name = p.TakeName(kAsFunction);
    if (parameter.mode == 0) parameter.mode = ParseParameterMode(p);
  }
  parameter.type = ParseParameterType(p);
  return parameter;
}

bool IsOutput(const ast::RoutineParameter& parameter) {
  return parameter.mode == 'o' || parameter.mode == 'b';
}

ast::RoutineParameter ParseAggregateParameter(Parser& p) {
  const int offset = p.offset();
  const ast::RoutineParameter parameter = ParseRoutineParameter(p);
  if (IsOutput(parameter)) throw NotImplemented("aggregates cannot have output arguments", offset);
  return parameter;
}

}  // namespace

ast::TypeReference ParseParameterType(Parser& p) {
  const RoutineType type = ParseRoutineType(p);
  if (type.is_set)
    p.Reject(Error(sqlstate::kInvalidFunctionDefinition, "functions cannot accept set arguments"));
  return type.reference;
}

ast::List<ast::RoutineParameter> ParseParameterDefinitions(Parser& p, int& output_offset) {
  return p.ParenthesizedListOrNone([&](Parser& in) {
    const int offset = in.offset();
    ast::RoutineParameter parameter = ParseRoutineParameter(in);
    if (output_offset < 0 && IsOutput(parameter)) output_offset = offset;
    if (in.AcceptAny({"default", "="})) parameter.default_value = ParseExpr(in);
    return parameter;
  });
}

AggregateParameters ParseAggregateParameters(Parser& p) {
  AggregateParameters parameters;
  p.Expect("(");
  if (!p.Accept("*")) {
    if (!p.At("order")) parameters.all = p.CommaList(ParseAggregateParameter);
    parameters.is_ordered_set = p.AcceptPhrase({"order", "by"});
  }
  const int offset = p.offset();
  ast::List<ast::RoutineParameter> ordered;
  if (parameters.is_ordered_set) ordered = p.CommaList(ParseAggregateParameter);
  p.Expect(")");
  if (ordered.empty() || parameters.all.empty() || parameters.all.back().mode != 'v') {
    for (const ast::RoutineParameter& parameter : ordered) p.Append(parameters.all, parameter);
  } else if (ordered.size() != 1 || ordered[0].mode != 'v' ||
             ordered[0].type.name.name.name != parameters.all.back().type.name.name.name) {
    // A variadic parameter is written on both sides, and counts once.
    throw NotImplemented(
        "an ordered-set aggregate with a VARIADIC direct argument must have one VARIADIC "
        "aggregated argument of the same data type",
        offset);
  }
  return parameters;
}

ast::QualifiedName ParseRoutineName(Parser& p) {
  const bool is_bare_keyword = p.AtName() && !p.AtName(kAsFunction) && !p.AtAny({".", "["}, 1);
  if (is_bare_keyword) return {p.TakeName()};
  ast::QualifiedName name = ParseFunctionName(p);
  if (p.At("("))
    name.signature = p.Keep(ast::Signature{p.ParenthesizedListOrNone(ParseRoutineParameter)});
  return name;
}

ast::QualifiedName ParseAggregateName(Parser& p) {
  ast::QualifiedName name = ParseFunctionName(p);
  name.signature = p.Keep(ast::Signature{ParseAggregateParameters(p).all});
  return name;
}

void SkipOperandTypes(Parser& p) {
  p.Expect("(");
  const bool has_left = !p.Accept("none");
  if (has_left) ParseType(p);
  if (has_left && p.At(")")) {
    throw SyntaxError("missing argument", p.offset())
        .Hint("Use NONE to denote the missing argument of a unary operator.");
  }
  p.Expect(",");
  if (!has_left || !p.Accept("none")) ParseType(p);
  p.Expect(")");
}

}  // namespace throngdb::grammar
