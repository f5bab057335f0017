#include "parser/grammar/expressions/special_calls.h"

#include "parser/grammar/expressions/calls.h"
#include "parser/grammar/expressions/constants.h"
#include "parser/grammar/expressions/expressions.h"
#include "parser/grammar/expressions/json.h"
#include "parser/grammar/expressions/type_names.h"
#include "parser/grammar/expressions/xml.h"
#include "parser/grammar/names.h"

namespace throngdb::grammar {
namespace {

const ast::Expr* ParseValueFunction(Parser& p) {
  using enum ast::ValueFunction::Function;
  struct Form {
    Wanted word;
    ast::ValueFunction::Function function;
    bool has_precision = false;
  };
  static constexpr Form kForms[] = {
      {"current_date", kCurrentDate},
      {"current_time", kCurrentTime, true},
      {"current_timestamp", kCurrentTimestamp, true},
      {"localtime", kLocalTime, true},
      {"localtimestamp", kLocalTimestamp, true},
      {"current_role", kCurrentRole},
      {"current_user", kCurrentUser},
      {"user", kUser},
      {"session_user", kSessionUser},
      {"current_catalog", kCurrentCatalog},
      {"current_schema", kCurrentSchema},
  };
  if (p.At("current_schema", "(") || p.At("current_schema", Symbol::kString)) return nullptr;
  for (const Form& form : kForms) {
    if (!p.At(form.word)) continue;
    auto& function = p.New<ast::ValueFunction>(p.Skip());
    function.function = form.function;
    if (form.has_precision && p.Accept("(")) {
      function.precision = p.TakeInteger();
      p.Expect(")");
    }
    return &function;
  }
  return nullptr;
}

// Each of these reads what is between the parentheses. The offset is the keyword's.

const ast::Expr* ParseCast(Parser& p, int offset) {
  auto& cast = p.New<ast::Cast>(offset);
  cast.operand = ParseExpr(p);
  p.Expect("as");
  cast.type = ParseType(p);
  return &cast;
}

const ast::Expr* ParseTreat(Parser& p, int offset) {
  const auto& cast = ParseCast(p, offset)->As<ast::Cast>();
  ast::FunctionCall& call = NewSqlCall(p, cast.type.name.name, {cast.operand}, offset);
  call.sql_syntax = false;
  return &call;
}

template <ast::VariadicForm::Form kForm>
const ast::Expr* ParseVariadicForm(Parser& p, int offset) {
  auto& form = p.New<ast::VariadicForm>(offset);
  form.form = kForm;
  form.arguments = ParseExprs(p);
  return &form;
}

const ast::Expr* ParseNullIf(Parser& p, int offset) {
  auto& null_if = p.New<ast::NullIf>(offset);
  null_if.left = ParseExpr(p);
  p.Expect(",");
  null_if.right = ParseExpr(p);
  return &null_if;
}

const ast::Expr* ParseExtract(Parser& p, int offset) {
  if (!p.AtName(kAsPlainWord) &&
      !p.AtAny({"year", "month", "day", "hour", "minute", "second", Symbol::kString}))
    p.Fail();
  const int field_offset = p.offset();
  const ast::Expr* field = NewString(p, ParseWordOrString(p), field_offset);
  p.Expect("from");
  return &NewSqlCall(p, "extract", {field, ParseExpr(p)}, offset);
}

const ast::Expr* ParseNormalize(Parser& p, int offset) {
  ast::FunctionCall& call = NewSqlCall(p, "normalize", {ParseExpr(p)}, offset);
  if (p.Accept(",")) p.Append(call.arguments, ParseNormalForm(p));
  return &call;
}

const ast::Expr* ParsePosition(Parser& p, int offset) {
  const ast::Expr* part = ParseExprAt(p, Place::kBeforeKeyword);
  p.Expect("in");
  return &NewSqlCall(p, "position", {ParseExprAt(p, Place::kBeforeKeyword), part}, offset);
}

// OVERLAY and SUBSTRING may also be called as any function is, and are then looked up by name.
const ast::Expr* ContinueAsPlainCall(Parser& p, ast::FunctionCall& call) {
  call.name.schema = {};
  call.sql_syntax = false;
  if (call.arguments.empty() && !p.At(")")) ParseArgument(p, call);
  while (p.Accept(",")) ParseArgument(p, call);
  return &call;
}

const ast::Expr* ParseOverlay(Parser& p, int offset) {
  ast::FunctionCall& call = NewSqlCall(p, "overlay", {}, offset);
  if (!p.At(")") && !AtNamedArgument(p)) p.Append(call.arguments, ParseExpr(p));
  if (!p.Accept("placing")) return ContinueAsPlainCall(p, call);
  p.Append(call.arguments, ParseExpr(p));
  p.Expect("from");
  p.Append(call.arguments, ParseExpr(p));
  if (p.Accept("for")) p.Append(call.arguments, ParseExpr(p));
  return &call;
}

const ast::Expr* ParseSubstring(Parser& p, int offset) {
  ast::FunctionCall& call = NewSqlCall(p, "substring", {}, offset);
  if (p.At(")") || AtNamedArgument(p)) return ContinueAsPlainCall(p, call);
  p.Append(call.arguments, ParseExprAt(p, Place::kSubstring));
  if (p.Accept("similar")) {
    p.Append(call.arguments, ParseExpr(p));
    p.Expect("escape");
    p.Append(call.arguments, ParseExpr(p));
    return &call;
  }
  const ast::Expr* start = ParseExprAfter(p, "from");
  const ast::Expr* length = ParseExprAfter(p, "for");
  if (start == nullptr && length == nullptr) return ContinueAsPlainCall(p, call);
  if (start == nullptr) start = ParseExprAfter(p, "from");
  if (start == nullptr) {
    // The cast keeps a length of unknown type from being taken for an escape character.
    auto& cast = p.New<ast::Cast>();
    cast.operand = std::exchange(length, &cast);
    cast.type.name = BuiltInName("int4", -1);
    start = NewInteger(p, 1);
  }
  p.Append(call.arguments, start);
  if (length != nullptr) p.Append(call.arguments, length);
  return &call;
}

const ast::Expr* ParseTrim(Parser& p, int offset) {
  const char* name = p.At("leading") ? "ltrim" : p.At("trailing") ? "rtrim" : "btrim";
  p.AcceptAny({"both", "leading", "trailing"});
  ast::FunctionCall& call = NewSqlCall(p, name, {}, offset);
  const bool starts_with_from = p.Accept("from");
  call.arguments = ParseExprs(p);
  if (!starts_with_from && call.arguments.size() == 1 && p.Accept("from")) {
    const ast::Expr* characters = call.arguments[0];
    call.arguments = ParseExprs(p);
    p.Append(call.arguments, characters);
  }
  return &call;
}

struct SpecialCall {
  Wanted word;
  const ast::Expr* (*parse)(Parser&, int offset);
};

constexpr SpecialCall kSpecialCalls[] = {
    {"cast", ParseCast},
    {"coalesce", ParseVariadicForm<ast::VariadicForm::Form::kCoalesce>},
    {"greatest", ParseVariadicForm<ast::VariadicForm::Form::kGreatest>},
    {"least", ParseVariadicForm<ast::VariadicForm::Form::kLeast>},
    {"nullif", ParseNullIf},
    {"extract", ParseExtract},
    {"normalize", ParseNormalize},
    {"overlay", ParseOverlay},
    {"position", ParsePosition},
    {"substring", ParseSubstring},
    {"treat", ParseTreat},
    {"trim", ParseTrim},
};

}  // namespace

const ast::Expr* ParseSpecialCall(Parser& p) {
  const int offset = p.offset();
  if (!p.AtName()) {
    if (const ast::Expr* function = ParseValueFunction(p)) return function;
    if (p.Accept("collation", "for"))
      return &NewSqlCall(p, "pg_collation_for", {ParseParenthesizedExpr(p)}, offset);
  } else if (!p.Then("(")) {
    return nullptr;
  }
  for (const SpecialCall& call : kSpecialCalls) {
    if (p.Accept(call.word))
      return p.InParentheses([&](Parser& in) { return call.parse(in, offset); });
  }
  if (const ast::Expr* json = ParseOptionalJsonCall(p)) return json;
  return SkipXmlCall(p) ? &p.New<ast::Constant>(offset) : nullptr;
}

}  // namespace throngdb::grammar
