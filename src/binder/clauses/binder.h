// Resolves the names and types of a syntax tree. Each group of methods has a file of its own.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/override.h"
#include "binder/variables.h"
#include "binder/workspace.h"
#include "parser/ast_query.h"
#include "planner/definitions.h"
#include "types/resolution/resolution.h"

namespace throngdb::planning {
namespace stored {
class TreeReader;
}

// Where an expression stands, which decides what it may contain.
struct Clause {
  std::string_view name;  // As in "aggregate functions are not allowed in ...".
  bool aggregates = false;
  bool windows = false;
  bool sets = false;
  std::string_view without_subqueries = {};  // As in "cannot use subquery in ...".
};

namespace clause {
inline constexpr Clause kSelect{"SELECT", true, true, true};
inline constexpr Clause kHaving{"HAVING", true};
inline constexpr Clause kWindow{"window definitions", true};
inline constexpr Clause kGroupBy{"GROUP BY", false, false, true};
inline constexpr Clause kFrom{"FROM clause of their own query level"};
inline constexpr Clause kFromFunction{"functions in FROM", false, false, true};
inline constexpr Clause kJoin{"JOIN conditions"};
inline constexpr Clause kWhere{"WHERE"};
inline constexpr Clause kFilter{"FILTER"};
inline constexpr Clause kValues{"VALUES"};
inline constexpr Clause kUpdate{"UPDATE"};
inline constexpr Clause kReturning{"RETURNING"};
inline constexpr Clause kMergeWhen{"MERGE WHEN conditions"};
}  // namespace clause

// How a FROM item may be referred to.
struct Visible {
  Source* source = nullptr;
  bool by_name = true;
  bool by_column = true;
  bool lateral_only = false;
  bool lateral_allowed = true;
};
using Namespace = std::vector<Visible>;

struct CteBinding {
  enum class State : uint8_t { kWaiting, kBody, kFirstTerm, kRecursiveTerm, kDone };

  Cte* cte = nullptr;
  const ast::CommonTable* syntax = nullptr;
  State state = State::kWaiting;
  int self_reference = -1;  // Its offset.
  int subquery_depth = 0;
};

// The names of one query level.
struct Scope {
  Scope* parent = nullptr;
  Query* query = nullptr;
  Namespace names;
  std::vector<Source*> sources;  // Visible or not, for error messages.
  std::vector<CteBinding> ctes;
  ast::List<ast::Locking> locking;
  Clause clause = clause::kFrom;
  bool in_lateral = false;
};

// Thrown when the catalog changed while a table was being locked. Planning then starts again.
struct CatalogMoved {};

using HeldLocks = std::vector<std::pair<Oid, PlanLockMode>>;

// Runs `attempt` until it throws no CatalogMoved.
void RetryWhileCatalogMoves(FunctionRef<void(HeldLocks&)> attempt);

// What one view, of those that a statement writes through, asks of a row.
struct ViewFilter {
  const Table* view = nullptr;
  Expr* condition = nullptr;  // Null if it shows every row.
};

// A table or an updatable view that a statement writes, over one row's slots.
struct WriteTarget {
  Source* named = nullptr;  // What the statement's text refers to.
  Source* table = nullptr;
  std::vector<int> table_columns;  // For each column of `named`, or -1 if it is computed.
  std::vector<std::pair<Source*, std::vector<int>>> below;  // The same two, under each view.
  std::vector<ViewFilter> filters;                          // The lowest view's first.
  std::vector<Expr*> checks;                                // Of those WITH CHECK OPTION.
};

class Binder {
 public:
  // `locked` outlives restarts, and lists the locks already held. If null, none are taken.
  Binder(Workspace& workspace, const PlanOptions& options, HeldLocks* locked);

  // select.cpp
  Query* BindStatement(const ast::Statement& statement);
  void FinishParameters();

