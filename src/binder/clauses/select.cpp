// SELECT and its clauses, VALUES and set operations.
#include <algorithm>

#include "binder/clauses/binder.h"
#include "binder/walk.h"
#include "catalog/access.h"
#include "parser/ast_utility.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::planning {
namespace {

void CheckLockable(const Query& query, RowLockStrength strength) {
  const std::pair<bool, std::string_view> obstacles[] = {
      {query.from.size() == 1 && query.from[0]->kind == SourceKind::kSetOperation,
       "UNION/INTERSECT/EXCEPT"},
      {!query.distinct.empty(), "DISTINCT clause"},
      {query.has_group_by, "GROUP BY clause"},
      {query.having != nullptr, "HAVING clause"},
      {!query.aggregates.empty(), "aggregate functions"},
      {!query.window_calls.empty(), "window functions"},
      {query.returns_sets, "set-returning functions in the target list"}};
  for (const auto& [present, name] : obstacles) {
    if (!present) continue;
    throw Error(sqlstate::kFeatureNotSupported, "{} is not allowed with {}", LockingName(strength),
                name);
  }
}

std::string_view DescribeUnlockable(SourceKind kind) {
  switch (kind) {
    case SourceKind::kJoin:
      return "a join";
    case SourceKind::kFunction:
      return "a function";
    case SourceKind::kCte:
    case SourceKind::kWorkTable:
      return "a WITH query";
    default:
      return {};
  }
}

}  // namespace

std::string_view LockingName(RowLockStrength strength) {
  static constexpr std::string_view kNames[] = {"FOR KEY SHARE", "FOR SHARE", "FOR NO KEY UPDATE",
                                                "FOR UPDATE"};
  return kNames[static_cast<size_t>(strength)];
}

Binder::Binder(Workspace& workspace, const PlanOptions& options, HeldLocks* locked)
    : work_(workspace),
      registry_(*workspace.context().registry),
      types_(*workspace.context().types),
      options_(options),
      locked_(locked),
      stored_path_{.schemas = {kCatalogSchema},
                   .temporary = workspace.host().search_path().temporary} {
  for (const Oid type : options.parameter_types) {
    work_.plan().parameter_types.push_back(type != oid::kNone ? type : oid::kUnknown);
  }
}

Binder::Level::Level(Binder& binder, Query* query)
    : scope{.parent = binder.scope_, .query = query}, current_(binder.scope_, &scope) {}

Query* Binder::NewQuery(CommandKind command) {
  auto* query = work_.New<Query>();
  query->command = command;
  query->level = scope_ != nullptr ? scope_->query->level + 1 : 0;
  return query;
}

Query* Binder::BindStatement(const ast::Statement& statement) {
  switch (statement.kind) {
    case ast::StatementKind::kInsert:
      return BindInsert(statement.As<ast::Insert>());
    case ast::StatementKind::kUpdate:
      return BindUpdate(statement.As<ast::Update>());
    case ast::StatementKind::kDelete:
      return BindDelete(statement.As<ast::Delete>());
    case ast::StatementKind::kMerge:
      return BindMerge(statement.As<ast::Merge>());
    case ast::StatementKind::kCall:
      return BindProcedureCall(statement.As<ast::Call>());
    case ast::StatementKind::kRejected:
      statement.As<ast::Rejected>().Throw();
    default:
      if (options_.assigned_part != nullptr && !stored_)
        return BindPartAssignment(statement.As<ast::Select>());
      return BindSelect(statement.As<ast::Select>());
  }
}

void Binder::FinishParameters() {
  const std::vector<Oid>& types = work_.plan().parameter_types;
  const auto unknown = std::ranges::find(types, oid::kUnknown);
  if (unknown != types.end()) {
    throw Error(sqlstate::kIndeterminateDatatype, "could not determine data type of parameter ${}",
                unknown - types.begin() + 1);
  }
}

