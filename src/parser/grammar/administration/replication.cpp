#include "parser/grammar/administration/replication.h"

#include "parser/grammar/expressions/expressions.h"
#include "parser/grammar/names.h"
#include "parser/grammar/options.h"

namespace throngdb::grammar {
namespace {

struct PublishedObject {
  enum class Type : uint8_t { kAsBefore, kTable, kSchema };

  Type type = Type::kAsBefore;
  int offset = -1;
  bool is_current_schema = false;
  bool is_table_only = false;  // It has what the name of a schema cannot.
  bool has_columns = false;
  bool has_filter = false;
};

PublishedObject ParsePublishedObject(Parser& p) {
  PublishedObject object;
  if (p.Accept("tables", "in")) {
    p.Expect("schema");
    object = {PublishedObject::Type::kSchema, p.offset()};
    if (!p.Accept("current_schema")) p.TakeName();
    return object;
  }
  if (p.Accept("table")) object.type = PublishedObject::Type::kTable;
  object.offset = p.offset();
  object.is_current_schema =
      object.type == PublishedObject::Type::kAsBefore && p.Accept("current_schema");
  if (object.is_current_schema) return object;
  object.is_table_only = p.At("only") || p.AtAny({".", "*"}, 1);
  ParseRelation(p);
  object.has_columns = !ParseOptionalColumnList(p).empty();
  object.has_filter = p.Accept("where");
  if (object.has_filter) ParseParenthesizedExpr(p);
  return object;
}

// An object without a keyword is of the same kind as the one before it.
void CheckPublishedObjects(ast::List<PublishedObject> objects) {
  using enum PublishedObject::Type;
  PublishedObject::Type type = kAsBefore;
  for (const PublishedObject& object : objects) {
    const auto forbid = [&](bool broken, std::string_view message) {
      if (broken) throw SyntaxError(message, object.offset);
    };
    if (object.type != kAsBefore) type = object.type;
    if (type == kAsBefore) {
      throw SyntaxError("invalid publication object list", object.offset)
          .Detail(
              "One of TABLE or TABLES IN SCHEMA must be specified before a standalone table or "
              "schema name.");
    }
    forbid(type == kTable && object.is_current_schema, "invalid table name");
    forbid(type == kSchema && object.has_filter, "WHERE clause not allowed for schema");
    forbid(type == kSchema && object.has_columns, "column specification not allowed for schema");
    forbid(type == kSchema && object.is_table_only, "invalid schema name");
  }
}

}  // namespace

void SkipCreatePublication(Parser& p) {
  p.TakeName();
  ast::List<PublishedObject> objects;
  if (p.Accept("for") && !p.AcceptPhrase({"all", "tables"}))
    objects = p.CommaList(ParsePublishedObject);
  ParseOptionalDefinitions(p);
  CheckPublishedObjects(objects);
}

bool SkipAlterPublication(Parser& p) {
  const bool sets_options = p.At("set", "(");
  if (!p.AcceptAny({"add", "set", "drop"})) return false;
  if (sets_options) {
    ParseDefinitions(p);
  } else {
    CheckPublishedObjects(p.CommaList(ParsePublishedObject));
  }
  return true;
}

void SkipCreateSubscription(Parser& p) {
  p.TakeName();
  p.ExpectPhrase({"connection", Symbol::kString, "publication"});
  p.CommaList(ParseName);
  ParseOptionalDefinitions(p);
}

bool SkipAlterSubscription(Parser& p) {
  if (p.AcceptAny({"enable", "disable"}) || p.AcceptPhrase({"connection", Symbol::kString}))
    return true;
  if (p.At("skip") || p.At("set", "(")) {
    p.Skip();
    ParseDefinitions(p);
    return true;
  }
  if (!p.AcceptPhrase({"refresh", "publication"})) {
    if (!p.AcceptAny({"add", "set", "drop"})) return false;
    p.Expect("publication");
    p.CommaList(ParseName);
  }
  ParseOptionalDefinitions(p);
  return true;
}

}  // namespace throngdb::grammar
