#include <vector>

#include "parser/convert/converter.h"

namespace throngdb {
namespace {

// The library orders LimitOption differently from the headers: default, count, with ties.
constexpr int kLibraryWithTies = 2;

ast::Overriding ToOverriding(OverridingKind kind) {
  if (kind == OVERRIDING_NOT_SET) return ast::Overriding::kNone;
  return kind == OVERRIDING_USER_VALUE ? ast::Overriding::kUserValue
                                       : ast::Overriding::kSystemValue;
}

ast::Locking::Strength ToStrength(LockClauseStrength strength) {
  using enum ast::Locking::Strength;
  if (strength == LCS_FORKEYSHARE) return kKeyShare;
  if (strength == LCS_FORSHARE) return kShare;
  return strength == LCS_FORNOKEYUPDATE ? kNoKeyUpdate : kUpdate;
}

ast::Locking::Wait ToWait(LockWaitPolicy policy) {
  using enum ast::Locking::Wait;
  if (policy == LockWaitBlock) return kBlock;
  return policy == LockWaitSkip ? kSkipLocked : kNoWait;
}

}  // namespace

const ast::Statement* Converter::ToOutermostSelect(const SelectStmt& select) {
  const SelectStmt* leftmost = &select;
  while (leftmost->op != SETOP_NONE) leftmost = leftmost->larg;
  if (leftmost->intoClause == nullptr) return ToSelect(&select);
  allowed_into_ = leftmost->intoClause;
  return ToCreateTableAs(*allowed_into_, &select, false);
}

const ast::Select* Converter::ToSelect(const void* node) {
  using SetOp = ast::Select::SetOp;
  const Level level(*this);
  const auto& raw = NodeAs<SelectStmt>(node);
  if (raw.intoClause != nullptr && raw.intoClause != allowed_into_) {
    throw Error(sqlstate::kSyntaxError, "SELECT ... INTO is not allowed here")
        .At(raw.intoClause->rel->location);
  }
  auto& select = New<ast::Select>();
  select.with = ToWith(raw.withClause);
  if (raw.op != SETOP_NONE) {
    select.set_op = raw.op == SETOP_UNION ? SetOp::kUnion : SetOp::kIntersect;
    if (raw.op == SETOP_EXCEPT) select.set_op = SetOp::kExcept;
    select.set_all = raw.all;
    select.left = ToSelect(raw.larg);
    select.right = ToSelect(raw.rarg);
  }
  select.values = Map<::List>(raw.valuesLists, [&](const ::List& row) { return ToExprs(&row); });
  select.distinct = raw.distinctClause != nullptr;
  if (select.distinct && raw.distinctClause->elements[0].ptr_value != nullptr) {
    select.distinct_on = ToExprs(raw.distinctClause);
  }
  select.targets = ToTargets(raw.targetList);
  select.from = ToFromItems(raw.fromClause);
  select.where = ToExpr(raw.whereClause);
  // GROUP BY DISTINCT only removes repeated grouping sets, and there is but one.
  select.group_by = ToExprs(raw.groupClause);
  select.having = ToExpr(raw.havingClause);
  select.windows =
      Map<WindowDef>(raw.windowClause, [&](const WindowDef& window) { return ToWindow(window); });
  select.order_by = ToSortItems(raw.sortClause);
  select.limit = ToExpr(raw.limitCount);
  select.skip = ToExpr(raw.limitOffset);
  select.with_ties = static_cast<int>(raw.limitOption) == kLibraryWithTies;
  select.locking = Map<LockingClause>(raw.lockingClause, [&](const LockingClause& clause) {
    return ast::Locking{ToStrength(clause.strength), ToWait(clause.waitPolicy),
                        ToRelationNames(clause.lockedRels)};
  });
  return &select;
}

ast::With Converter::ToWith(const WithClause* with) {
  if (with == nullptr) return {};
  const auto tables = Map<CommonTableExpr>(with->ctes, [&](const CommonTableExpr& raw) {
    using Materialize = ast::CommonTable::Materialize;
    Refuse(raw.search_clause != nullptr, "SEARCH in a recursive query", raw.location);
    Refuse(raw.cycle_clause != nullptr, "CYCLE in a recursive query", raw.location);
    Refuse(TagOf(raw.ctequery) == T_MergeStmt, "MERGE in a WITH query", raw.location);
    ast::CommonTable table{.name = Text(raw.ctename),
                           .columns = ToNames(raw.aliascolnames),
                           .query = ToNestedStatement(raw.ctequery),
                           .offset = raw.location};
    if (raw.ctematerialized == CTEMaterializeAlways) table.materialize = Materialize::kAlways;
    if (raw.ctematerialized == CTEMaterializeNever) table.materialize = Materialize::kNever;
    return table;
  });
  return {tables, with->recursive};
}

const ast::Statement* Converter::ToNestedStatement(const void* node) {
  return TagOf(node) == T_SelectStmt ? ToSelect(node) : ToStatement(node);
}

ast::Alias Converter::ToAlias(const ::Alias* alias) {
  if (alias == nullptr) return {};
  return {Text(alias->aliasname), ToNames(alias->colnames)};
}

ast::FromTable Converter::ToFromTable(const RangeVar& relation) {
  ast::FromTable table;
  table.offset = relation.location;
  table.name = ToRelationName(relation);
  table.alias = ToAlias(relation.alias);

  return table;
}

const ast::FromItem* Converter::ToFromItem(const void* node) {
  const Level level(*this);
  switch (TagOf(node)) {
    case T_RangeVar:
      return Keep(ToFromTable(NodeAs<RangeVar>(node)));
    case T_RangeSubselect: {
      const auto& raw = NodeAs<RangeSubselect>(node);
      auto& subquery = New<ast::FromSubquery>();
      subquery.alias = ToAlias(raw.alias);
      subquery.query = ToSelect(raw.subquery);
      subquery.lateral = raw.lateral;
      return &subquery;
    }
    case T_RangeFunction:
      return ToFromFunction(NodeAs<RangeFunction>(node));
    case T_JoinExpr:
      return ToJoin(NodeAs<JoinExpr>(node));
    case T_RangeTableSample:
      throw Unsupported("TABLESAMPLE").At(NodeAs<RangeTableSample>(node).location);
    default:
      throw Unsupported("XMLTABLE");
  }
}

const ast::FromItem* Converter::ToFromFunction(const RangeFunction& raw) {
  auto& function = New<ast::FromFunction>();
  function.alias = ToAlias(raw.alias);
  function.lateral = raw.lateral;
  function.with_ordinality = raw.ordinality;
  function.calls = Map<::List>(raw.functions, [&](const ::List& pair) {
    const auto* columns = static_cast<const ::List*>(pair.elements[1].ptr_value);
    if (raw.coldeflist != nullptr) {
      if (columns != nullptr || LengthOf(raw.functions) > 1 || raw.ordinality) {
        throw Error(sqlstate::kSyntaxError, "a column definition list cannot be used here")
            .Hint("Put a separate column definition list for each function inside ROWS FROM().");
      }
      columns = raw.coldeflist;
    }
    return ast::FromFunction::Call{ToExpr(pair.elements[0].ptr_value), ToTypedColumns(columns)};
  });
  function.offset = function.calls.front().expr->offset;
  return &function;
}

const ast::FromItem* Converter::ToJoin(const JoinExpr& raw) {
  using Type = ast::FromJoin::Type;
  auto& join = New<ast::FromJoin>();
  if (raw.jointype == JOIN_LEFT) join.type = Type::kLeft;
  if (raw.jointype == JOIN_RIGHT) join.type = Type::kRight;
  if (raw.jointype == JOIN_FULL) join.type = Type::kFull;
  join.natural = raw.isNatural;
  join.left = ToFromItem(raw.larg);
  join.right = ToFromItem(raw.rarg);
  join.on = ToExpr(raw.quals);
  join.using_columns = ToNames(raw.usingClause);
  join.using_alias = ToAlias(raw.join_using_alias).name;
  join.alias = ToAlias(raw.alias);
  return &join;
}

ast::FromItems Converter::ToFromItems(const ::List* items) {
  return Map<::Node>(items, [&](const ::Node& item) { return ToFromItem(&item); });
}

ast::List<ast::TypedColumn> Converter::ToTypedColumns(const ::List* columns) {
  return Map<ColumnDef>(columns, [&](const ColumnDef& column) {
    return ast::TypedColumn{Text(column.colname), ToType(*column.typeName),
                            ToCollation(column.collClause)};
  });
}

ast::List<ast::Target> Converter::ToTargets(const ::List* targets) {
  return Map<ResTarget>(targets, [&](const ResTarget& target) {
    return ast::Target{ToExpr(target.val), Text(target.name), target.location};
  });
}

ast::List<ast::ColumnTarget> Converter::ToColumnTargets(const ::List* targets) {
  return Map<ResTarget>(targets, [&](const ResTarget& target) {
    return ast::ColumnTarget{Text(target.name), ToPath(target.indirection), target.location};
  });
}

// The grammar repeats the source of `(a, b) = source` for each column.
ast::List<ast::Assignment> Converter::ToAssignments(const ::List* targets) {
  const ast::List<ast::ColumnTarget> columns = ToColumnTargets(targets);
  std::vector<ast::Assignment> assignments;
  for (size_t i = 0; i < columns.size(); i += assignments.back().columns.size()) {
    const ::Node* value = ItemAt<ResTarget>(targets, i).val;
    if (value->type == T_MultiAssignRef) {
      const auto& multiple = NodeAs<MultiAssignRef>(value);
      assignments.push_back({columns.subspan(i, multiple.ncolumns), ToExpr(multiple.source), true});
    } else {
      assignments.push_back({columns.subspan(i, 1), ToExpr(value), false});
    }
  }
  return KeepAll(assignments);
}

ast::List<ast::IndexElement> Converter::ToIndexElements(const ::List* elements) {
  return Map<IndexElem>(elements, [&](const IndexElem& raw) {
    Refuse(raw.opclassopts != nullptr, "an operator class with options");
    return ast::IndexElement{.column = Text(raw.name),
                             .expr = ToExpr(raw.expr),
                             .collation = ToQualifiedName(raw.collation),
                             .operator_class = ToQualifiedName(raw.opclass),
                             .descending = raw.ordering == SORTBY_DESC,
                             .nulls = ToNullsOrder(raw.nulls_ordering)};
  });
}

const ast::OnConflict* Converter::ToOnConflict(const OnConflictClause* raw) {
  if (raw == nullptr) return nullptr;
  auto& conflict = New<ast::OnConflict>(raw->location);
  if (raw->infer != nullptr) {
    conflict.keys = ToIndexElements(raw->infer->indexElems);
    conflict.key_predicate = ToExpr(raw->infer->whereClause);
    conflict.constraint = Text(raw->infer->conname);
  }
  conflict.do_update = raw->action == ONCONFLICT_UPDATE;
  conflict.assignments = ToAssignments(raw->targetList);
  conflict.where = ToExpr(raw->whereClause);
  return &conflict;
}

const ast::Statement* Converter::ToInsert(const InsertStmt& raw) {
  auto& insert = New<ast::Insert>();
  insert.with = ToWith(raw.withClause);
  insert.table = ToFromTable(*raw.relation);
  insert.columns = ToColumnTargets(raw.cols);
  insert.overriding = ToOverriding(raw.override);
  if (raw.selectStmt != nullptr) insert.source = ToSelect(raw.selectStmt);
  insert.on_conflict = ToOnConflict(raw.onConflictClause);
  insert.returning = ToTargets(raw.returningList);
  return &insert;
}

const ast::Statement* Converter::ToUpdate(const UpdateStmt& raw) {
  auto& update = New<ast::Update>();
  update.with = ToWith(raw.withClause);
  update.table = ToFromTable(*raw.relation);
  update.assignments = ToAssignments(raw.targetList);
  update.from = ToFromItems(raw.fromClause);
  update.where = ToExpr(raw.whereClause);
  update.returning = ToTargets(raw.returningList);
  return &update;
}

const ast::Statement* Converter::ToDelete(const DeleteStmt& raw) {
  auto& deletion = New<ast::Delete>();
  deletion.with = ToWith(raw.withClause);
  deletion.table = ToFromTable(*raw.relation);
  deletion.from = ToFromItems(raw.usingClause);
  deletion.where = ToExpr(raw.whereClause);
  deletion.returning = ToTargets(raw.returningList);
  return &deletion;
}

const ast::Statement* Converter::ToMerge(const MergeStmt& raw) {
  auto& merge = New<ast::Merge>();
  merge.with = ToWith(raw.withClause);
  merge.table = ToFromTable(*raw.relation);
  merge.source = ToFromItem(raw.sourceRelation);
  merge.on = ToExpr(raw.joinCondition);
  merge.whens = Map<MergeWhenClause>(raw.mergeWhenClauses, [&](const MergeWhenClause& clause) {
    using Action = ast::MergeWhen::Action;
    ast::MergeWhen when{.matched = clause.matched, .condition = ToExpr(clause.condition)};
    if (clause.commandType == CMD_INSERT) {
      when.action = Action::kInsert;
      when.columns = ToColumnTargets(clause.targetList);
      when.values = ToExprs(clause.values);
      when.overriding = ToOverriding(clause.override);
    } else if (clause.commandType == CMD_UPDATE) {
      when.action = Action::kUpdate;
      when.assignments = ToAssignments(clause.targetList);
    } else if (clause.commandType == CMD_DELETE) {
      when.action = Action::kDelete;
    }
    return when;
  });
  return &merge;
}

}  // namespace throngdb
