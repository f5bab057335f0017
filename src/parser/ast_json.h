// SQL/JSON: IS JSON, the constructors, the query functions and JSON_TABLE.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/error.h"
#include "parser/ast_expression.h"
#include "parser/ast_node.h"
#include "parser/ast_query.h"

namespace throngdb::ast {

// FORMAT JSON [ENCODING name].
struct JsonFormat {
  enum class Encoding : uint8_t { kDefault, kUtf8, kUtf16, kUtf32 };

  bool written = false;
  Encoding encoding = Encoding::kDefault;
  int offset = -1;
};

// An argument that may be marked as holding JSON already.
struct JsonInput {
  const Expr* expr = nullptr;
  JsonFormat format;
};

// RETURNING type [FORMAT JSON], or the type of a column of JSON_TABLE.
struct JsonOutput {
  const TypeName* type = nullptr;
  JsonFormat format;
};

struct IsJson : ExprOf<ExprKind::kIsJson> {
  enum class Item : uint8_t { kValue, kScalar, kArray, kObject };

  const Expr* operand = nullptr;
  Item item = Item::kValue;
  bool unique_keys = false;
  bool negated = false;
};

struct JsonConstructor : ExprOf<ExprKind::kJsonConstructor> {
  enum class Form : uint8_t {
    kParse,  // JSON().
    kScalar,
    kSerialize,
    kObject,
    kArray,
    kArrayOfQuery,
    kObjectAggregate,
    kArrayAggregate,
  };

  Form form = Form::kParse;
  List<JsonInput> arguments;  // Of an object: keys and values in turn.
  JsonOutput output;
  bool absent_on_null = false;  // With the form's default filled in.
  bool unique_keys = false;

  const Select* query = nullptr;  // kArrayOfQuery.
  JsonFormat query_format;

  List<SortItem> order_by;  // The aggregates, as are the rest.
  const Expr* filter = nullptr;
  const Window* over = nullptr;
};

// What stands before ON EMPTY or ON ERROR. The grammar allows each of them everywhere.
struct JsonBehavior {
  enum class Type : uint8_t {
    kUnwritten,
    kError,
    kNull,
    kTrue,
    kFalse,
    kUnknown,
    kEmptyArray,
    kEmptyObject,
    kDefault,
  };

  Type type = Type::kUnwritten;
  const Expr* value = nullptr;  // kDefault.
  int offset = -1;
};

// `value AS name` after PASSING.
struct JsonVariable {
  JsonInput value;
  std::string_view name;
};

// How the items that a path finds become a SQL value.
struct JsonExtraction {
  enum class Function : uint8_t { kExists, kValue, kQuery };
  enum class Wrapper : uint8_t { kUnwritten, kWithout, kConditional, kUnconditional };
  enum class Quotes : uint8_t { kUnwritten, kKeep, kOmit };

  Function function = Function::kValue;
  JsonOutput output;
  Wrapper wrapper = Wrapper::kUnwritten;
  Quotes quotes = Quotes::kUnwritten;
  JsonBehavior on_empty;
  JsonBehavior on_error;
};

// JSON_EXISTS, JSON_VALUE or JSON_QUERY.
struct JsonQuery : ExprOf<ExprKind::kJsonQuery> {
  JsonInput document;
  const Expr* path = nullptr;
  List<JsonVariable> variables;
  JsonExtraction extraction;
};

// A call such as json_value(a, b), which may also be of a user's function with that name.
struct JsonOrCall : ExprOf<ExprKind::kJsonOrCall> {
  Error MisfitError() const {
    return Error(sqlstate::kSyntaxError, "syntax error at or near \"{}\"", misfit)
        .At(misfit_offset);
  }

  const FunctionCall* call = nullptr;
  const Expr* json = nullptr;  // Null if it is not valid SQL/JSON, from the token `misfit` on.
  std::string_view misfit;
  int misfit_offset = -1;
};

struct JsonTableColumn {
  enum class Type : uint8_t { kOrdinality, kExtracted, kNested };

  Type type = Type::kExtracted;
  std::string_view name;           // For kNested, that of its path.
  const Constant* path = nullptr;  // A string.
  // kExtracted. The function is kQuery only with FORMAT JSON; the column's type may call for it
  // too.
  JsonExtraction extraction;
  List<JsonTableColumn> columns;  // kNested.
  int name_offset = -1;
  int offset = -1;
};

struct FromJsonTable : NodeOf<FromItem, FromKind::kJsonTable> {
  JsonInput document;
  JsonTableColumn rows;  // The outermost path and its columns, as a kNested.
  List<JsonVariable> variables;
  JsonBehavior on_error;
  bool lateral = false;
};

}  // namespace throngdb::ast
