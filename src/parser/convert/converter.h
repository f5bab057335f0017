#pragma once

#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/arena.h"
#include "base/downcast.h"
#include "base/error.h"
#include "parser/ast_ddl.h"
#include "parser/ast_expression.h"
#include "parser/ast_query.h"
#include "parser/ast_routine.h"
#include "parser/ast_utility.h"
#include "parser/convert/node_tags.h"
#include "parser/convert/raw_parse.h"

namespace throngdb {

inline NodeTag TagOf(const void* node) { return static_cast<const ::Node*>(node)->type; }

template <typename T>
const T& NodeAs(const void* node) {
  if constexpr (!std::is_same_v<T, ::Node>) {
    // An empty list is a null pointer.
    const bool fits = node == nullptr ? std::is_same_v<T, ::List> : TagOf(node) == TagFor<T>::kTag;
    if (!fits) internal::ThrowWrongClass(typeid(T));
  }
  return *static_cast<const T*>(node);
}

inline size_t LengthOf(const ::List* list) { return list == nullptr ? 0 : list->length; }

template <typename T>
const T& ItemAt(const ::List* list, size_t index) {
  return NodeAs<T>(list->elements[index].ptr_value);
}

inline ast::NullsOrder ToNullsOrder(SortByNulls nulls) {
  if (nulls == SORTBY_NULLS_DEFAULT) return ast::NullsOrder::kDefault;
  return nulls == SORTBY_NULLS_FIRST ? ast::NullsOrder::kFirst : ast::NullsOrder::kLast;
}

// Throws 0A000 if the feature was used.
inline void Refuse(bool used, std::string_view feature, int offset = -1) {
  if (used) throw Unsupported(feature).At(offset);
}

// Copies PostgreSQL's parse tree into ours. Whatever ours cannot carry is thrown as 0A000.
class Converter {
 public:
  explicit Converter(Arena& arena) : arena_(arena) {}

  const ast::Statement* ToStatement(const void* node);
  const ast::Expr* ToExpr(const void* node);  // Null gives null.
  ast::TypeName ToType(const ::TypeName& type);

 private:
  // Counts one level of recursion.
  class Level {
   public:
    explicit Level(Converter& converter);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --depth_; }

   private:
    int& depth_;
  };

  template <typename T>
  T& New(int offset = -1) {
    T& node = *arena_.New<T>();
    node.offset = offset;
    return node;
  }
  template <typename T>
  const T* Keep(const T& value) {
    return arena_.New<T>(value);
  }
  template <typename T>
  ast::List<T> KeepAll(const std::vector<T>& items) {
    const std::span<T> kept = arena_.NewArray<T>(items.size());
    std::copy(items.begin(), items.end(), kept.begin());
    return kept;
  }
  template <typename Raw, typename Convert>
  auto Map(const ::List* list, Convert convert) {
    using Item = std::invoke_result_t<Convert, const Raw&>;
    if (list == nullptr) return ast::List<Item>();
    const std::span<Item> items = arena_.NewArray<Item>(LengthOf(list));
    for (size_t i = 0; i < items.size(); ++i) items[i] = convert(ItemAt<Raw>(list, i));
    return ast::List<Item>(items);
  }

  // names.cpp
  std::string_view Text(const char* text);
  std::optional<std::string_view> OptionalText(const char* text);
  ast::Names ToNames(const ::List* strings);
  ast::QualifiedName ToQualifiedName(const ::List* strings, int offset = -1);
  ast::QualifiedName ToQualifiedName(ast::Names parts, int offset = -1);
  ast::QualifiedName ToRelationName(const RangeVar& relation);
  ast::List<ast::QualifiedName> ToRelationNames(const ::List* relations);
  ast::QualifiedName ToCollation(const CollateClause* clause);
  ast::RoleName ToRole(const RoleSpec& role);
  std::optional<ast::RoleName> ToOptionalRole(const RoleSpec* role);
  ast::List<ast::RoleName> ToRoles(const ::List* roles);
  std::string_view ToOptionValue(const void* node);
  ast::Option ToOption(const DefElem& option);
  ast::List<ast::Option> ToOptions(const ::List* options);

  // expressions.cpp
  ast::Exprs ToExprs(const void* list);
  const ast::Expr* ToConstant(const A_Const& raw);
  const ast::Expr* ToColumnRef(const ::ColumnRef& raw);
  const ast::Expr* ToOperation(const A_Expr& raw);
  const ast::Expr* ToLogical(const BoolExpr& raw);
  const ast::Expr* ToIsTest(const void* operand, ast::IsTest::Test test, bool negated, int offset);
  const ast::Expr* ToFunctionCall(const FuncCall& raw);
  const ast::Expr* ToValueFunction(const SQLValueFunction& raw);
  const ast::Expr* ToVariadicForm(ast::VariadicForm::Form form, const ::List* arguments,
                                  int offset);
  const ast::Expr* ToCase(const CaseExpr& raw);
  const ast::Expr* ToSubquery(const SubLink& raw);
  ast::List<ast::Accessor> ToPath(const ::List* indirection);
  ast::List<ast::SortItem> ToSortItems(const ::List* items);
  ast::Window ToWindow(const WindowDef& raw);

