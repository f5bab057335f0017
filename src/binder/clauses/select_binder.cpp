#include "binder/clauses/select_binder.h"

#include <string_view>
#include <utility>
#include <vector>

#include "binder/tree/walk.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::binder {

Query* SelectBinder::BindSelect(const ast::Select& syntax, bool keep_unknowns,
                                CteBinding* recursive) {
  CheckStack();
  Query* query = scopes_.NewQuery(CommandKind::kSelect);
  Scopes::Level level(scopes_, query);
  level.scope.locking = syntax.locking;
  with_.BindWith(syntax.with);
  if (syntax.set_op != ast::Select::SetOp::kNone) {
    SelectAllOf(BindSetOperation(syntax, recursive));
    keys_.BindOrderBy(syntax.order_by);
    if (query->targets.size() > query->width) {
      throw Error(sqlstate::kFeatureNotSupported, "invalid UNION/INTERSECT/EXCEPT ORDER BY clause")
          .Detail("Only result column names can be used, not expressions or functions.")
          .Hint(
              "Add the expression/function to every SELECT, or move the UNION into a FROM clause.")
          .At(StartOf(query->targets[query->width].value));
    }
  } else if (!syntax.values.empty()) {
    SelectAllOf(BindValues(syntax));
    keys_.BindOrderBy(syntax.order_by);
  } else {
    BindPlainSelect(syntax);
  }
  query->offset = operands_.BindCount(syntax.skip, "OFFSET");
  query->limit = operands_.BindCount(syntax.limit, "LIMIT");
  query->with_ties = syntax.with_ties;
  const auto* count =
      syntax.with_ties && !origin_.is_stored() ? syntax.limit->If<ast::Constant>() : nullptr;
  if (count != nullptr && count->type == ast::Constant::Type::kNull) {
    throw Error(sqlstate::kInvalidRowCountInLimitClause,
                "row count cannot be null in FETCH FIRST ... WITH TIES clause");
  }
  if (!keep_unknowns) {
    for (Target& target : query->targets) target.value = coercer_.ResolveUnknown(target.value);
  }
  for (const ast::Locking& locking : syntax.locking) row_locker_.BindLocking(locking);
  grouping_.CheckGrouping(*query);
  return query;
}

void SelectBinder::BindPlainSelect(const ast::Select& syntax) {
  Query& query = *scopes_.current().query;
  from_.BindFrom(syntax.from);
  for (const ast::Window& window : syntax.windows) windows_.BindWindow(window);
  scopes_.current().clause = clause::kSelect;
  lists_.BindTargets(syntax.targets);
  query.where = operands_.BindCondition(clause::kWhere, syntax.where, "WHERE");
  query.having = operands_.BindCondition(clause::kHaving, syntax.having, "HAVING");
  keys_.BindOrderBy(syntax.order_by);
  query.has_group_by = !syntax.group_by.empty();
  keys_.BindGroupBy(syntax.group_by);
  if (syntax.distinct) keys_.BindDistinct(syntax.distinct_on);
}

void SelectBinder::SelectAllOf(Source* source) {
  Query& query = *scopes_.current().query;
  query.from = {source};
  scopes_.current().names = {{.source = source, .by_name = false}};
  scopes_.current().clause = clause::kSelect;
  for (const SourceColumn& column : source->columns) {
    query.targets.push_back({work_.Read(column.slot), column.name});
  }
  query.width = query.targets.size();
}

Source* SelectBinder::BindValues(const ast::Select& syntax) {
  if (!syntax.locking.empty()) {
    throw Error(sqlstate::kFeatureNotSupported, "{} cannot be applied to VALUES",
                LockingName(static_cast<RowLockStrength>(syntax.locking[0].strength)));
  }
  std::vector<std::vector<Expr*>> rows = lists_.BindRows(syntax.values, false);
  std::vector<SlotType> types;
  for (size_t column = 0; column < rows[0].size(); ++column) {
    std::vector<Expr*> cells;
    for (const std::vector<Expr*>& row : rows) cells.push_back(row[column]);
    types.push_back(coercer_.Unify(cells, "VALUES"));
    for (size_t row = 0; row < rows.size(); ++row) rows[row][column] = cells[row];
  }
  return sources_.NewValuesSource(std::move(rows), types);
}

Source* SelectBinder::BindSetOperation(const ast::Select& syntax, CteBinding* recursive) {
  static constexpr std::string_view kNames[] = {"UNION", "INTERSECT", "EXCEPT"};
  const size_t which = static_cast<size_t>(syntax.set_op) - 1;
  Source* source = sources_.NewSource(SourceKind::kSetOperation, "*SELECT*");
  source->set_operator = static_cast<SetOperator>(which);
  source->all = syntax.set_all;
  for (const ast::Select* side : {syntax.left, syntax.right}) {
    if (side->locking.empty()) continue;
    throw Error(sqlstate::kFeatureNotSupported, "{} is not allowed with UNION/INTERSECT/EXCEPT",
                LockingName(static_cast<RowLockStrength>(side->locking[0].strength)));
  }
  if (recursive != nullptr) recursive->state = CteBinding::State::kFirstTerm;
  Query* left = BindSelect(*syntax.left, true);
  if (recursive != nullptr) {
    with_.DescribeCte(*recursive, *left);
    recursive->state = CteBinding::State::kRecursiveTerm;
  }
  Query* right = BindSelect(*syntax.right, true);
  if (left->width != right->width) {
    throw Error(sqlstate::kSyntaxError, "each {} query must have the same number of columns",
                kNames[which])
        .At(right->width > 0 ? StartOf(right->targets[0].value) : -1);
  }
  source->branches = {{.query = left}, {.query = right}};
  for (size_t column = 0; column < left->width; ++column) {
    Expr* pair[] = {left->targets[column].value, right->targets[column].value};
    const Oid type = coercer_.CommonType(pair, kNames[which]);
    for (size_t side = 0; side < 2; ++side) {
      SetBranch& branch = source->branches[side];
      Expr*& value = branch.query->targets[column].value;
      if (value->type == oid::kUnknown) value = coercer_.CoerceToCommon(value, type, kNames[which]);
      branch.slots.push_back(work_.NewSlotFor(*value));
      pair[side] = work_.Read(branch.slots.back(), StartOf(value));
    }
    SlotType common = coercer_.Unify(pair, kNames[which]);
    // A COLLATE clause in a branch counts here, though not from within a subquery.
    Expr both{.type = common.type,
              .args = {left->targets[column].value, right->targets[column].value}};
    work_.DeriveCollation(both, both.args);
    common.collation = both.collation;
    sources_.AddColumn(*source, left->targets[column].name, common);
    if (!source->all || source->set_operator != SetOperator::kUnion) {
      RejectCollationConflict(both);
      coercer_.RequireOrdering(*pair[0], "equality");
    }
    for (size_t side = 0; side < 2; ++side) source->branches[side].values.push_back(pair[side]);
  }
  return source;
}

}  // namespace throngdb::binder
