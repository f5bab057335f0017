// Binds, plans and prints the SQL that the catalog keeps: defaults, checks, index keys and views.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/table.h"
#include "planner/plan.h"
#include "planner/planner.h"

namespace throngdb {

namespace ast {
struct Expr;
struct QualifiedName;
struct Select;
struct TypeName;
}  // namespace ast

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
BoundExpression BindExpression(PlanHost& host, const ast::Expr& expression,
                               const ExpressionScope& scope);

// A default or a generation expression, for a column whose type changes to that of `scope`.
BoundExpression RefitExpression(PlanHost& host, const StoredSql& expression,
                                const ExpressionScope& scope);

// Expressions to evaluate outside a query. Store a row of the table, if any, in slots 0 to n - 1,
// or a domain's VALUE in slot 0. The plan has no root and no prelude.
struct ExpressionPlan {
  std::unique_ptr<Plan> plan;
  std::vector<Expr*> values;
  bool is_volatile = false;
};
ExpressionPlan PlanExpression(PlanHost& host, const ast::Expr& expression,
                              const ExpressionScope& scope);
ExpressionPlan PlanExpression(PlanHost& host, const StoredSql& expression,
                              const ExpressionScope& scope);
// What a row gets that does not give the column. There is no value if that is a plain null.
ExpressionPlan PlanDefault(PlanHost& host, const Table& table, int column);
// A value for each key, then the predicate, if there is one.
ExpressionPlan PlanIndexKeys(PlanHost& host, const Table& table, const Index& index);

struct BoundView {
  StoredSql sql;
  std::vector<Column> columns;  // Name, type, typmod and collation.
  bool uses_temporary = false;
  bool updatable = false;
};
// `column_names` rename the first columns.
BoundView BindView(PlanHost& host, const ast::Select& query,
                   std::span<const std::string> column_names = {});

// The body of a routine in the standard's syntax. Its parameters become $1, $2 and so on.
StoredSql BindStandardBody(PlanHost& host, const Routine& routine, const ast::Select& query);

// A type, with its modifier checked and encoded. Serial types are the caller's business.
SlotType ResolveTypeName(PlanHost& host, const ast::TypeName& name);
Oid ResolveCollation(PlanHost& host, const ast::QualifiedName& name);
// Whether the key's collation is another than that of its column or expression.
bool NamesCollation(PlanHost& host, const Table& table, const KeyColumn& key);

// As pg_get_expr and pg_get_viewdef, with names qualified as the host's search path requires.
std::string DeparseExpression(PlanHost& host, const StoredSql& expression,
                              const ExpressionScope& scope, bool pretty);
// As within pg_get_indexdef: in parentheses unless it looks like a function call.
std::string DeparseIndexKey(PlanHost& host, const StoredSql& expression, const Table& table,
                            bool pretty);
std::string DeparseView(PlanHost& host, const Table& view, bool pretty);
std::string DeparseStandardBody(PlanHost& host, const Routine& routine);

// Text that binds to the same under any search path, and may be bound over other column types.
std::string DeparseForRebinding(PlanHost& host, const StoredSql& expression,
                                const ExpressionScope& scope);

// These give the tree for the text of format 1. A call means the routine that the text references,
// though a closer overload may have come since.
StoredSql UpgradeExpression(PlanHost& host, const StoredSql& text, const ExpressionScope& scope);
StoredSql UpgradeQuery(PlanHost& host, const StoredSql& text, std::span<const Oid> parameter_types);

}  // namespace throngdb
