#include "parser/grammar/expressions/json.h"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include "parser/grammar/expressions/calls.h"
#include "parser/grammar/expressions/constants.h"
#include "parser/grammar/expressions/expressions.h"
#include "parser/grammar/expressions/type_names.h"
#include "parser/grammar/queries/queries.h"

namespace throngdb::grammar {
namespace {

using JsonCallForm = ast::JsonConstructor::Form;
using JsonFunction = ast::JsonExtraction::Function;

ast::JsonFormat ParseJsonFormat(Parser& p) {
  using enum ast::JsonFormat::Encoding;
  if (!AtJsonFormat(p)) return {};
  ast::JsonFormat format{.written = true, .offset = p.Skip()};
  p.Skip();
  if (!p.Accept("encoding")) return format;
  const int offset = p.offset();
  const std::string_view name = p.TakeName();
  for (const auto& [spelling, encoding] :
       {std::pair("utf8", kUtf8), std::pair("utf16", kUtf16), std::pair("utf32", kUtf32)}) {
    if (std::ranges::equal(name, std::string_view(spelling), {}, FoldedChar)) {
      format.encoding = encoding;
      return format;
    }
  }
  throw Error(sqlstate::kInvalidParameterValue, "unrecognized JSON encoding: {}", name).At(offset);
}

ast::JsonInput ParseJsonInput(Parser& p) { return {ParseExpr(p), ParseJsonFormat(p)}; }

ast::JsonOutput ParseJsonOutput(Parser& p) { return {p.Keep(ParseType(p)), ParseJsonFormat(p)}; }

ast::JsonOutput ParseJsonReturning(Parser& p) {
  return p.Accept("returning") ? ParseJsonOutput(p) : ast::JsonOutput();
}

bool ParseUniqueKeys(Parser& p) {
  if (!p.At("with") && !p.At("without")) return false;
  const bool unique = p.ExpectEither("with", "without");
  p.Expect("unique");
  p.Accept("keys");
  return unique;
}

ast::List<ast::JsonVariable> ParseJsonPassing(Parser& p) {
  if (!p.Accept("passing")) return {};
  return p.CommaList([](Parser& in) {
    const ast::JsonInput value = ParseJsonInput(in);
    in.Expect("as");
    return ast::JsonVariable{value, in.TakeName(kAsLabel)};
  });
}

// Through the ON after it.
ast::JsonBehavior ParseJsonBehavior(Parser& p) {
  using enum ast::JsonBehavior::Type;
  ast::JsonBehavior behavior{.offset = p.offset()};
  if (p.Accept("default")) {
    behavior.type = kDefault;
    behavior.value = ParseExpr(p);
  } else if (p.Accept("empty")) {
    behavior.type = !p.Accept("array") && p.Accept("object") ? kEmptyObject : kEmptyArray;
  } else {
    behavior.type = p.Accept("error")     ? kError
                    : p.Accept("null")    ? kNull
                    : p.Accept("true")    ? kTrue
                    : p.Accept("false")   ? kFalse
                    : p.Accept("unknown") ? kUnknown
                                          : kUnwritten;
  }
  if (behavior.type != kUnwritten) p.Expect("on");
  return behavior;
}

ast::JsonBehavior FinishOnError(Parser& p, const ast::JsonBehavior& behavior) {
  if (behavior.type != ast::JsonBehavior::Type::kUnwritten) p.Expect("error");
  return behavior;
}

void ParseJsonBehaviors(Parser& p, ast::JsonExtraction& extraction) {
  ast::JsonBehavior behavior = ParseJsonBehavior(p);
  if (extraction.function != JsonFunction::kExists &&
      behavior.type != ast::JsonBehavior::Type::kUnwritten && p.Accept("empty")) {
    extraction.on_empty = behavior;
    behavior = ParseJsonBehavior(p);
  }
  extraction.on_error = FinishOnError(p, behavior);
}

void ParseWrapperAndQuotes(Parser& p, ast::JsonExtraction& extraction) {
  using enum ast::JsonExtraction::Wrapper;
  using Quotes = ast::JsonExtraction::Quotes;
  if (p.At("with") || p.At("without")) {
    extraction.wrapper = !p.ExpectEither("with", "without")                      ? kWithout
                         : !p.Accept("unconditional") && p.Accept("conditional") ? kConditional
                                                                                 : kUnconditional;
    p.Accept("array");
    p.Expect("wrapper");
  }
  if (p.At("keep") || p.At("omit")) {
    extraction.quotes = p.ExpectEither("keep", "omit") ? Quotes::kKeep : Quotes::kOmit;
    p.Expect("quotes");
    p.AcceptPhrase({"on", "scalar", "string"});
  }
}

// Reads a call for as long as it could be that of any function, and notes where it could no longer
// be SQL/JSON.
class CallPrefix {
 public:
  // SQL/JSON has from `least` to `most` arguments there.
  CallPrefix(Parser& p, size_t least, size_t most)
      : p_(p), either_(p.New<ast::JsonOrCall>(p.offset())), call_(p.New<ast::FunctionCall>()) {
    either_.call = &call_;
    call_.offset = p.offset();
    call_.name = {.name = p.TakeName(kAsFunction), .offset = call_.offset};
    p.Skip();
    if (p.AtAny({"*", "distinct", "all"})) {
      NoteMisfit();
      call_.star = p.At("*");
      call_.distinct = p.At("distinct");
      p.Skip();
    }
    if (!call_.star && !p.At(")") && !p.At("returning") && !AtQuery(p)) ReadArguments(most);
    if (p.At(")") && call_.arguments.size() < least) NoteMisfit();
  }

