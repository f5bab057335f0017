// ALTER COLUMN TYPE.
#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <utility>
#include <vector>

#include "commands/indexes/index_build.h"
#include "commands/indexes/indexes.h"
#include "commands/objects/lookup.h"
#include "commands/partitions/partition_bounds.h"
#include "commands/tables/alter_column.h"
#include "commands/tables/columns.h"
#include "commands/tables/constraints.h"
#include "commands/tables/generated_columns.h"
#include "commands/tables/sequences.h"
#include "commands/tables/table_data.h"
#include "commands/types/type_uses.h"
#include "commands/types/types.h"
#include "deparse/deparse.h"
#include "parser/parser.h"
#include "types/resolution/resolution.h"
#include "types/strings/quoting.h"

namespace throngdb::ddl {
namespace {

std::optional<Coercion> FindAssignment(CommandContext& session, Oid from, Oid to) {
  return FindCoercion(*session.context().registry, session.catalog(), from, to,
                      CastContext::kAssignment);
}

// Whether every stored value is already a valid value of the new type.
bool KeepsValues(const Column& from, const Column& to) {
  if (from.type == to.type && from.typmod == to.typmod) return true;
  const auto is_text = [](Oid type) { return type == oid::kText || type == oid::kVarchar; };
  if (from.type != to.type && !(is_text(from.type) && is_text(to.type))) return false;
  if (to.typmod < 0) return true;
  if (from.type != to.type || from.typmod < 0 || to.typmod < from.typmod) return false;
  // A numeric's scale is in the low half of its modifier.
  return to.type == oid::kVarchar ||
         (to.type == oid::kNumeric && (from.typmod & 0xFFFF) == (to.typmod & 0xFFFF));
}

BoundExpression Rebind(CommandContext& session, std::string_view text,
                       const ExpressionScope& scope) {
  Arena arena;
  try {
    return BindExpression(session, ParseExpression(text, arena), scope);
  } catch (Error& error) {
    throw std::move(error).At(-1);  // The client did not send this text.
  }
}

class TypeChange {
 public:
  TypeChange(CommandContext& session, const Table& original)
      : session_(session),
        original_(original),
        old_(session.catalog().Get<Table>(original.oid)),
        columns_(old_.columns) {}

  void Add(const ast::AlterAction& action);
  // Adds the constraints that the new values may break.
  void Apply(std::set<Oid>& in_doubt);

 private:
  void CheckCastable(const ast::AlterAction& action, Oid from, const Column& to) const;
  void CollectDependents(int position);
  void RebindDefault(const Table& table, int position, Column& column) const;
  void PrintDependents();
  void RebindIndex(Index& index) const;

