#include "binder/clauses/from_binder.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <vector>

#include "base/override.h"
#include "binder/names/output_names.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::binder {
namespace {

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

Source* FromBinder::FindTransitionTable(const ast::QualifiedName& name) {
  const auto table =
      std::ranges::find(options_.transition_tables, name.name, &TransitionTable::name);
  if (origin_.is_stored() || !name.schema.empty() || table == options_.transition_tables.end())
    return nullptr;
  Source* source = sources_.NewSource(SourceKind::kFunction, name.name);
  sources_.AddCall(*source, work_.Call(*table->rows, table->row_type, {}), name.name, {});
  return source;
}

Source* FromBinder::BindFromTable(const ast::FromTable& syntax) {
  if (Source* cte = with_.FindCte(syntax.name)) return cte;
  if (Source* rows = FindTransitionTable(syntax.name)) return rows;
  const std::string_view name = syntax.alias.name.empty() ? syntax.name.name : syntax.alias.name;
  const bool locks_rows =
      std::ranges::any_of(scopes_.current().locking, [&](const ast::Locking& locking) {
        return locking.tables.empty() ||
               std::ranges::count(locking.tables, name, &ast::QualifiedName::name) > 0;
      });
  const Table& table = objects_.OpenTable(
      syntax.name, locks_rows ? PlanLockMode::kRowShare : PlanLockMode::kAccessShare);
  if (locks_rows && table.is_materialized())
    throw Error(sqlstate::kWrongObjectType, "cannot lock rows in materialized view \"{}\"",
                table.name);
  Source* source = relations_.NewRelationSource(table);
  source->only = syntax.name.only;
  return source;
}

Source* FromBinder::BindFromFunction(const ast::FromFunction& syntax) {
  const Override lateral(scopes_.current().in_lateral, true);
  const Override own_sets(scopes_.current().query->returns_sets, false);
  const Override in_from(scopes_.current().clause, clause::kFromFunction);
  const auto name_of = [](const ast::FromFunction::Call& call) {
    const std::string_view name = SuggestName(*call.expr);
    return name.empty() ? "?column?" : name;
  };
  Source* source = sources_.NewSource(SourceKind::kFunction, name_of(syntax.calls[0]));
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
        sources_.AddCall(*source, expressions_.Bind(single), "unnest", {});
      }
      continue;
    }
    const bool takes_alias = syntax.calls.size() == 1 && !syntax.alias.name.empty();
    Expr* bound = coercer_.ResolveUnknown(expressions_.Bind(*call.expr));
    std::vector<Field> defined;
    for (const ast::TypedColumn& column : call.columns) {
      if (!origin_.is_stored() && std::ranges::count(defined, column.name, &Field::name) > 0) {
        throw Error(sqlstate::kDuplicateColumn, R"(column name "{}" specified more than once)",
                    column.name);
      }
      const SlotType resolved = objects_.ResolveType(column.type);
      defined.push_back({std::string(column.name), resolved.type, resolved.typmod,
                         column.collation.name.empty()
                             ? oid::kNone
                             : objects_.CollationForType(resolved.type, column.collation)});
    }
    sources_.AddCall(*source, bound, takes_alias ? syntax.alias.name : name_of(call), defined);
  }
  if (syntax.with_ordinality)
    source->ordinality = sources_.AddColumn(*source, "ordinality", {oid::kInt8});
  source->lateral = syntax.lateral;
  for (const CallSource& call : source->calls) {
    source->lateral = source->lateral || scopes_.FindLocalColumn(call.call) != nullptr;
  }
  return source;
}

void FromBinder::MergeJoinColumns(Source& join, std::span<const std::string_view> names) {
  std::vector<Expr*> equalities;
  for (const std::string_view name : names) {
    if (std::ranges::count(names, name) > 1) {
      throw Error(sqlstate::kDuplicateColumn,
                  R"(column name "{}" appears more than once in USING clause)", name);
    }
    const UsingColumn column{name, FindJoinColumn(*join.left, name, "left"),
                             FindJoinColumn(*join.right, name, "right")};
    join.using_columns.push_back(column);
    Expr* pair[] = {columns_.ReadColumn(*join.left, column.left, -1),
                    columns_.ReadColumn(*join.right, column.right, -1)};
    const Expr* const uncast[] = {pair[0], pair[1]};
    Expr* sides[] = {pair[0], pair[1]};
    const SlotType common = coercer_.Unify(pair, "JOIN/USING");
    equalities.push_back(calls_.MakeOperator("=", sides[0], sides[1]));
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

Source* FromBinder::BindJoin(const ast::FromJoin& syntax, Namespace& names) {
  Source* join = sources_.NewSource(SourceKind::kJoin, "unnamed_join");
  join->join = static_cast<JoinKind>(syntax.type);
  Namespace inside;
  join->left = BindFromItem(*syntax.left, inside);
  const size_t outside = scopes_.current().names.size();
  for (Visible item : inside) {
    item.lateral_only = true;
    item.lateral_allowed = join->join == JoinKind::kInner || join->join == JoinKind::kLeft;
    scopes_.current().names.push_back(item);
  }
  Namespace right;
  join->right = BindFromItem(*syntax.right, right);
  scopes_.current().names.resize(outside);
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
    const Override only_sides(scopes_.current().names, inside);
    join->on = operands_.BindCondition(clause::kJoin, syntax.on, "JOIN/ON");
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

Source* FromBinder::BindFromItem(const ast::FromItem& item, Namespace& names) {
  CheckStack();
  Source* source = nullptr;
  switch (item.kind) {
    case ast::FromKind::kTable:
      source = BindFromTable(item.As<ast::FromTable>());
      break;
    case ast::FromKind::kSubquery: {
      const auto& subquery = item.As<ast::FromSubquery>();
      const Override lateral(scopes_.current().in_lateral, subquery.lateral);
      source = sources_.NewSubquerySource(queries_.BindSelect(*subquery.query), "unnamed_subquery");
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
      source = json_tables_.BindTable(item.As<ast::FromJsonTable>());
      break;
  }
  sources_.ApplyAlias(*source, item.alias);
  scopes_.current().sources.push_back(source);
  const bool needs_alias = item.Is<ast::FromJoin>() || item.Is<ast::FromSubquery>();
  names.push_back({.source = source, .by_name = !needs_alias || source->aliased});
  return source;
}

void FromBinder::BindFrom(ast::FromItems items) {
  for (const ast::FromItem* item : items) {
    Namespace names;
    scopes_.current().query->from.push_back(BindFromItem(*item, names));
    for (Visible& name : names) name.lateral_only = true;
    scopes_.AddNames(names);
  }
  for (Visible& name : scopes_.current().names) name.lateral_only = false;
}

}  // namespace throngdb::binder