  // stored.cpp
  // Puts the table's columns in the slots from `first`, or in new ones if that is kNoSlot.
  Expr* BindDefinition(const ast::Expr& expression, const ExpressionScope& scope,
                       Slot first = kNoSlot, Slot first_of_new = kNoSlot);
  Expr* BindStored(const StoredSql& stored, const ExpressionScope& scope, Slot first = kNoSlot,
                   Slot first_of_new = kNoSlot);
  // `owner` is the table whose keys they are, and `table` one of its family, in the slots.
  std::vector<Expr*> BindKeys(std::span<const KeyColumn> keys, const Table& owner,
                              const Table& table, Slot first);
  Query* BindStoredQuery(const StoredSql& query);
  // Without the casts that fitted it to its old type.
  Expr* RefitStored(const StoredSql& stored, const ExpressionScope& scope);
  IndexKeys BindIndexKeys(const Index& index, const Table& table, Slot first);
  TableWriter BindWriter(const TableRow& old_row, const TableRow& new_row);
  Expr* DefaultOf(const Table& table, int column);
  // The objects that the text named, leaving out what views refer to in their turn.
  std::vector<ObjectRef> References() const;
  // Has them noted for the stored text that is bound next.
  void NoteReferencesOfText() { noted_depth_ = 1; }

  // from.cpp
  Source* NewTableSource(const Table& table, Slot first = kNoSlot);

  // coercion.cpp
  SlotType ResolveType(const ast::TypeName& name);
  Oid ResolveCollationName(const ast::QualifiedName& name);
  // Likewise, but the type must be one that has collations.
  Oid CollationForType(Oid type, const ast::QualifiedName& name);
  Expr* Coerce(Expr* expr, Oid type, int32_t typmod = kNoTypmod);

  // calls.cpp
  Expr* MakeOperator(std::string_view symbol, Expr* left, Expr* right, int offset = -1);

  // names.cpp
  Slot SystemSlot(Source& source, int column);

 private:
  friend class stored::TreeReader;

  // Makes a new query level the current one until the end of the block.
  class Level {
   public:
    Level(Binder& binder, Query* query);
    Scope scope;

   private:
    Override<Scope*> current_;
  };

  // While it lives, what is bound is the catalog's, and no setting of the session bears on it.
  class InCatalog {
   public:
    InCatalog(Binder& binder, const StoredSql& sql);

   private:
    Override<const StoredSql*> stored_;
    Override<int> depth_;
    Override<FormatSettings> settings_;
    Override<CollationConflict> conflict_;
  };

  // coercion.cpp
  const Type* FindType(const ast::QualifiedName& name);
  Oid ArrayTypeOf(Oid element, int offset = -1);
  // Null if there is no such cast.
  Expr* TryCoerce(Expr* expr, Oid type, int32_t typmod, CastContext context);
  Expr* ConvertType(Expr* expr, const Type& target, int32_t typmod, CastContext context);
  Expr* ConvertRow(Expr* row, const Type& target, CastContext context);
  Expr* ParseConstant(const Expr& literal, const Type& type, int32_t typmod);
  Expr* TypeParameter(const Expr& parameter, Oid type);
  Expr* FitTypmod(Expr* expr, int32_t typmod, CastContext context, bool continues_cast);
  Expr* CheckDomain(Expr* expr, const Type& domain, CastContext context, bool continues_cast);
  void AddDomainChecks(Expr& cast);
  Expr* CastExplicitly(Expr* expr, SlotType type, int offset);
  Expr* CoerceArgument(Expr* expr, Oid type, std::string_view construct);
  Expr* ResolveUnknown(Expr* expr);
  Oid CommonType(std::span<Expr* const> exprs, std::string_view construct);
  Expr* CoerceToCommon(Expr* expr, Oid type, std::string_view construct);
  SlotType Unify(std::span<Expr*> exprs, std::string_view construct);
  void RequireOrdering(const Expr& expr, std::string_view what, int offset = -1);

  // expressions.cpp
  Expr* Bind(const ast::Expr& syntax);
  Expr* BindOrDefault(const ast::Expr& syntax);
  Expr* BindIn(const Clause& clause, const ast::Expr& syntax);
  Expr* BindCondition(const Clause& clause, const ast::Expr* syntax, std::string_view construct);
  Expr* BindConstant(const ast::Constant& syntax);
  Expr* BindParameter(const ast::Parameter& syntax);
  Expr* BindLogical(const ast::Logical& syntax);
  Expr* BindIsTest(const ast::IsTest& syntax);
  Expr* BindVariadicForm(const ast::VariadicForm& syntax);
  Expr* BindCast(const ast::Cast& syntax);
  Expr* BindCollate(const ast::Collate& syntax);
  Expr* BindCase(const ast::Case& syntax);
  Expr* BindSubquery(const ast::Subquery& syntax);
  Expr* NewSubquery(SubqueryKind kind, const ast::Select& select, int offset);
  void RejectSets(Expr* expr, std::string_view construct);