Query* Binder::BindSelect(const ast::Select& syntax, bool keep_unknowns, CteBinding* recursive) {
  CheckStack();
  Query* query = NewQuery(CommandKind::kSelect);
  Level level(*this, query);
  level.scope.locking = syntax.locking;
  BindWith(syntax.with);
  if (syntax.set_op != ast::Select::SetOp::kNone) {
    SelectAllOf(BindSetOperation(syntax, recursive));
    BindOrderBy(syntax.order_by);
    if (query->targets.size() > query->width) {
      throw Error(sqlstate::kFeatureNotSupported, "invalid UNION/INTERSECT/EXCEPT ORDER BY clause")
          .Detail("Only result column names can be used, not expressions or functions.")
          .Hint(
              "Add the expression/function to every SELECT, or move the UNION into a FROM clause.")
          .At(StartOf(query->targets[query->width].value));
    }
  } else if (!syntax.values.empty()) {
    SelectAllOf(BindValues(syntax));
    BindOrderBy(syntax.order_by);
  } else {
    BindPlainSelect(syntax);
  }
  query->offset = BindCount(syntax.skip, "OFFSET");
  query->limit = BindCount(syntax.limit, "LIMIT");
  query->with_ties = syntax.with_ties;
  const auto* count = syntax.with_ties && !stored_ ? syntax.limit->If<ast::Constant>() : nullptr;
  if (count != nullptr && count->type == ast::Constant::Type::kNull) {
    throw Error(sqlstate::kInvalidRowCountInLimitClause,
                "row count cannot be null in FETCH FIRST ... WITH TIES clause");
  }
  if (!keep_unknowns) {
    for (Target& target : query->targets) target.value = ResolveUnknown(target.value);
  }
  for (const ast::Locking& locking : syntax.locking) BindLocking(locking);
  CheckGrouping(*query);
  return query;
}

void Binder::BindPlainSelect(const ast::Select& syntax) {
  Query& query = *scope_->query;
  BindFrom(syntax.from);
  for (const ast::Window& window : syntax.windows) BindWindow(window);
  scope_->clause = clause::kSelect;
  BindTargets(syntax.targets);
  query.where = BindCondition(clause::kWhere, syntax.where, "WHERE");
  query.having = BindCondition(clause::kHaving, syntax.having, "HAVING");
  BindOrderBy(syntax.order_by);
  query.has_group_by = !syntax.group_by.empty();
  BindGroupBy(syntax.group_by);
  if (syntax.distinct) BindDistinct(syntax.distinct_on);
}

void Binder::BindTargets(ast::List<ast::Target> targets) {
  Query& query = *scope_->query;
  for (const ast::Target& target : targets) {
    if (ExpandStar(*target.expr, query.targets)) continue;
    Expr* value = Bind(*target.expr);
    std::string_view name = target.alias.empty() ? SuggestName(*target.expr) : target.alias;
    if (target.alias.empty() && target.expr->Is<ast::Subquery>() &&
        value->subquery->kind == SubqueryKind::kScalar) {
      name = value->subquery->query->targets[0].name;
    }
    query.targets.push_back({value, name.empty() ? "?column?" : work_.Copy(name)});
  }
  query.width = query.targets.size();
  if (query.width > kMaxTargets) {
    throw Error(sqlstate::kTooManyColumns, "target lists can have at most {} entries", kMaxTargets);
  }
}

void Binder::SelectAllOf(Source* source) {
  Query& query = *scope_->query;
  query.from = {source};
  scope_->names = {{.source = source, .by_name = false}};
  scope_->clause = clause::kSelect;
  for (const SourceColumn& column : source->columns) {
    query.targets.push_back({work_.Read(column.slot), column.name});
  }
  query.width = query.targets.size();
}

std::vector<std::vector<Expr*>> Binder::BindRows(ast::List<ast::Exprs> rows, bool allows_default) {
  Clause values = clause::kValues;
  values.sets = allows_default && rows.size() == 1;
  const Override in_values(scope_->clause, values);
  std::vector<std::vector<Expr*>> bound;
  for (const ast::Exprs row : rows) {
    bound.push_back(BindList(row, allows_default));
    if (bound.back().size() != bound[0].size()) {
      throw Error(sqlstate::kSyntaxError, "VALUES lists must all be the same length")
          .At(row[0]->offset);
    }
  }
  if (bound[0].size() > kMaxTargets) {
    throw Error(sqlstate::kTooManyColumns, "VALUES lists can have at most {} entries", kMaxTargets);
  }
  return bound;
}

Source* Binder::NewValuesSource(std::vector<std::vector<Expr*>> rows,
                                std::span<const SlotType> types) {
  Source* source = NewSource(SourceKind::kValues, "*VALUES*");
  for (const SlotType type : types) {
    AddColumn(*source, fmt::format("column{}", source->columns.size() + 1), type);
  }
  source->values = std::move(rows);
  return source;
}

Source* Binder::BindValues(const ast::Select& syntax) {
  if (!syntax.locking.empty()) {
    throw Error(sqlstate::kFeatureNotSupported, "{} cannot be applied to VALUES",
                LockingName(static_cast<RowLockStrength>(syntax.locking[0].strength)));
  }
  std::vector<std::vector<Expr*>> rows = BindRows(syntax.values, false);
  std::vector<SlotType> types;
  for (size_t column = 0; column < rows[0].size(); ++column) {
    std::vector<Expr*> cells;
    for (const std::vector<Expr*>& row : rows) cells.push_back(row[column]);
    types.push_back(Unify(cells, "VALUES"));
    for (size_t row = 0; row < rows.size(); ++row) rows[row][column] = cells[row];
  }
  return NewValuesSource(std::move(rows), types);
}