  // queries.cpp
  const ast::Select* ToSelect(const void* node);
  const ast::Statement* ToOutermostSelect(const SelectStmt& select);
  const ast::Statement* ToNestedStatement(const void* node);  // Refuses SELECT INTO.
  const ast::Statement* ToInsert(const InsertStmt& raw);
  const ast::Statement* ToUpdate(const UpdateStmt& raw);
  const ast::Statement* ToDelete(const DeleteStmt& raw);
  const ast::Statement* ToMerge(const MergeStmt& raw);
  ast::With ToWith(const WithClause* with);
  ast::Alias ToAlias(const ::Alias* alias);
  ast::FromTable ToFromTable(const RangeVar& relation);
  const ast::FromItem* ToFromItem(const void* node);
  const ast::FromItem* ToFromFunction(const RangeFunction& raw);
  const ast::FromItem* ToJoin(const JoinExpr& raw);
  ast::FromItems ToFromItems(const ::List* items);
  ast::List<ast::TypedColumn> ToTypedColumns(const ::List* columns);
  ast::List<ast::Target> ToTargets(const ::List* targets);
  ast::List<ast::ColumnTarget> ToColumnTargets(const ::List* targets);
  ast::List<ast::Assignment> ToAssignments(const ::List* targets);
  ast::List<ast::IndexElement> ToIndexElements(const ::List* elements);
  const ast::OnConflict* ToOnConflict(const OnConflictClause* raw);

  // tables.cpp
  static ast::Persistence ToPersistence(const RangeVar& relation);
  const ast::Statement* ToCreateTable(const CreateStmt& raw);
  ast::CreateTableAs* ToCreateTableAs(const IntoClause& into, const void* query,
                                      bool if_not_exists);
  const ast::PartitionKey* ToPartitionKey(const PartitionSpec* raw);
  const ast::PartitionBound* ToPartitionBound(const PartitionBoundSpec* raw);
  const ast::Statement* ToCreateIndex(const IndexStmt& raw);
  const ast::Statement* ToCreateView(const ViewStmt& raw);
  ast::Constraint ToConstraint(const ::Constraint& raw);
  const ast::ColumnDefinition* ToColumn(const ColumnDef& raw, std::string_view table);

  // alter_table.cpp
  const ast::Statement* ToAlterTable(const AlterTableStmt& raw);
  ast::AlterAction ToAlterAction(const AlterTableCmd& command, std::string_view table);

  // sequences.cpp
  const ast::Statement* ToCreateSequence(const CreateSeqStmt& raw);
  const ast::Statement* ToAlterSequence(const AlterSeqStmt& raw);
  const ast::Identity* ToIdentity(const ::Constraint& raw);
  ast::SequenceOptions ToSequenceOptions(const ::List* options);

  // objects.cpp. ToObjectStatement gives null for a statement that is not its own.
  const ast::Statement* ToObjectStatement(const void* node);
  static ast::ObjectType ToObjectType(::ObjectType type);
  ast::ObjectName ToObjectName(::ObjectType type, const void* object, const RangeVar* relation);
  const ast::Statement* ToCreateSchema(const CreateSchemaStmt& raw);
  const ast::Statement* ToCreateCollation(const DefineStmt& raw);
  const ast::Statement* ToRename(const RenameStmt& raw);
  const ast::Statement* ToDrop(const DropStmt& raw);
  ast::Drop& NewDrop(ast::ObjectType type, const char* name, bool if_exists);
  const ast::Statement* ToReindex(const ReindexStmt& raw);

  // domains.cpp
  const ast::Statement* ToCreateDomain(const CreateDomainStmt& raw);
  ast::Constraint ToDomainCheck(const ::Constraint& raw);
  const ast::Statement* ToAlterDomain(const AlterDomainStmt& raw);

  // roles.cpp
  const ast::Statement* ToCreateRole(const CreateRoleStmt& raw);
  const ast::Statement* ToAlterRole(const AlterRoleStmt& raw);
  void SetRoleOption(const DefElem& option, ast::RoleOptions& options);
  const ast::Statement* ToGrant(const GrantStmt& raw);
  const ast::Statement* ToAlterDefaultPrivileges(const AlterDefaultPrivilegesStmt& raw);
  const ast::Statement* ToGrantRole(const GrantRoleStmt& raw);

  // routines.cpp. ToRoutineStatement gives null for a statement that is not its own.
  const ast::Statement* ToRoutineStatement(const void* node);
  ast::TypeReference ToTypeReference(const ::TypeName& type);
  ast::List<ast::RoutineParameter> ToRoutineParameters(const ::List* parameters);
  const ast::Statement* ToCreateAggregate(const DefineStmt& raw);
  ast::TypeName ToDefinedName(const DefElem& option);
  ast::QualifiedName ToRoutineName(const ObjectWithArgs& raw);
  ast::RoutineOptions ToRoutineOptions(const ::List* options);
  const ast::Statement* ToCreateRoutine(const CreateFunctionStmt& raw);
  const ast::Select* ToStandardBody(const void* node);
  const ast::Statement* ToCreateTrigger(const CreateTrigStmt& raw);

  // utilities.cpp. Likewise.
  const ast::Statement* ToUtilityStatement(const void* node);
  const ast::Statement* ToTransaction(const TransactionStmt& raw);
  const ast::Statement* ToSetTransaction(const VariableSetStmt& raw);
  const ast::Set* ToSet(const VariableSetStmt& raw);
  ast::Set::Argument ToSetArgument(const void* node);
  const ast::Statement* ToDeclareCursor(const DeclareCursorStmt& raw);
  const ast::Statement* ToCopy(const CopyStmt& raw);
  const ast::Statement* ToVacuum(const VacuumStmt& raw);

  Arena& arena_;
  int depth_ = 0;
  const IntoClause* allowed_into_ = nullptr;
};

// The grammar takes `$1` in some places where PostgreSQL's takes only a constant.
const A_Const& RequireConstant(const void* node);

Error ConflictingOptions(int offset);

}  // namespace throngdb