  // comparisons.cpp
  Expr* Compare(std::string_view symbol, Expr* left, Expr* right, int offset);
  Expr* CompareRows(std::string_view symbol, std::span<Expr* const> left,
                    std::span<Expr* const> right, int offset);
  Expr* BindOperator(const ast::Operator& syntax);
  Expr* MakeDistinct(Expr* left, Expr* right, int offset);
  Expr* BindDistinctFrom(const ast::DistinctFrom& syntax);
  Expr* BindNullIf(const ast::NullIf& syntax);
  Expr* BindInList(const ast::InList& syntax);
  Expr* ListAsArray(Expr* operand, std::vector<Expr*> items);
  Expr* BindBetween(const ast::Between& syntax);
  Expr* MakeQuantified(std::string_view symbol, bool all, Expr* left, Expr* array, int offset);
  std::string_view OperatorSymbol(const ast::QualifiedName& name);

  // containers.cpp
  Expr* BindArray(const ast::Array& syntax, const SlotType* wanted);
  Expr* BindRow(const ast::Row& syntax);
  std::optional<std::vector<Field>> FieldsOf(Expr* composite);
  Expr* MakeField(Expr* composite, const Field& field, int index);
  Expr* SelectField(Expr* composite, std::string_view name, int offset);
  Expr* BindPath(Expr* base, ast::List<ast::Accessor> path, int offset);
  Expr* BindSubscripts(Expr* base, ast::List<ast::Accessor> subscripts);
  Expr* BindJsonKey(const ast::Accessor& subscript);
  // Gives the base type of a domain, whose constraints need hold only after the last assignment.
  Expr* AssignPath(Expr* base, std::string_view name, ast::List<ast::Accessor> path, Expr* value,
                   int offset);

  // calls.cpp
  Expr* MakeCall(const ResolvedCall& resolved, std::span<Expr* const> written, int offset);
  Expr* CallBuiltin(std::string_view name, std::vector<Expr*> args);
  // `row.name` as name(row). Null if no function fits.
  Expr* CallAsField(std::string_view name, FunctionRef<Expr*()> row, int offset);
  Expr* BindCall(const ast::FunctionCall& syntax, bool is_procedure = false);
  Expr* ResolveCall(const ast::FunctionCall& syntax, std::span<Expr* const> args,
                    bool is_procedure);
  ResolvedCall ResolveAmongRoutines(const ast::FunctionCall& syntax, FunctionRequest request);
  Expr* RoutineDefault(const Routine& routine, size_t argument);
  const AggregateSteps* BindAggregateSteps(const Routine& aggregate, const CallSite& call);
  Query* BindProcedureCall(const ast::Call& syntax);
  Expr* BindValueFunction(const ast::ValueFunction& syntax);
  CallDetails& DetailsOf(Expr& call);

  // aggregates.cpp
  Expr* FinishAggregate(Expr* call, const ast::FunctionCall& syntax);
  Expr* FinishWindowCall(Expr* call, const ast::FunctionCall& syntax);
  std::vector<SortKey> BindSortKeys(ast::List<ast::SortItem> items);
  WindowSpec* BindWindow(const ast::Window& syntax);
  WindowSpec* FindWindow(std::string_view name, int offset);
  FrameBound BindFrameBound(const ast::FrameBound& syntax, const WindowSpec& window);
  void BindRangeOffset(FrameBound& bound, const SortKey& key);
  void CheckGrouping(const Query& query);
  void CheckGrouped(const Query& query, Expr* expr, bool in_subquery);
  bool IsDeterminedByGroup(const Query& query, const Source& source);

  // names.cpp
  Expr* ReadColumn(Source& source, size_t column, int offset);
  Expr* FindColumn(Source& source, std::string_view name, int offset);
  Expr* FindSystemColumn(Source& source, std::string_view name, int offset);
  Expr* FindUnqualified(std::string_view name, int offset, bool local_only);
  Source* FindSource(std::string_view schema, std::string_view name, int offset);
  Source& GetSource(ast::Names qualifier, int offset);
  Error MissingColumn(std::string_view table, std::string_view name, int offset);
  Expr* WholeRow(Source& source, int offset);
  Expr* NullUnlessPresent(Source& source, Expr* value);
  Expr* BindColumnRef(const ast::ColumnRef& syntax);
  Expr* FindColumnRef(ast::Names names, int offset);
  // Appends what `*`, `t.*` or `(x).*` stands for. False if the expression is none of these.
  bool ExpandStar(const ast::Expr& syntax, std::vector<Target>& targets);
  std::vector<Expr*> BindList(ast::Exprs list, bool allows_default = false);
  void CheckDatabase(const ast::QualifiedName& name);
  int LevelOf(Slot slot) const;
  Expr* FindLocalColumn(Expr* expr);

