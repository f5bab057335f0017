// The tag that each of PostgreSQL's node types carries, so that a cast to it can be checked.
#pragma once

#include "parser/convert/raw_parse.h"

namespace throngdb {

template <typename T>
struct TagFor;

#define THRONG_NODE_TAG(Type)                 \
  template <>                                 \
  struct TagFor<::Type> {                     \
    static constexpr NodeTag kTag = T_##Type; \
  }

THRONG_NODE_TAG(A_ArrayExpr);
THRONG_NODE_TAG(A_Const);
THRONG_NODE_TAG(A_Expr);
THRONG_NODE_TAG(A_Indices);
THRONG_NODE_TAG(A_Indirection);
THRONG_NODE_TAG(AccessPriv);
THRONG_NODE_TAG(AlterDatabaseSetStmt);
THRONG_NODE_TAG(AlterDatabaseStmt);
THRONG_NODE_TAG(AlterDefaultPrivilegesStmt);
THRONG_NODE_TAG(AlterDomainStmt);
THRONG_NODE_TAG(AlterEnumStmt);
THRONG_NODE_TAG(AlterFunctionStmt);
THRONG_NODE_TAG(AlterObjectSchemaStmt);
THRONG_NODE_TAG(AlterOwnerStmt);
THRONG_NODE_TAG(AlterRoleSetStmt);
THRONG_NODE_TAG(AlterRoleStmt);
THRONG_NODE_TAG(AlterSeqStmt);
THRONG_NODE_TAG(AlterTableCmd);
THRONG_NODE_TAG(AlterTableStmt);
THRONG_NODE_TAG(BoolExpr);
THRONG_NODE_TAG(Boolean);
THRONG_NODE_TAG(BooleanTest);
THRONG_NODE_TAG(CallStmt);
THRONG_NODE_TAG(CaseExpr);
THRONG_NODE_TAG(CaseWhen);
THRONG_NODE_TAG(ClosePortalStmt);
THRONG_NODE_TAG(CoalesceExpr);
THRONG_NODE_TAG(CollateClause);
THRONG_NODE_TAG(ColumnDef);
THRONG_NODE_TAG(ColumnRef);
THRONG_NODE_TAG(CommentStmt);
THRONG_NODE_TAG(CommonTableExpr);
THRONG_NODE_TAG(CompositeTypeStmt);
THRONG_NODE_TAG(Constraint);
THRONG_NODE_TAG(ConstraintsSetStmt);
THRONG_NODE_TAG(CopyStmt);
THRONG_NODE_TAG(CreateDomainStmt);
THRONG_NODE_TAG(CreateEnumStmt);
THRONG_NODE_TAG(CreateExtensionStmt);
THRONG_NODE_TAG(CreateFunctionStmt);
THRONG_NODE_TAG(CreateRoleStmt);
THRONG_NODE_TAG(CreateSchemaStmt);
THRONG_NODE_TAG(CreateSeqStmt);
THRONG_NODE_TAG(CreateStmt);
THRONG_NODE_TAG(CreateTableAsStmt);
THRONG_NODE_TAG(CreateTableSpaceStmt);
THRONG_NODE_TAG(CreateTrigStmt);
THRONG_NODE_TAG(CreatedbStmt);
THRONG_NODE_TAG(DeallocateStmt);
THRONG_NODE_TAG(DeclareCursorStmt);
THRONG_NODE_TAG(DefElem);
THRONG_NODE_TAG(DefineStmt);
THRONG_NODE_TAG(DeleteStmt);
THRONG_NODE_TAG(DiscardStmt);
THRONG_NODE_TAG(DoStmt);
THRONG_NODE_TAG(DropOwnedStmt);
THRONG_NODE_TAG(DropRoleStmt);
THRONG_NODE_TAG(DropStmt);
THRONG_NODE_TAG(DropTableSpaceStmt);
THRONG_NODE_TAG(DropdbStmt);
THRONG_NODE_TAG(ExecuteStmt);
THRONG_NODE_TAG(ExplainStmt);
THRONG_NODE_TAG(FetchStmt);
THRONG_NODE_TAG(Float);
THRONG_NODE_TAG(FuncCall);
THRONG_NODE_TAG(FunctionParameter);
THRONG_NODE_TAG(GrantRoleStmt);
THRONG_NODE_TAG(GrantStmt);
THRONG_NODE_TAG(GroupingFunc);
THRONG_NODE_TAG(GroupingSet);
THRONG_NODE_TAG(IndexElem);
THRONG_NODE_TAG(IndexStmt);
THRONG_NODE_TAG(InsertStmt);
THRONG_NODE_TAG(Integer);
THRONG_NODE_TAG(JoinExpr);
THRONG_NODE_TAG(List);
THRONG_NODE_TAG(ListenStmt);
THRONG_NODE_TAG(LockStmt);
THRONG_NODE_TAG(LockingClause);
THRONG_NODE_TAG(MergeStmt);
THRONG_NODE_TAG(MergeWhenClause);
THRONG_NODE_TAG(MinMaxExpr);
THRONG_NODE_TAG(MultiAssignRef);
THRONG_NODE_TAG(NamedArgExpr);
THRONG_NODE_TAG(NotifyStmt);
THRONG_NODE_TAG(NullTest);
THRONG_NODE_TAG(ObjectWithArgs);
THRONG_NODE_TAG(ParamRef);
THRONG_NODE_TAG(PartitionCmd);
THRONG_NODE_TAG(PartitionElem);
THRONG_NODE_TAG(PrepareStmt);
THRONG_NODE_TAG(RangeFunction);
THRONG_NODE_TAG(RangeSubselect);
THRONG_NODE_TAG(RangeTableSample);
THRONG_NODE_TAG(RangeVar);
THRONG_NODE_TAG(RawStmt);
THRONG_NODE_TAG(ReassignOwnedStmt);
THRONG_NODE_TAG(RefreshMatViewStmt);
THRONG_NODE_TAG(ReindexStmt);
THRONG_NODE_TAG(RenameStmt);
THRONG_NODE_TAG(ReplicaIdentityStmt);
THRONG_NODE_TAG(ResTarget);
THRONG_NODE_TAG(ReturnStmt);
THRONG_NODE_TAG(RoleSpec);
THRONG_NODE_TAG(RowExpr);
THRONG_NODE_TAG(SQLValueFunction);
THRONG_NODE_TAG(SelectStmt);
THRONG_NODE_TAG(SetToDefault);
THRONG_NODE_TAG(SortBy);
THRONG_NODE_TAG(String);
THRONG_NODE_TAG(SubLink);
THRONG_NODE_TAG(TableLikeClause);
THRONG_NODE_TAG(TransactionStmt);
THRONG_NODE_TAG(TriggerTransition);
THRONG_NODE_TAG(TruncateStmt);
THRONG_NODE_TAG(TypeCast);
THRONG_NODE_TAG(TypeName);
THRONG_NODE_TAG(UnlistenStmt);
THRONG_NODE_TAG(UpdateStmt);
THRONG_NODE_TAG(VacuumRelation);
THRONG_NODE_TAG(VacuumStmt);
THRONG_NODE_TAG(VariableSetStmt);
THRONG_NODE_TAG(VariableShowStmt);
THRONG_NODE_TAG(ViewStmt);
THRONG_NODE_TAG(WindowDef);

#undef THRONG_NODE_TAG

}  // namespace throngdb
