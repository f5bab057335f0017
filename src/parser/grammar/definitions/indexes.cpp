#include "parser/grammar/definitions/indexes.h"

#include "parser/grammar/expressions/calls.h"
#include "parser/grammar/expressions/expressions.h"
#include "parser/grammar/names.h"
#include "parser/grammar/options.h"
#include "parser/grammar/queries/queries.h"

namespace throngdb::grammar {
namespace {

void ParseOperatorClass(Parser& p, ast::IndexElement& element) {
  if (p.Accept("collate")) element.collation = ParseObjectName(p);
  if (p.AtName()) element.operator_class = ParseObjectName(p);
}

void ParseKeyOrder(Parser& p, ast::IndexElement& element) {
  if (!element.operator_class.name.empty() && p.At("(")) {
    p.Refuse("an operator class with options");
    ParseStorageOptions(p);
  }
  element.descending = !p.Accept("asc") && p.Accept("desc");
  element.nulls = ParseNullsOrder(p);
}

std::string_view ParseIncludedColumn(Parser& p) {
  const ast::IndexElement element = ParseKeyValue(p);
  if (element.expr != nullptr) p.Refuse("an expression in an included column");
  const int end = p.offset();
  ast::IndexElement rest;
  ParseOperatorClass(p, rest);
  ParseKeyOrder(p, rest);
  if (p.offset() != end) {
    p.Reject(Error(sqlstate::kInvalidObjectDefinition,
                   "including column does not support a collation, an operator class or an order"));
  }
  return element.column;
}

}  // namespace

ast::IndexElement ParseKeyValue(Parser& p) {
  if (p.At("(")) return {.expr = ParseParenthesizedExpr(p)};
  const Parser::Nesting nesting(p);
  const CallOrName value = ParseCallOrName(p);
  if (!value.name.schema.empty()) p.Fail();
  return {.column = value.name.name, .expr = value.call};
}

ast::IndexElement ParsePartitionKeyPart(Parser& p) {
  ast::IndexElement element = ParseKeyValue(p);
  ParseOperatorClass(p, element);
  return element;
}

ast::IndexElement ParseIndexElement(Parser& p) {
  ast::IndexElement element = ParsePartitionKeyPart(p);
  ParseKeyOrder(p, element);
  return element;
}

const ast::Statement* ParseCreateIndex(Parser& p) {
  auto& create = p.New<ast::CreateIndex>();
  create.unique = p.Accept("unique");
  p.Expect("index");
  create.concurrently = p.Accept("concurrently");
  create.if_not_exists = ParseIfNotExists(p);
  if (create.if_not_exists || !p.At("on")) create.name = p.TakeName();
  p.Expect("on");
  create.table = ParseRelation(p);
  create.method = p.Accept("using") ? p.TakeName() : "btree";
  create.keys = p.ParenthesizedList(ParseIndexElement);
  if (p.Accept("include")) create.include = p.ParenthesizedList(ParseIncludedColumn);
  create.nulls_not_distinct = ParseNullsNotDistinct(p);
  if (p.Accept("with")) create.options = ParseStorageOptions(p);
  if (p.Accept("tablespace")) create.tablespace = p.TakeName();
  create.where = ParseExprAfter(p, "where");
  return &create;
}

}  // namespace throngdb::grammar