  // variables.cpp
  // Null if the names are not a variable's, or a column of theirs comes first.
  Expr* BindVariable(ast::Names names, bool has_star, int offset);
  Query* BindPartAssignment(const ast::Select& syntax);
  Source* FindTransitionTable(const ast::QualifiedName& name);

  // from.cpp
  const Table& OpenTable(const ast::QualifiedName& name, PlanLockMode mode);
  void Lock(const Table& table, PlanLockMode mode);
  Source* NewSource(SourceKind kind, std::string_view name);
  Slot AddColumn(Source& source, std::string_view name, SlotType type);
  void ApplyAlias(Source& source, const ast::Alias& alias);
  void BindFrom(ast::FromItems items);
  void AddNames(const Namespace& names);
  Source* BindFromItem(const ast::FromItem& item, Namespace& names);
  Source* BindFromTable(const ast::FromTable& syntax);
  Source* NewRelationSource(const Table& table);
  Source* BindView(const Table& table);
  Source* NewSubquerySource(Query* query, std::string_view name);
  Source* BindFromFunction(const ast::FromFunction& syntax);
  void AddCall(Source& source, Expr* call, std::string_view name, std::span<const Field> defined);
  Source* BindJoin(const ast::FromJoin& syntax, Namespace& names);
  void MergeJoinColumns(Source& join, std::span<const std::string_view> names);

  // with.cpp
  void BindWith(const ast::With& with);
  void BindCte(Scope& owner, CteBinding& binding);
  void DescribeCte(CteBinding& binding, const Query& query);
  void CheckRecursiveCte(const CteBinding& binding);
  Source* FindCte(const ast::QualifiedName& name);
  void NoteSelfReference(const Scope& owner, CteBinding& binding, int offset);

  // select.cpp
  Query* NewQuery(CommandKind command);
  // Leaves literals of the select list `unknown` if `keep_unknowns`, for the caller to type.
  Query* BindSelect(const ast::Select& syntax, bool keep_unknowns = false,
                    CteBinding* recursive = nullptr);
  void BindPlainSelect(const ast::Select& syntax);
  void BindTargets(ast::List<ast::Target> targets);
  Source* NewValuesSource(std::vector<std::vector<Expr*>> rows, std::span<const SlotType> types);
  std::vector<std::vector<Expr*>> BindRows(ast::List<ast::Exprs> rows, bool allows_default);
  Source* BindValues(const ast::Select& syntax);
  Source* BindSetOperation(const ast::Select& syntax, CteBinding* recursive);
  void SelectAllOf(Source* source);
  size_t FindTarget(const ast::Expr& syntax, std::string_view construct);
  void BindOrderBy(ast::List<ast::SortItem> items);
  void BindGroupBy(ast::Exprs items);
  void BindDistinct(ast::Exprs on);
  Expr* BindCount(const ast::Expr* syntax, std::string_view construct);
  void BindLocking(const ast::Locking& syntax);
  void LockSource(Source& source, RowLocking locking);

  // write_target.cpp
  WriteTarget OpenWriteTarget(const Table& relation, bool checked);
  WriteTarget OpenView(const Table& view, bool checked);
  void BindHierarchy(TableWriter& writer);
  WriteTarget NameWriteTarget(const Table& relation, const ast::Alias& alias);
  void ReadFromView(const WriteTarget& target);
  size_t FindTargetColumn(const WriteTarget& target, const ast::ColumnTarget& column);
  Expr* CoerceToColumn(Expr* value, SlotType type, std::string_view column);
  Expr* TargetDefault(const WriteTarget& target, size_t column, WriteKind kind);
  void ApplyViewDefaults(const WriteTarget& target, std::span<Expr*> row);

