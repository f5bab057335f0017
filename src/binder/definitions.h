// Binds the SQL that the catalog keeps: defaults, checks, index keys and views.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "binder/host.h"
#include "catalog/table.h"

namespace throngdb::ast {
struct Expr;
struct QualifiedName;
struct Select;
struct TypeName;
}  // namespace throngdb::ast

namespace throngdb::inline binder_layer {

// Decides what an expression may contain, and how errors name it.
enum class ExpressionUse : uint8_t {
  kDefault,
  kGenerated,
  kCheck,  // Of a table or a domain.
  kIndexKey,
  kIndexPredicate,
  kAlterUsing,
  kCopyWhere,
  kExecuteParameter,
  kTriggerCondition,
  kPartitionKey,
  kPartitionBound,
};

struct ExpressionScope {
  ExpressionUse use = ExpressionUse::kDefault;
  const Table* table = nullptr;  // Whose columns it may read. It need not be in the catalog yet.
  // If set, the result gets an assignment cast to this type. For a domain's check, VALUE has it.
  Oid type = 0;
  int32_t typmod = -1;
  std::string_view column;  // The one being defined, for messages.
};

ExpressionScope DefaultScope(const RoutineParameter& parameter);

struct BoundExpression {
  StoredSql sql;
  Oid type = 0;
  int32_t typmod = -1;
  Oid collation = 0;
  std::vector<int> columns;  // Positions of the table's columns that it reads, as first met.
  int plain_column = -1;     // If it is just that column, perhaps with COLLATE.
  std::string name;          // What a select list would call it; empty if it has no name.
  bool is_null = false;      // A null constant.
  bool is_volatile = false;
  bool reads_old = false;  // Of a trigger's condition.
  bool reads_new = false;
  bool reads_new_generated = false;
  bool reads_new_tableoid = false;
};

// Checks all that `use` demands, immutability included.
BoundExpression BindExpression(BindHost& host, const ast::Expr& expression,
                               const ExpressionScope& scope);

// A default or a generation expression, for a column whose type changes to that of `scope`.
BoundExpression RefitExpression(BindHost& host, const StoredSql& expression,
                                const ExpressionScope& scope);

struct BoundView {
  StoredSql sql;
  std::vector<Column> columns;  // Name, type, typmod and collation.
  bool uses_temporary = false;
  bool updatable = false;
};
// `column_names` rename the first columns.
BoundView BindView(BindHost& host, const ast::Select& query,
                   std::span<const std::string> column_names = {});

// The body of a routine in the standard's syntax. Its parameters become $1, $2 and so on.
StoredSql BindStandardBody(BindHost& host, const Routine& routine, const ast::Select& query);

// A type, with its modifier checked and encoded. Serial types are the caller's business.
SlotType ResolveTypeName(BindHost& host, const ast::TypeName& name);
Oid ResolveCollation(BindHost& host, const ast::QualifiedName& name);
// Whether the key's collation is another than that of its column or expression.
bool NamesCollation(BindHost& host, const Table& table, const KeyColumn& key);

// These give the tree for the text of format 1. A call means the routine that the text references,
// though a closer overload may have come since.
StoredSql UpgradeExpression(BindHost& host, const StoredSql& text, const ExpressionScope& scope);
StoredSql UpgradeQuery(BindHost& host, const StoredSql& text, std::span<const Oid> parameter_types);

}  // namespace throngdb::inline binder_layer