  int offset() const { return call_.offset; }
  ast::FunctionCall& call() const { return call_; }
  ast::Exprs arguments() const { return call_.arguments; }
  int last_offset() const { return last_offset_; }  // Where the latest argument starts.
  bool fits() const { return either_.misfit.empty(); }

  void NoteMisfit() {
    if (!fits()) return;
    either_.misfit = p_.arena().Copy(p_.token().text);
    either_.misfit_offset = p_.offset();
  }

  // Whether the call ends here. If it does not, it must go on as SQL/JSON.
  bool Ends(bool may_be_ordered = false) {
    if (p_.At("order")) {
      if (!may_be_ordered) NoteMisfit();
      call_.order_by = ParseOptionalOrderBy(p_);
    }
    if (!fits() && !p_.At(")")) throw either_.MisfitError();
    return p_.At(")");
  }

  // After the closing parenthesis of a call that has ended.
  const ast::Expr* Either(const ast::Expr* json) {
    if (call_.filter == nullptr && call_.over == nullptr) {
      if (p_.At("filter", "(") || p_.At("over")) NoteMisfit();
      call_.filter = p_.At("filter", "(") ? ParseOptionalFilter(p_) : nullptr;
      call_.over = ParseOptionalOver(p_);
    }
    either_.json = fits() ? json : nullptr;
    return &either_;
  }

  // The first argument, which must be there.
  ast::JsonInput FirstInput() const {
    if (arguments().empty()) p_.Fail();
    return {arguments()[0], arguments().size() == 1 ? ParseJsonFormat(p_) : ast::JsonFormat()};
  }

  // The second argument, which may not have been read yet.
  const ast::Expr* Path() {
    if (arguments().size() == 2) return arguments()[1];
    p_.Expect(",");
    last_offset_ = p_.offset();
    return ParseExpr(p_);
  }

 private:
  void ReadArguments(size_t most) {
    do {
      if (p_.At("variadic")) NoteMisfit();
      call_.variadic = p_.Accept("variadic");
      if (AtNamedArgument(p_) && fits()) {
        either_.misfit = p_.Then("=>") ? "=>" : ":=";
        either_.misfit_offset = p_.OffsetAhead(1);
      }
      last_offset_ = p_.offset();
      ParseArgument(p_, call_);
      if (p_.At(",") && call_.arguments.size() == most) NoteMisfit();
    } while (!call_.variadic && p_.Accept(","));
  }