  CommandContext& session_;
  const Table& original_;  // Before the statement dropped any column.
  const Table& old_;
  std::vector<Column> columns_;
  std::vector<int> changed_;
  std::vector<Recomputed> recomputed_;
  std::set<Oid> indexes_;
  std::set<Oid> constraints_;
  // Other types call for other operators, so these are bound anew from their text: a constraint's
  // check, or an index's keys and then its predicate.
  std::map<Oid, std::vector<std::string>> texts_;
  std::set<std::pair<Oid, size_t>> collated_keys_;  // Those that name their collation.
};

void TypeChange::Add(const ast::AlterAction& action) {
  const int position = ColumnOf(old_, action.name);
  if (std::ranges::count(changed_, position) > 0) {
    throw Error(sqlstate::kFeatureNotSupported, "cannot alter type of column \"{}\" twice",
                action.name);
  }
  RequireNotInPartitionKey(old_, position, "alter");
  changed_.push_back(position);
  const Column& from = old_.columns[position];
  const Column to = MakeColumn(session_, from.name, action.column->type, action.column->collation);
  LockRowType(session_, old_);
  RequireNotInItself(session_, old_, to.type);
  Column& column = columns_[position];
  column.type = to.type;
  column.typmod = to.typmod;
  column.collation = to.collation;
  if (!column.is_virtual) column.width = to.width;  // Otherwise the rows stay as they are.
  column.dimensions = to.dimensions;
  column.storage = 0;
  CheckVirtualType(session_.catalog(), column);

  if (old_.holds_rows()) {
    if (from.generated && action.expr != nullptr) {
      throw Error(sqlstate::kInvalidColumnDefinition,
                  "cannot specify USING when altering type of generated column");
    }
    Arena arena;
    const ast::Expr& value =
        action.expr != nullptr ? *action.expr : ParseExpression(QuoteIdentifier(from.name), arena);
    ExpressionScope scope{ExpressionUse::kAlterUsing, &original_};
    const BoundExpression bound = BindExpression(session_, value, scope);
    if (!value.Is<ast::Constant>()) CheckCastable(action, bound.type, to);
    if (!from.is_virtual && (bound.plain_column != position || !KeepsValues(from, to))) {
      scope = {ExpressionUse::kAlterUsing, &original_, to.type, to.typmod, from.name};
      recomputed_.push_back({position, PlanExpression(session_, value, scope)});
    }
  }
  CollectDependents(position);
}

void TypeChange::CheckCastable(const ast::AlterAction& action, Oid from, const Column& to) const {
  if (FindAssignment(session_, from, to.type).has_value()) return;
  const std::string type = TypeName(session_, to.type);
  if (action.expr != nullptr) {
    throw Error(sqlstate::kDatatypeMismatch,
                "result of USING clause for column \"{}\" cannot be cast automatically to type {}",
                to.name, type)
        .Hint("You might need to add an explicit cast.");
  }
  throw Error(sqlstate::kDatatypeMismatch, "column \"{}\" cannot be cast automatically to type {}",
              to.name, type)
      .Hint(fmt::format("You might need to specify \"USING {}::{}\".", QuoteIdentifier(to.name),
                        TypeName(session_, to.type, to.typmod)));
}

void TypeChange::CollectDependents(int position) {
  const ObjectRef column = ColumnRef(old_.oid, position);
  for (const Object* dependent : session_.catalog().Dependents(old_.oid)) {
    for (const Dependency& dependency : dependent->Dependencies()) {
      if (dependency.on != column) continue;
      if (const auto* constraint = dependent->As<Constraint>()) {
        constraints_.insert(constraint->oid);
        if (constraint->type != ConstraintKind::kForeignKey && constraint->index != 0) {
          indexes_.insert(constraint->index);
        }
      } else if (dependent->kind == ObjectKind::kIndex) {
        indexes_.insert(dependent->oid);
      } else if (dependent->kind == ObjectKind::kTrigger) {
        throw Error(sqlstate::kFeatureNotSupported,
                    "cannot alter type of a column used in a trigger definition")
            .Detail(fmt::format("{} depends on column \"{}\"", Describe(session_, {dependent->oid}),
                                old_.columns[position].name));
      } else if (dependent->oid == old_.oid) {
        throw Error(sqlstate::kFeatureNotSupported,
                    "cannot alter type of a column used by a generated column")
            .Detail(fmt::format(R"(Column "{}" is used by generated column "{}".)",
                                old_.columns[position].name,
                                old_.columns[dependency.attnum - 1].name));
      } else if (!IsOfType(*dependent, ast::ObjectType::kSequence)) {
        throw Error(sqlstate::kFeatureNotSupported,
                    "cannot alter type of a column used by a view or rule")
            .Detail(fmt::format("rule _RETURN on {} depends on column \"{}\"",
                                Describe(session_, {dependent->oid}), old_.columns[position].name));
      }
    }
  }
}

void TypeChange::RebindDefault(const Table& table, int position, Column& column) const {
  if (column.default_value.empty()) return;
  ExpressionScope untyped = DefaultScope(table, column);
  untyped.type = 0;
  if (!FindAssignment(session_, RefitExpression(session_, column.default_value, untyped).type,
                      column.type)) {
    throw Error(sqlstate::kDatatypeMismatch,
                "{} for column \"{}\" cannot be cast automatically to type {}",
                column.generated ? "generation expression" : "default", old_.columns[position].name,
                TypeName(session_, column.type));
  }
  column.default_value =
      RefitExpression(session_, column.default_value, DefaultScope(table, column)).sql;
}

void TypeChange::PrintDependents() {
  const CatalogView& catalog = session_.catalog();
  const auto print = [&](Oid owner, const StoredSql& sql, const ExpressionScope& scope) {
    texts_[owner].push_back(sql.empty() ? "" : DeparseForRebinding(session_, sql, scope));
  };
  for (const Oid oid : indexes_) {
    const auto& index = catalog.Get<Index>(oid);
    const auto* table = &catalog.Get<Table>(index.table);
    for (size_t i = 0; i < index.keys.size(); ++i) {
      print(oid, index.keys[i].expression, {ExpressionUse::kIndexKey, table});
      if (NamesCollation(session_, *table, index.keys[i])) collated_keys_.emplace(oid, i);
    }
    print(oid, index.predicate, {ExpressionUse::kIndexPredicate, table});
  }
  for (const Oid oid : constraints_) {
    const auto& constraint = catalog.Get<Constraint>(oid);
    print(oid, constraint.check, CheckScope(catalog, constraint));
  }
}

// It may be of another table, and read the column as a field of a composite.
void TypeChange::RebindIndex(Index& index) const {
  const auto& table = session_.catalog().Get<Table>(index.table);
  const std::vector<std::string>& texts = texts_.at(index.oid);
  for (size_t i = 0; i < index.keys.size(); ++i) {
    KeyColumn& key = index.keys[i];
    const auto follow = [&](Oid collation) {
      if (collation == 0 || !collated_keys_.contains({index.oid, i})) key.collation = collation;
    };
    if (key.column < 0) {
      BoundExpression bound = Rebind(session_, texts[i], {ExpressionUse::kIndexKey, &table});
      key.expression = std::move(bound.sql);
      key.type = bound.type;
      key.typmod = bound.typmod;
      follow(bound.collation);
      continue;
    }
    if (table.oid != old_.oid) continue;
    const Column& column = table.columns[key.column];
    follow(column.collation);
    key.type = column.type;
    key.typmod = column.typmod;
    key.operator_class = OperatorClassName(session_, index, key.type, key.operator_class);
  }
  if (!index.predicate.empty()) {
    index.predicate = Rebind(session_, texts.back(), {ExpressionUse::kIndexPredicate, &table}).sql;
  }
  CheckKeys(session_, index);
}

void TypeChange::Apply(std::set<Oid>& in_doubt) {
  CatalogSession& catalog = session_.catalog_session();
  RequireRowTypeUnused(session_, old_);
  PrintDependents();
  catalog.Alter<Table>(old_.oid, [&](Table& edited) {
    edited.columns = columns_;
    for (const int position : changed_) {
      Column& column = edited.columns[position];
      RebindDefault(edited, position, column);
      if (column.identity_sequence != 0) {
        ChangeSequence(session_, column.identity_sequence, {}, column.type);
      }
    }
  });

  const bool rewrites = !recomputed_.empty();
  for (const Oid oid : indexes_) {
    const auto& before = catalog.view().Get<Index>(oid);
    const Index& after = catalog.Alter<Index>(oid, [&](Index& index) { RebindIndex(index); });
    const bool same_keys =
        !after.has_expressions() && after.predicate.empty() &&
        std::ranges::equal(before.keys, after.keys, [](const KeyColumn& was, const KeyColumn& now) {
          return was.order == now.order;
        });
    if ((!rewrites || after.table != old_.oid) && !same_keys) RebuildIndex(session_, oid);
  }
  for (const Oid oid : constraints_) {
    catalog.LockObject(oid, TableLockMode::kAccessExclusive);
    catalog.Alter<Constraint>(oid, [&](Constraint& constraint) {
      if (constraint.type == ConstraintKind::kForeignKey && constraint.parent == 0)
        CheckForeignKeyTypes(session_, constraint);
      if (constraint.type != ConstraintKind::kCheck) return;
      constraint.check =
          Rebind(session_, texts_.at(oid)[0], CheckScope(catalog.view(), constraint)).sql;
    });
  }
  const auto changes_meaning = [&](int position) {
    return columns_[position].is_virtual ||
           columns_[position].collation != old_.columns[position].collation;
  };
  if (rewrites || std::ranges::any_of(changed_, changes_meaning))
    in_doubt.insert(constraints_.begin(), constraints_.end());
  if (rewrites) RewriteTable(session_, original_, std::move(recomputed_));
  std::erase_if(changed_, [&](int position) {
    return !columns_[position].not_null || !(rewrites || columns_[position].is_virtual);
  });
  VerifyNotNull(session_, catalog.view().Get<Table>(old_.oid), changed_);
}

}  // namespace

void ChangeColumnTypes(CommandContext& session, std::span<const Table* const> family,
                       std::span<const ast::AlterAction* const> actions) {
  if (actions.empty()) return;
  std::set<Oid> in_doubt;
  for (const Table* table : family | std::views::reverse) {
    TypeChange change(session, *table);
    for (const ast::AlterAction* action : actions) change.Add(*action);
    change.Apply(in_doubt);
  }
  // Only now does each partition agree with its parent again, so that a query may read them.
  for (const Oid oid : in_doubt) {
    const auto& constraint = session.catalog().Get<Constraint>(oid);
    if (constraint.validated &&
        (constraint.parent == 0 || constraint.type == ConstraintKind::kCheck))
      VerifyConstraint(session, constraint);
  }
}

}  // namespace throngdb::ddl