Source* Binder::BindSetOperation(const ast::Select& syntax, CteBinding* recursive) {
  static constexpr std::string_view kNames[] = {"UNION", "INTERSECT", "EXCEPT"};
  const size_t which = static_cast<size_t>(syntax.set_op) - 1;
  Source* source = NewSource(SourceKind::kSetOperation, "*SELECT*");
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
    DescribeCte(*recursive, *left);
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
    const Oid type = CommonType(pair, kNames[which]);
    for (size_t side = 0; side < 2; ++side) {
      SetBranch& branch = source->branches[side];
      Expr*& value = branch.query->targets[column].value;
      if (value->type == oid::kUnknown) value = CoerceToCommon(value, type, kNames[which]);
      branch.slots.push_back(work_.NewSlotFor(*value));
      pair[side] = work_.Read(branch.slots.back(), StartOf(value));
    }
    SlotType common = Unify(pair, kNames[which]);
    // A COLLATE clause in a branch counts here, though not from within a subquery.
    Expr both{.type = common.type,
              .args = {left->targets[column].value, right->targets[column].value}};
    work_.DeriveCollation(both, both.args);
    common.collation = both.collation;
    AddColumn(*source, left->targets[column].name, common);
    if (!source->all || source->set_operator != SetOperator::kUnion) {
      RejectCollationConflict(both);
      RequireOrdering(*pair[0], "equality");
    }
    for (size_t side = 0; side < 2; ++side) source->branches[side].values.push_back(pair[side]);
  }
  return source;
}

// The target that an item of ORDER BY, GROUP BY or DISTINCT ON means, which is added if it is new.
size_t Binder::FindTarget(const ast::Expr& syntax, std::string_view construct) {
  Query& query = *scope_->query;
  const auto* column = syntax.If<ast::ColumnRef>();
  // GROUP BY prefers an input column to an output column, and the others the reverse.
  if (column != nullptr && !column->star && column->names.size() == 1 &&
      (construct != "GROUP BY" ||
       FindUnqualified(column->names[0], syntax.offset, true) == nullptr)) {
    std::optional<size_t> found;
    for (size_t i = 0; i < query.width; ++i) {
      if (query.targets[i].name != column->names[0]) continue;
      if (!found) found = i;
      if (!work_.Equal(query.targets[*found].value, query.targets[i].value)) {
        throw Error(sqlstate::kAmbiguousColumn, R"({} "{}" is ambiguous)", construct,
                    column->names[0])
            .At(syntax.offset);
      }
    }
    if (found) return *found;
  }
  if (const auto* constant = syntax.If<ast::Constant>()) {
    if (constant->type != ast::Constant::Type::kInteger) {
      throw Error(sqlstate::kSyntaxError, "non-integer constant in {}", construct)
          .At(syntax.offset);
    }
    if (constant->integer < 1 || static_cast<size_t>(constant->integer) > query.width) {
      throw Error(sqlstate::kInvalidColumnReference, "{} position {} is not in select list",
                  construct, constant->integer)
          .At(syntax.offset);
    }
    return constant->integer - 1;
  }
  Expr* value = Bind(syntax);
  for (size_t i = 0; i < query.targets.size(); ++i) {
    if (work_.Equal(query.targets[i].value, value)) return i;
  }
  query.targets.push_back({value});
  return query.targets.size() - 1;
}

void Binder::BindOrderBy(ast::List<ast::SortItem> items) {
  Query& query = *scope_->query;
  for (const ast::SortItem& item : items) {
    const size_t target = FindTarget(*item.expr, "ORDER BY");
    Expr*& value = query.targets[target].value;
    value = ResolveUnknown(value);
    RequireOrdering(*value, "ordering", item.expr->offset);
    if (std::ranges::count(query.order_by, target, &OrderItem::target) == 0) {
      query.order_by.push_back({target, item.descending, item.nulls_first()});
    }
  }
}

void Binder::BindGroupBy(ast::Exprs items) {
  Query& query = *scope_->query;
  const Override in_group_by(scope_->clause, clause::kGroupBy);
  for (const ast::Expr* item : items) {
    if (const auto* row = item->If<ast::Row>(); row != nullptr && !row->has_keyword) {
      BindGroupBy(row->fields);
      continue;
    }
    const size_t target = FindTarget(*item, "GROUP BY");
    Expr*& value = query.targets[target].value;
    if (const Expr* aggregate = FindPart(value, [&](const Expr& part) {
          return part.kind == ExprKind::kAggregate && part.details->level == query.level;
        })) {
      throw Error(sqlstate::kGroupingError, "aggregate functions are not allowed in GROUP BY")
          .At(aggregate->offset);
    }
    if (const Expr* call =
            FindOwnPart(value, [](const Expr& part) { return part.kind == ExprKind::kWindow; })) {
      throw Error(sqlstate::kWindowingError, "window functions are not allowed in GROUP BY")
          .At(call->offset);
    }
    value = ResolveUnknown(value);
    RequireOrdering(*value, "equality", item->offset);
    if (std::ranges::count(query.group_by, target) == 0) query.group_by.push_back(target);
  }
}

