#include "commands/ddl/renaming.h"

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "commands/ddl/columns.h"
#include "commands/ddl/lookup.h"
#include "commands/ddl/names.h"
#include "commands/ddl/types.h"
#include "runtime/fiber.h"

namespace throngdb::ddl {
namespace {

// Locks and returns the objects whose SQL could mention one of `roots`. A view that selects a field
// of a column depends only on the column, so the search goes on through tables and types.
std::set<Oid> Readers(ExecutionContext& session, std::vector<Oid> roots) {
  std::set<Oid> found(roots.begin(), roots.end());
  for (std::vector<Oid> pending = std::move(roots); !pending.empty();) {
    const Oid oid = pending.back();
    pending.pop_back();
    for (const Object* dependent : session.catalog().Dependents(oid)) {
      if (!found.insert(dependent->oid).second) continue;
      pending.push_back(dependent->oid);
      const auto* constraint = dependent->As<Constraint>();
      if (constraint == nullptr || !constraint->check.empty()) {
        session.catalog_session().LockObject(dependent->oid, TableLockMode::kAccessShare);
      }
    }
  }
  return found;
}

// The object's SQL texts, in a fixed order.
std::vector<StoredSql*> SqlOf(Object& object) {
  std::vector<StoredSql*> all;
  if (object.kind == ObjectKind::kTable) {
    auto& table = static_cast<Table&>(object);
    all.push_back(&table.query);
    for (Column& column : table.columns) all.push_back(&column.default_value);
    for (KeyColumn& key : table.partition_key) all.push_back(&key.expression);
  } else if (object.kind == ObjectKind::kIndex) {
    auto& index = static_cast<Index&>(object);
    all.push_back(&index.predicate);
    for (KeyColumn& key : index.keys) all.push_back(&key.expression);
  } else if (object.kind == ObjectKind::kConstraint) {
    all.push_back(&static_cast<Constraint&>(object).check);
  } else if (object.kind == ObjectKind::kTrigger) {
    all.push_back(&static_cast<Trigger&>(object).condition);
  } else if (object.kind == ObjectKind::kRoutine) {
    auto& routine = static_cast<Routine&>(object);
    all.push_back(&routine.standard_body);
    for (RoutineParameter& parameter : routine.parameters) all.push_back(&parameter.default_value);
  } else if (object.kind == ObjectKind::kType) {
    all.push_back(&static_cast<UserType&>(object).default_value);
  }
  return all;
}

// The new text of `sql`, which is number `place` among those of `object`.
std::string Reworded(ExecutionContext& session, const CatalogView& renamed, const Object& object,
                     size_t place, const StoredSql& sql) {
  const CatalogView& catalog = session.catalog();
  ExpressionScope scope;
  if (const auto* table = object.As<Table>()) {
    if (place == 0) return RenameInView(session, renamed, *table);
    scope = place <= table->columns.size() ? DefaultScope(*table, table->columns[place - 1])
                                           : ExpressionScope{ExpressionUse::kIndexKey, table};
  } else if (const auto* trigger = object.As<Trigger>()) {
    scope = {ExpressionUse::kTriggerCondition, &catalog.Get<Table>(trigger->table)};
  } else if (const auto* routine = object.As<Routine>()) {
    if (place == 0) return RenameInStandardBody(session, renamed, *routine);
    scope = throngdb::DefaultScope(routine->parameters[place - 1]);
  } else if (const auto* index = object.As<Index>()) {
    scope = {place == 0 ? ExpressionUse::kIndexPredicate : ExpressionUse::kIndexKey,
             &catalog.Get<Table>(index->table)};
  } else if (const auto* check = object.As<Constraint>()) {
    scope = check->table != 0
                ? ExpressionScope{ExpressionUse::kCheck, &catalog.Get<Table>(check->table)}
                : DomainScope(catalog.Get<UserType>(check->domain), ExpressionUse::kCheck);
  } else {
    scope = DomainScope(*object.As<UserType>(), ExpressionUse::kDefault);
  }
  return RenameInExpression(session, renamed, sql, scope);
}

// The texts that change, by their places.
std::map<size_t, std::string> Reworded(ExecutionContext& session, const CatalogView& renamed,
                                       const Object& object) {
  YieldPoint();
  std::map<size_t, std::string> texts;
  const std::shared_ptr<Object> copy = object.Copy();
  const std::vector<StoredSql*> all = SqlOf(*copy);
  for (size_t place = 0; place < all.size(); ++place) {
    if (all[place]->empty()) continue;
    std::string text = Reworded(session, renamed, object, place, *all[place]);
    if (text != all[place]->text) texts[place] = std::move(text);
  }
  return texts;
}

// Takes the names from `source`, and nothing that another transaction may have changed since.
void CopyNames(const Object& source, Object& target) {
  target.name = source.name;
  target.schema = source.schema;
  if (const auto* table = source.As<Table>()) {
    for (size_t i = 0; i < table->columns.size(); ++i) {
      static_cast<Table&>(target).columns[i].name = table->columns[i].name;
    }
  } else if (const auto* type = source.As<UserType>()) {
    static_cast<UserType&>(target).labels = type->labels;
  }
}

}  // namespace

void RequireReadersIntact(ExecutionContext& session, const Table& relation) {
  for (const Oid oid : Readers(session, {relation.oid, relation.row_type})) {
    const CatalogView catalog = session.catalog();
    const Object* reader = catalog.FindObject(oid);
    if (reader == nullptr) continue;
    try {
      Reworded(session, catalog, *reader);
    } catch (const Error& error) {
      if (!error.diagnostic().sqlstate.starts_with("42") &&
          !error.Is(sqlstate::kInvalidTextRepresentation))
        throw;
      throw Error(sqlstate::kFeatureNotSupported,
                  "cannot change the columns of {} because {} relies on them as they are",
                  Describe(session, {relation.oid}), Describe(session, {oid}))
          .Detail(fmt::format("It would fail with: {}.", error.what()))
          .Hint("Drop it first, and define it again afterwards.");
    }
  }
}

Object& Renaming::EditObject(Oid oid) {
  std::shared_ptr<Object>& copy = edited_[oid];
  if (copy == nullptr) copy = session_.catalog().FindObject(oid)->Copy();
  return *copy;
}

void Renaming::Apply() {
  CatalogSession& catalog = session_.catalog_session();
  std::vector<Oid> roots;
  std::vector<ObjectPtr> objects;
  for (const auto& [oid, object] : edited_) {
    roots.push_back(oid);
    objects.push_back(object);
  }
  const std::set<Oid> readers = Readers(session_, std::move(roots));

  // The old texts resolve only under the old names, so all are reworded before any name changes.
  const CatalogView renamed = catalog.Preview(objects);
  std::map<Oid, std::map<size_t, std::string>> texts;
  for (const Oid oid : readers) {
    const Object* reader = catalog.view().FindObject(oid);
    if (reader != nullptr) texts[oid] = Reworded(session_, renamed, *reader);
  }

  for (const ObjectPtr& source : objects) {
    catalog.Alter<Object>(source->oid, [&](Object& object) { CopyNames(*source, object); });
  }
  for (const auto& entry : texts) {
    if (entry.second.empty()) continue;
    catalog.Alter<Object>(entry.first, [&](Object& object) {
      for (const auto& [place, text] : entry.second) SqlOf(object)[place]->text = text;
    });
  }
}

}  // namespace throngdb::ddl