  Parser& p_;
  ast::JsonOrCall& either_;
  ast::FunctionCall& call_;
  int last_offset_ = -1;
};

const ast::Expr* ParseJsonQuery(Parser& p, JsonFunction function) {
  CallPrefix prefix(p, 2, 2);
  const bool is_plain = prefix.Ends();
  auto& query = p.New<ast::JsonQuery>(prefix.offset());
  query.extraction.function = function;
  if (prefix.fits()) {
    query.document = prefix.FirstInput();
    query.path = prefix.Path();
    query.variables = ParseJsonPassing(p);
    if (function != JsonFunction::kExists) query.extraction.output = ParseJsonReturning(p);
    if (function == JsonFunction::kQuery) ParseWrapperAndQuotes(p, query.extraction);
    ParseJsonBehaviors(p, query.extraction);
  }
  p.Expect(")");
  return is_plain ? prefix.Either(&query) : &query;
}

void ParseNullClause(Parser& p, ast::JsonConstructor& constructor) {
  if (!p.At("null") && !p.At("absent")) return;
  constructor.absent_on_null = p.ExpectEither("absent", "null");
  p.ExpectPhrase({"on", "null"});
}

void ParseJsonPairs(Parser& p, const CallPrefix& prefix, ast::JsonConstructor& object) {
  if (prefix.arguments().empty()) p.Fail();
  for (const ast::Expr* key = prefix.arguments()[0];; key = ParseExpr(p)) {
    p.ExpectAny({":", "value"});
    p.Append(object.arguments, {key});
    p.Append(object.arguments, ParseJsonInput(p));
    if (object.form == JsonCallForm::kObjectAggregate || !p.Accept(",")) break;
  }
  ParseNullClause(p, object);
  object.unique_keys = ParseUniqueKeys(p);
}

// `(SELECT 1)` is an element, unless it goes on as a query.
const ast::Select* ParseQueryOfArray(Parser& p, const CallPrefix& prefix) {
  if (prefix.arguments().empty()) return AtQuery(p) ? &ParseQuery(p) : nullptr;
  const auto* first = prefix.arguments()[0]->If<ast::Subquery>();
  if (prefix.arguments().size() > 1 || first == nullptr ||
      first->type != ast::Subquery::Type::kScalar ||
      !p.AtAny({"union", "intersect", "except", "order", "limit", "offset", "fetch", "for"})) {
    return nullptr;
  }
  return &ContinueQuery(p, Reopen(*first->query));
}

void ParseJsonElements(Parser& p, const CallPrefix& prefix, ast::JsonConstructor& array) {
  if (prefix.arguments().empty()) return;
  for (const ast::Expr* element : prefix.arguments()) p.Append(array.arguments, {element});
  Reopen(array.arguments.back()).format = ParseJsonFormat(p);
  while (p.Accept(",")) p.Append(array.arguments, ParseJsonInput(p));
  ParseNullClause(p, array);
}

// From the end of the prefix to the closing parenthesis.
void ParseConstructorClauses(Parser& p, const CallPrefix& prefix, ast::JsonConstructor& made) {
  switch (made.form) {
    case JsonCallForm::kScalar:
      if (prefix.arguments().empty()) p.Fail();
      p.Append(made.arguments, {prefix.arguments()[0]});
      return;
    case JsonCallForm::kParse:
      p.Append(made.arguments, prefix.FirstInput());
      made.unique_keys = ParseUniqueKeys(p);
      return;
    case JsonCallForm::kSerialize:
      p.Append(made.arguments, prefix.FirstInput());
      break;
    case JsonCallForm::kObject:
      if (!prefix.arguments().empty()) ParseJsonPairs(p, prefix, made);
      break;
    case JsonCallForm::kObjectAggregate:
      ParseJsonPairs(p, prefix, made);
      break;
    case JsonCallForm::kArray:
      ParseJsonElements(p, prefix, made);
      break;
    case JsonCallForm::kArrayOfQuery:
      made.query_format = ParseJsonFormat(p);
      break;
    case JsonCallForm::kArrayAggregate:
      made.order_by = prefix.call().order_by;
      p.Append(made.arguments,
               made.order_by.empty() ? prefix.FirstInput() : ast::JsonInput{prefix.arguments()[0]});
      if (made.order_by.empty()) made.order_by = ParseOptionalOrderBy(p);
      ParseNullClause(p, made);
      break;
  }
  made.output = ParseJsonReturning(p);
}

const ast::Expr* ParseJsonConstructor(Parser& p, JsonCallForm form) {
  using enum ast::JsonConstructor::Form;
  CallPrefix prefix(p,
                    form == kObject || form == kArray ? 0
                    : form == kObjectAggregate        ? 2
                                                      : 1,
                    form == kArray || form == kObject ? SIZE_MAX : 1);
  auto& made = p.New<ast::JsonConstructor>(prefix.offset());
  if (form == kArray && prefix.fits()) made.query = ParseQueryOfArray(p, prefix);
  made.form = made.query != nullptr ? kArrayOfQuery : form;
  made.absent_on_null = form == kArray || form == kArrayAggregate;
  const size_t count = prefix.arguments().size();
  if (form == kObject && (!prefix.fits() || count > 1 || (count == 1 && p.At(")")))) {
    p.Expect(")");
    prefix.Either(nullptr);
    return &prefix.call();  // The function json_object(text[]), or a user's.
  }
  const bool is_plain = made.query == nullptr && prefix.Ends(form == kArrayAggregate && count > 0);
  if (prefix.fits()) ParseConstructorClauses(p, prefix, made);
  p.Expect(")");
  if (form == kObjectAggregate || form == kArrayAggregate) {
    made.filter = prefix.call().filter = ParseOptionalFilter(p);
    made.over = prefix.call().over = ParseOptionalOver(p);
  }
  return is_plain ? prefix.Either(&made) : &made;
}

ast::JsonTableColumn ParseJsonTableColumn(Parser& p);

void ParsePathName(Parser& p, ast::JsonTableColumn& path) {
  path.type = ast::JsonTableColumn::Type::kNested;
  if (!p.Accept("as")) return;
  path.name_offset = p.offset();
  path.name = p.TakeName();
}

ast::List<ast::JsonTableColumn> ParseJsonTableColumns(Parser& p) {
  const Parser::Nesting nesting(p);
  p.Expect("columns");
  return p.ParenthesizedList(ParseJsonTableColumn);
}

ast::JsonTableColumn ParseJsonTableColumn(Parser& p) {
  ast::JsonTableColumn column{.name_offset = p.offset(), .offset = p.offset()};
  if (p.At("nested", "path") || p.At("nested", Symbol::kString)) {
    p.Skip();
    p.Accept("path");
    column.path = ParseStringConstant(p);
    ParsePathName(p, column);
    column.columns = ParseJsonTableColumns(p);
    return column;
  }
  column.name = p.TakeName();
  if (p.AcceptPhrase({"for", "ordinality"})) {
    column.type = ast::JsonTableColumn::Type::kOrdinality;
    return column;
  }
  ast::JsonExtraction& extraction = column.extraction;
  extraction.output = ParseJsonOutput(p);
  extraction.function = extraction.output.format.written ? JsonFunction::kQuery
                        : p.Accept("exists")             ? JsonFunction::kExists
                                                         : JsonFunction::kValue;
  if (p.Accept("path")) column.path = ParseStringConstant(p);
  if (extraction.function != JsonFunction::kExists) ParseWrapperAndQuotes(p, extraction);
  ParseJsonBehaviors(p, extraction);
  return column;
}

}  // namespace

const ast::Expr* ParseOptionalJsonCall(Parser& p) {
  using enum ast::JsonConstructor::Form;
  static constexpr std::pair<Wanted, JsonCallForm> kConstructors[] = {
      {Wanted("json"), kParse},
      {Wanted("json_scalar"), kScalar},
      {Wanted("json_serialize"), kSerialize},
      {Wanted("json_object"), kObject},
      {Wanted("json_array"), kArray},
      {Wanted("json_objectagg"), kObjectAggregate},
      {Wanted("json_arrayagg"), kArrayAggregate},
  };
  for (const auto& [word, form] : kConstructors) {
    if (p.At(word, "(")) return ParseJsonConstructor(p, form);
  }
  if (p.At("json_exists", "(")) return ParseJsonQuery(p, JsonFunction::kExists);
  if (p.At("json_value", "(")) return ParseJsonQuery(p, JsonFunction::kValue);
  return p.At("json_query", "(") ? ParseJsonQuery(p, JsonFunction::kQuery) : nullptr;
}

const ast::Expr* ParseIsJson(Parser& p, const ast::Expr* operand, bool negated) {
  using enum ast::IsJson::Item;
  auto& test = p.New<ast::IsJson>(p.Skip());
  test.operand = operand;
  test.negated = negated;
  test.item = p.Accept("value")    ? kValue
              : p.Accept("scalar") ? kScalar
              : p.Accept("array")  ? kArray
              : p.Accept("object") ? kObject
                                   : kValue;
  test.unique_keys = ParseUniqueKeys(p);
  return &test;
}

JsonTableOrCall ParseJsonTable(Parser& p) {
  CallPrefix prefix(p, SIZE_MAX, 2);
  if (prefix.Ends()) {
    p.Skip();
    return {.call = prefix.Either(nullptr)};
  }
  auto& table = p.New<ast::FromJsonTable>(prefix.offset());
  table.document = prefix.FirstInput();
  const ast::Expr* path = prefix.Path();
  ParsePathName(p, table.rows);
  table.variables = ParseJsonPassing(p);
  table.rows.columns = ParseJsonTableColumns(p);
  table.on_error = FinishOnError(p, ParseJsonBehavior(p));
  p.Expect(")");
  table.rows.path = path->If<ast::Constant>();
  if (table.rows.path == nullptr || table.rows.path->type != ast::Constant::Type::kString) {
    throw NotImplemented("only string constants are supported in JSON_TABLE path specification",
                         prefix.last_offset());
  }
  return {.table = &table};
}

}  // namespace throngdb::grammar