void Binder::BindDistinct(ast::Exprs on) {
  Query& query = *scope_->query;
  query.distinct_on = !on.empty();
  for (const ast::Expr* item : on) query.distinct.push_back(FindTarget(*item, "DISTINCT ON"));
  for (size_t i = 0; on.empty() && i < query.width; ++i) query.distinct.push_back(i);
  for (const size_t target : query.distinct) {
    Expr*& value = query.targets[target].value;
    value = ResolveUnknown(value);
    RequireOrdering(*value, "equality");
  }
  const auto is_key = [&](const OrderItem& item) {
    return std::ranges::count(query.distinct, item.target) > 0;
  };
  const auto other = std::ranges::find_if_not(query.order_by, is_key);
  if (other == query.order_by.end()) return;
  if (!query.distinct_on) {
    throw Error(sqlstate::kInvalidColumnReference,
                "for SELECT DISTINCT, ORDER BY expressions must appear in select list")
        .At(StartOf(query.targets[other->target].value));
  }
  for (size_t i = 0; i < on.size(); ++i) {
    if (std::ranges::find(query.order_by, query.distinct[i], &OrderItem::target) < other) continue;
    throw Error(sqlstate::kInvalidColumnReference,
                "SELECT DISTINCT ON expressions must match initial ORDER BY expressions")
        .At(on[i]->offset);
  }
}

Expr* Binder::BindCount(const ast::Expr* syntax, std::string_view construct) {
  if (syntax == nullptr) return nullptr;
  Expr* count = CoerceArgument(BindIn({construct}, *syntax), oid::kInt8, construct);
  if (const Expr* column = FindLocalColumn(count)) {
    throw Error(sqlstate::kInvalidColumnReference, "argument of {} must not contain variables",
                construct)
        .At(column->offset);
  }
  return count;
}

void Binder::LockSource(Source& source, RowLocking locking) {
  DemandOn(source, privilege::kUpdate, Demand::kAnyColumn);
  CheckStack();
  if (source.kind == SourceKind::kJoin) {
    LockSource(*source.left, locking);
    LockSource(*source.right, locking);
  } else if (source.kind == SourceKind::kSubquery) {
    CheckLockable(*source.query, locking.strength);
    for (Source* inner : source.query->from) LockSource(*inner, locking);
  } else if (source.kind == SourceKind::kTable && source.row.table->holds_rows()) {
    const RowLocking before = source.locking.value_or(locking);
    source.locking = {std::max(before.strength, locking.strength),
                      std::max(before.wait, locking.wait)};
    SystemSlot(source, kCtidColumn);
    Lock(*source.row.table, PlanLockMode::kRowShare);
    work_.plan().writes = true;
  } else if (source.kind == SourceKind::kTable &&
             source.row.table->relation_kind == RelationKind::kSequence) {
    throw Error(sqlstate::kWrongObjectType, R"(cannot lock rows in sequence "{}")",
                source.row.table->name);
  }
}

void Binder::BindLocking(const ast::Locking& syntax) {
  Query& query = *scope_->query;
  const RowLocking locking{static_cast<RowLockStrength>(syntax.strength),
                           static_cast<RowLockWait>(syntax.wait)};
  const std::string_view clause = LockingName(locking.strength);
  CheckLockable(query, locking.strength);
  for (const ast::QualifiedName& name : syntax.tables) {
    if (!name.schema.empty()) {
      throw Error(sqlstate::kSyntaxError, "{} must specify unqualified relation names", clause)
          .At(name.offset);
    }
    const auto found = std::ranges::find(scope_->sources, name.name, &Source::name);
    if (found == scope_->sources.end()) {
      throw Error(sqlstate::kUndefinedTable,
                  R"(relation "{}" in {} clause not found in FROM clause)", name.name, clause)
          .At(name.offset);
    }
    if (const std::string_view what = DescribeUnlockable((*found)->kind); !what.empty()) {
      throw Error(sqlstate::kFeatureNotSupported, "{} cannot be applied to {}", clause, what)
          .At(name.offset);
    }
    LockSource(**found, locking);
    query.locking.push_back({locking, *found});
  }
  if (!syntax.tables.empty()) return;
  for (Source* source : scope_->sources) {
    if (source->kind == SourceKind::kJoin) continue;
    LockSource(*source, locking);
    if (DescribeUnlockable(source->kind).empty()) query.locking.push_back({locking, source});
  }
}

}  // namespace throngdb::planning