  // write.cpp
  Query* BindInsert(const ast::Insert& syntax);
  std::vector<Expr*> BindInsertSource(const ast::Insert& syntax, const WriteTarget& target,
                                      std::span<const ast::ColumnTarget> columns);
  std::vector<ast::ColumnTarget> InsertColumns(const WriteTarget& target,
                                               ast::List<ast::ColumnTarget> written);
  bool TakesDefault(const WriteTarget& target, size_t column, const Expr& value,
                    ast::Overriding overriding);
  WriteAction MakeInsert(const WriteTarget& target, std::span<const ast::ColumnTarget> columns,
                         std::span<Expr* const> values, ast::Overriding overriding);
  WriteAction BindAssignments(const WriteTarget& old_row, const WriteTarget& new_row,
                              ast::List<ast::Assignment> assignments);
  std::vector<Expr*> BindAssignedValues(const ast::Assignment& assignment, WriteAction& action);
  Query* BindUpdate(const ast::Update& syntax);
  Query* BindDelete(const ast::Delete& syntax);
  Query* BindMerge(const ast::Merge& syntax);
  WriteTarget BindChangedRows(const Table& relation, const ast::FromTable& named,
                              ast::FromItems from, const ast::Expr* where);
  void BindReturning(ast::List<ast::Target> targets, const WriteTarget& row);
  void UseRows(const WriteTarget& old_row, const WriteTarget& new_row);
  WriteAction BindMergeAction(const ast::MergeWhen& syntax, const WriteTarget& old_row,
                              const WriteTarget& new_row);
  std::vector<Expr*> BindInsertRows(std::vector<std::vector<Expr*>> rows, const WriteTarget& target,
                                    std::span<const ast::ColumnTarget> columns,
                                    ast::Overriding overriding);

  // on_conflict.cpp
  void BindOnConflict(const ast::OnConflict& syntax, const WriteTarget& old_row,
                      const WriteTarget& new_row);
  std::vector<const Index*> InferArbiters(const ast::OnConflict& syntax, const Source& table);

  // demands.cpp
  void Demands(const Demand& demand);
  void DemandOn(const Source& source, uint32_t privileges, int column = Demand::kWholeObject);
  void DemandUsage(const Object& object, const ast::QualifiedName& name);
  void DemandWrite(const WriteTarget& target, uint32_t privileges, int table_column);
  // Whose privileges apply inside the view.
  static Oid AskerWithin(const Table& view);

  // stored.cpp
  void Refer(Oid object, int column = -1);
  void ReferToField(Oid composite, int field);
  void LeaveOutLaterOverloads(std::vector<const Routine*>& routines) const;
  // Runs `bind` with the names that `scope` gives, and fits the result to it.
  Expr* InDefinition(const ExpressionScope& scope, Slot first, Slot first_of_new,
                     FunctionRef<Expr*()> bind);
  Expr* ReadStored(const StoredSql& stored);
  void ReferToConstant(const Expr& constant);
  void CheckDefinition(Expr* expr, const ExpressionScope& scope);
  const SearchPath& search_path() const;

  Workspace& work_;
  const Registry& registry_;
  const TypeResolver& types_;
  PlanOptions options_;
  HeldLocks* locked_;
  Scope* scope_ = nullptr;
  int subquery_depth_ = 0;             // Of subqueries in expressions.
  const StoredSql* stored_ = nullptr;  // The innermost that is being bound.
  int stored_depth_ = 0;
  int noted_depth_ = 0;             // References from deeper than this are not noted.
  bool columns_forbidden_ = false;  // In a default.
  Slot domain_value_ = kNoSlot;
  Oid asker_ = 0;
  std::set<Demand> demanded_;
  SearchPath stored_path_;
  Arena stored_trees_;
  std::vector<Oid> open_views_;
  std::vector<ObjectRef> references_;
};

// What a select list calls an expression that has no alias. Empty if nothing suggests a name.
std::string_view SuggestName(const ast::Expr& syntax);

// The last steps of binding a join.
void AddUnmergedColumns(Source& join);
void MarkNullableSides(Source& join);

std::string_view LockingName(RowLockStrength strength);

// Runs `step`, and gives its error a position if it has none.
template <typename Step>
auto WithPosition(int offset, Step step) {
  try {
    return step();
  } catch (Error& error) {
    if (error.diagnostic().byte_offset < 0) error.diagnostic().byte_offset = offset;
    throw;
  }
}

}  // namespace throngdb::planning
