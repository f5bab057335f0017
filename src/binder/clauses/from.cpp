// The items of a FROM clause.
#include <algorithm>

#include "binder/clauses/binder.h"
#include "binder/walk.h"
#include "catalog/access.h"
#include "runtime/fibers/fiber.h"
#include "types/core/unsupported.h"

namespace throngdb::planning {
namespace {

void MarkNullable(Source& source) {
  source.nullable = true;
  if (source.kind != SourceKind::kJoin) return;
  MarkNullable(*source.left);
  MarkNullable(*source.right);
}

void CheckNameConflicts(const Namespace& earlier, const Namespace& later) {
  const auto is_bare_table = [](const Source& source) {
    return source.row.table != nullptr && !source.aliased;
  };
  for (const Visible& first : earlier) {
    for (const Visible& second : later) {
      const Source& a = *first.source;
      const Source& b = *second.source;
      if (!first.by_name || !second.by_name || a.name != b.name) continue;
      if (is_bare_table(a) && is_bare_table(b) && a.row.table != b.row.table) continue;
      throw Error(sqlstate::kDuplicateAlias, R"(table name "{}" specified more than once)", a.name);
    }
  }
}

size_t FindJoinColumn(const Source& source, std::string_view name, std::string_view side) {
  const auto count = std::ranges::count(source.columns, name, &SourceColumn::name);
  if (count == 0) {
    throw Error(sqlstate::kUndefinedColumn,
                R"(column "{}" specified in USING clause does not exist in {} table)", name, side);
  }
  if (count > 1) {
    throw Error(sqlstate::kAmbiguousColumn,
                R"(common column name "{}" appears more than once in {} table)", name, side);
  }
  return std::ranges::find(source.columns, name, &SourceColumn::name) - source.columns.begin();
}

}  // namespace

void AddUnmergedColumns(Source& join) {
  const auto add = [&](const Source& side, size_t UsingColumn::* position) {
    for (size_t i = 0; i < side.columns.size(); ++i) {
      if (side.columns[i].name.empty() || std::ranges::count(join.using_columns, i, position) > 0)
        continue;
      join.columns.emplace_back(side.columns[i]).aliased = false;
    }
  };
  add(*join.left, &UsingColumn::left);
  add(*join.right, &UsingColumn::right);
}

void MarkNullableSides(Source& join) {
  if (join.join == JoinKind::kLeft || join.join == JoinKind::kFull) MarkNullable(*join.right);
  if (join.join == JoinKind::kRight || join.join == JoinKind::kFull) MarkNullable(*join.left);
}

void RetryWhileCatalogMoves(FunctionRef<void(HeldLocks&)> attempt) {
  for (HeldLocks locked;; YieldPoint()) {
    try {
      attempt(locked);
      return;
    } catch (const CatalogMoved&) {
      continue;
    }
  }
}

void Binder::Lock(const Table& table, PlanLockMode mode) {
  if (locked_ == nullptr || table.computed != nullptr) return;
  std::vector<PlanLock>& locks = work_.plan().locks;
  const auto held = std::ranges::find(locks, &table, &PlanLock::table);
  if (held == locks.end()) {
    locks.push_back({&table, mode});
  } else {
    held->mode = std::max(held->mode, mode);
  }
  if (std::ranges::find(*locked_, std::pair(table.oid, mode)) != locked_->end()) return;
  work_.host().LockTable(table, mode);
  locked_->emplace_back(table.oid, mode);
  if (work_.host().catalog().version() != work_.catalog().version()) throw CatalogMoved();
}

const Table& Binder::OpenTable(const ast::QualifiedName& name, PlanLockMode mode) {
  CheckDatabase(name);
  const CatalogView& catalog = work_.catalog();
  const Object* relation = nullptr;
  if (name.schema.empty() || catalog.FindSchema(search_path(), name.schema) != nullptr) {
    relation = catalog.FindRelation(search_path(), name.schema, name.name);
  }
  if (relation == nullptr) {
    RefuseUnsupportedRelation(name.schema, name.name);
    throw Error(sqlstate::kUndefinedTable, R"(relation "{}{}{}" does not exist)", name.schema,
                name.schema.empty() ? "" : ".", name.name)
        .At(name.offset);
  }
  const Table* table = relation->As<Table>();
  if (table == nullptr || table->relation_kind == RelationKind::kCompositeType) {
    throw Error(sqlstate::kWrongObjectType, R"("{}" is {})", name.name,
                table == nullptr ? "an index" : "a composite type")
        .At(name.offset);
  }
  Lock(*table, mode);
  Refer(table->oid);
  DemandUsage(*table, name);
  return *table;
}

Source* Binder::NewSource(SourceKind kind, std::string_view name) {
  auto* source = work_.New<Source>();
  source->kind = kind;
  source->name = work_.Copy(name);
  source->level = scope_ != nullptr ? scope_->query->level : 0;
  return source;
}

Slot Binder::AddColumn(Source& source, std::string_view name, SlotType type) {
  const Slot slot = work_.NewSlot(type, {&source, static_cast<int>(source.columns.size())});
  source.columns.push_back({work_.Copy(name), slot});
  return slot;
}

Source* Binder::NewTableSource(const Table& table, Slot first) {
  Source* source = NewSource(SourceKind::kTable, table.name);
  source->row.table = &table;
  source->row.first = first != kNoSlot ? first : static_cast<Slot>(work_.plan().slots.size());
  for (const Column& column : table.columns) {
    const std::string_view name = column.dropped ? std::string_view() : column.name;
    if (first != kNoSlot) {
      source->columns.push_back({name, first++});
    } else if (column.dropped) {
      AddColumn(*source, name, {oid::kInt4});
    } else {
      AddColumn(*source, name, {column.type, column.typmod, column.collation});
    }
  }
  return source;
}

Source* Binder::NewSubquerySource(Query* query, std::string_view name) {
  Source* source = NewSource(SourceKind::kSubquery, name);
  source->query = query;
  for (const Target& target : std::span(query->targets).first(query->width)) {
    AddColumn(*source, target.name,
              {target.value->type, target.value->typmod, target.value->collation});
  }
  return source;
}

void Binder::ApplyAlias(Source& source, const ast::Alias& alias) {
  if (alias.name.empty()) return;
  source.name = work_.Copy(alias.name);
  source.aliased = true;
  source.columns_aliased = !alias.columns.empty();
  size_t renamed = 0;
  for (SourceColumn& column : source.columns) {
    if (renamed == alias.columns.size()) return;
    column.aliased = !column.name.empty();
    if (column.aliased) column.name = work_.Copy(alias.columns[renamed++]);
  }
  if (renamed < alias.columns.size()) {
    throw Error(sqlstate::kInvalidColumnReference,
                R"({} "{}" has {} columns available but {} columns specified)",
                source.kind == SourceKind::kJoin ? "join expression" : "table", alias.name, renamed,
                alias.columns.size());
  }
}

Source* Binder::BindFromTable(const ast::FromTable& syntax) {
  if (Source* cte = FindCte(syntax.name)) return cte;
  if (Source* rows = FindTransitionTable(syntax.name)) return rows;
  const std::string_view name = syntax.alias.name.empty() ? syntax.name.name : syntax.alias.name;
  const bool locks_rows = std::ranges::any_of(scope_->locking, [&](const ast::Locking& locking) {
    return locking.tables.empty() ||
           std::ranges::count(locking.tables, name, &ast::QualifiedName::name) > 0;
  });
  const Table& table =
      OpenTable(syntax.name, locks_rows ? PlanLockMode::kRowShare : PlanLockMode::kAccessShare);
  if (locks_rows && table.is_materialized())
    throw Error(sqlstate::kWrongObjectType, "cannot lock rows in materialized view \"{}\"",
                table.name);
  Source* source = NewRelationSource(table);
  source->only = syntax.name.only;
  return source;
}

Source* Binder::NewRelationSource(const Table& table) {
  Demands({&table, asker_, privilege::kSelect, Demand::kAnyColumn});
  Source* source = table.is_view() ? BindView(table) : NewTableSource(table);
  source->asker = asker_;
  return source;
}

Source* Binder::BindView(const Table& table) {
  const Override asker(asker_, AskerWithin(table));

  if (std::ranges::find(open_views_, table.oid) != open_views_.end()) {
    throw Error(sqlstate::kInvalidObjectDefinition,
                R"(infinite recursion detected in rules for relation "{}")", table.name);
  }
  open_views_.push_back(table.oid);
  Source* view = NewSubquerySource(BindStoredQuery(table.query), table.name);
  open_views_.pop_back();
  view->row.table = &table;
  view->query->is_barrier = table.HasFlag("security_barrier");
  for (size_t i = 0; i < table.columns.size(); ++i) view->columns[i].name = table.columns[i].name;
  return view;
}

void Binder::AddCall(Source& source, Expr* call, std::string_view name,
                     std::span<const Field> defined) {
  for (Expr* arg : call->args) {
    if (const Expr* set = FindOwnPart(arg, [](const Expr& part) { return IsSetCall(part); })) {
      throw Error(sqlstate::kFeatureNotSupported,
                  "set-returning functions must appear at top level of FROM")
          .At(set->offset);
    }
  }
  const Type& type = work_.BaseTypeOf(call->type);
  const bool has_columns = call->details != nullptr && !call->details->columns.empty();
  std::vector<Field> fields = has_columns ? call->details->columns : type.fields;
  const bool needs_definition = type.oid == oid::kRecord && !has_columns;
  if (needs_definition == defined.empty()) {
    std::string_view problem = R"(only allowed for functions returning "record")";
    if (needs_definition) {
      problem = R"(required for functions returning "record")";
    } else if (type.is_row()) {
      problem = has_columns ? "redundant for a function with OUT parameters"
                            : "redundant for a function returning a named composite type";
    }
    throw Error(sqlstate::kSyntaxError, "a column definition list is {}", problem).At(call->offset);
  }
  fields.insert(fields.end(), defined.begin(), defined.end());
  if (needs_definition && call->kind == ExprKind::kCall) {
    auto* site = work_.New<CallSite>(*call->site);
    site->result_columns = *work_.New<std::vector<Field>>(fields);
    call->site = site;
  }
  CallSource& added = source.calls.emplace_back(CallSource{.call = call});
  source.columns_defined.push_back(needs_definition);
  added.expand = type.is_row() && !(has_columns && IsSetCall(*call));
  if (!type.is_row() && !has_columns) {
    added.columns.push_back(AddColumn(source, name, {call->type, call->typmod, call->collation}));
  }
  for (const Field& field : fields) {
    added.columns.push_back(
        field.type == oid::kNone
            ? AddColumn(source, "", {oid::kInt4})
            : AddColumn(source, field.name, {field.type, field.typmod, types_.CollationOf(field)}));
  }
}

Source* Binder::BindFromFunction(const ast::FromFunction& syntax) {
  const Override lateral(scope_->in_lateral, true);
  const Override own_sets(scope_->query->returns_sets, false);
  const Override in_from(scope_->clause, clause::kFromFunction);
  const auto name_of = [](const ast::FromFunction::Call& call) {
    const std::string_view name = SuggestName(*call.expr);
    return name.empty() ? "?column?" : name;
  };
  Source* source = NewSource(SourceKind::kFunction, name_of(syntax.calls[0]));
  for (const ast::FromFunction::Call& call : syntax.calls) {
    const auto* function = call.expr->If<ast::FunctionCall>();
    if (function != nullptr && function->name.name == "unnest" && function->name.schema.empty() &&
        function->arguments.size() > 1) {
      if (!call.columns.empty()) {
        throw Error(sqlstate::kSyntaxError,
                    "UNNEST() with multiple arguments cannot have a column definition list")
            .At(function->offset);
      }
      for (size_t i = 0; i < function->arguments.size(); ++i) {
        ast::FunctionCall single = *function;
        single.arguments = function->arguments.subspan(i, 1);
        AddCall(*source, Bind(single), "unnest", {});
      }
      continue;
    }
    const bool takes_alias = syntax.calls.size() == 1 && !syntax.alias.name.empty();
    Expr* bound = ResolveUnknown(Bind(*call.expr));
    std::vector<Field> defined;
    for (const ast::TypedColumn& column : call.columns) {
      if (!stored_ && std::ranges::count(defined, column.name, &Field::name) > 0) {
        throw Error(sqlstate::kDuplicateColumn, R"(column name "{}" specified more than once)",
                    column.name);
      }
      const SlotType resolved = ResolveType(column.type);
      defined.push_back({std::string(column.name), resolved.type, resolved.typmod,
                         column.collation.name.empty()
                             ? oid::kNone
                             : CollationForType(resolved.type, column.collation)});
    }
    AddCall(*source, bound, takes_alias ? syntax.alias.name : name_of(call), defined);
  }
  if (syntax.with_ordinality) source->ordinality = AddColumn(*source, "ordinality", {oid::kInt8});
  source->lateral = syntax.lateral;
  for (const CallSource& call : source->calls) {
    source->lateral = source->lateral || FindLocalColumn(call.call) != nullptr;
  }
  return source;
}

void Binder::MergeJoinColumns(Source& join, std::span<const std::string_view> names) {
  std::vector<Expr*> equalities;
  for (const std::string_view name : names) {
    if (std::ranges::count(names, name) > 1) {
      throw Error(sqlstate::kDuplicateColumn,
                  R"(column name "{}" appears more than once in USING clause)", name);
    }
    const UsingColumn column{name, FindJoinColumn(*join.left, name, "left"),
                             FindJoinColumn(*join.right, name, "right")};
    join.using_columns.push_back(column);
    Expr* pair[] = {ReadColumn(*join.left, column.left, -1),
                    ReadColumn(*join.right, column.right, -1)};
    const Expr* const uncast[] = {pair[0], pair[1]};
    Expr* sides[] = {pair[0], pair[1]};
    const SlotType common = Unify(pair, "JOIN/USING");
    equalities.push_back(MakeOperator("=", sides[0], sides[1]));
    const bool prefers_right =
        join.join == JoinKind::kInner && pair[0] != uncast[0] && pair[1] == uncast[1];
    Expr* merged = pair[join.join == JoinKind::kRight || prefers_right ? 1 : 0];
    if (join.join == JoinKind::kFull) {
      merged = work_.NewExpr(ExprKind::kCoalesce, common.type, {pair[0], pair[1]});
      merged->typmod = common.typmod;
      merged->collation = common.collation;
      merged->name = name;
    }
    join.columns.push_back({name, kNoSlot, merged});
  }
  join.on = work_.And(equalities);
  AddUnmergedColumns(join);
}

Source* Binder::BindJoin(const ast::FromJoin& syntax, Namespace& names) {
  Source* join = NewSource(SourceKind::kJoin, "unnamed_join");
  join->join = static_cast<JoinKind>(syntax.type);
  Namespace inside;
  join->left = BindFromItem(*syntax.left, inside);
  const size_t outside = scope_->names.size();
  for (Visible item : inside) {
    item.lateral_only = true;
    item.lateral_allowed = join->join == JoinKind::kInner || join->join == JoinKind::kLeft;
    scope_->names.push_back(item);
  }
  Namespace right;
  join->right = BindFromItem(*syntax.right, right);
  scope_->names.resize(outside);
  CheckNameConflicts(inside, right);
  inside.insert(inside.end(), right.begin(), right.end());

  std::vector<std::string_view> merged_names;
  for (const std::string_view name : syntax.using_columns) merged_names.push_back(work_.Copy(name));
  for (const SourceColumn& column : join->left->columns) {
    if (syntax.natural && !column.name.empty() &&
        std::ranges::count(join->right->columns, column.name, &SourceColumn::name) > 0 &&
        std::ranges::count(merged_names, column.name) == 0) {
      merged_names.push_back(column.name);
    }
  }
  MergeJoinColumns(*join, merged_names);
  if (syntax.on != nullptr) {
    const Override only_sides(scope_->names, inside);
    join->on = BindCondition(clause::kJoin, syntax.on, "JOIN/ON");
  }
  MarkNullableSides(*join);

  join->using_alias = work_.Copy(syntax.using_alias);
  if (!syntax.alias.name.empty()) return join;
  for (Visible& item : inside) item.by_column = false;
  if (!syntax.using_alias.empty()) {
    Source* merged = work_.New<Source>(*join);
    merged->name = join->using_alias;
    merged->columns.resize(join->using_columns.size());
    const Namespace alias{{.source = merged, .by_column = false}};
    CheckNameConflicts(inside, alias);
    inside.push_back(alias[0]);
  }
  std::ranges::copy_if(inside, std::back_inserter(names), &Visible::by_name);
  return join;
}

Source* Binder::BindFromItem(const ast::FromItem& item, Namespace& names) {
  CheckStack();
  Source* source = nullptr;
  switch (item.kind) {
    case ast::FromKind::kTable:
      source = BindFromTable(item.As<ast::FromTable>());
      break;
    case ast::FromKind::kSubquery: {
      const auto& subquery = item.As<ast::FromSubquery>();
      const Override lateral(scope_->in_lateral, subquery.lateral);
      source = NewSubquerySource(BindSelect(*subquery.query), item.alias.name);
      source->lateral = subquery.lateral;
      break;
    }
    case ast::FromKind::kFunction:
      source = BindFromFunction(item.As<ast::FromFunction>());
      break;
    case ast::FromKind::kJoin:
      source = BindJoin(item.As<ast::FromJoin>(), names);
      break;
    case ast::FromKind::kJsonTable:
      throw Unsupported("JSON_TABLE").At(item.offset);
  }
  ApplyAlias(*source, item.alias);
  scope_->sources.push_back(source);
  names.push_back(
      {.source = source, .by_name = source->kind != SourceKind::kJoin || source->aliased});
  return source;
}

void Binder::AddNames(const Namespace& names) {
  CheckNameConflicts(scope_->names, names);
  scope_->names.insert(scope_->names.end(), names.begin(), names.end());
}

void Binder::BindFrom(ast::FromItems items) {
  for (const ast::FromItem* item : items) {
    Namespace names;
    scope_->query->from.push_back(BindFromItem(*item, names));
    for (Visible& name : names) name.lateral_only = true;
    AddNames(names);
  }
  for (Visible& name : scope_->names) name.lateral_only = false;
}

}  // namespace throngdb::planning
