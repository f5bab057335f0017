#include "session/statements/set_constraints.h"

#include <vector>

#include "catalog/catalog_version.h"
#include "executor/constraints/deferred_checks.h"

namespace throngdb::inline session_layer {
namespace {

struct NamedConstraint {
  Oid oid;  // Of a constraint or a constraint trigger.
  bool deferrable;
};

// Those of the first schema that has any, with their copies in partitions.
std::vector<NamedConstraint> ConstraintsNamed(const CatalogView& catalog, const SearchPath& path,
                                              const ast::QualifiedName& name) {
  std::vector<Oid> schemas = path.schemas;
  if (!name.schema.empty()) schemas = {catalog.GetSchema(path, name.schema).oid};
  std::vector<NamedConstraint> found;
  const auto add = [&](const Object& object) {
    if (const auto* constraint = object.As<Constraint>())
      found.push_back({object.oid, constraint->deferrable});
    if (const auto* trigger = object.As<Trigger>();
        trigger != nullptr && trigger->constraint_oid != 0)
      found.push_back({object.oid, trigger->deferrable});
  };
  for (const Oid schema : schemas) {
    for (const ObjectKind kind : {ObjectKind::kConstraint, ObjectKind::kTrigger}) {
      for (const Object* object :
           catalog.contents().FindAllByName(catalog.database(), kind, schema, name.name))
        add(*object);
    }
    for (size_t i = 0; i < found.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows.
      for (const Object* copy : catalog.Dependents(found[i].oid)) add(*copy);
    }
    if (!found.empty()) return found;
  }
  throw Error(sqlstate::kUndefinedObject, "constraint \"{}\" does not exist", name.name);
}

}  // namespace

void RunSetConstraints(StatementContext& session, const ast::SetConstraints& statement) {
  std::vector<Oid> deferrable;
  for (const ast::QualifiedName& name : statement.constraints) {
    for (const NamedConstraint& constraint :
         ConstraintsNamed(session.catalog(), session.search_path(), name)) {
      if (constraint.deferrable) {
        deferrable.push_back(constraint.oid);
      } else if (statement.deferred) {
        throw Error(sqlstate::kWrongObjectType, "constraint \"{}\" is not deferrable", name.name);
      }
    }
  }
  if (statement.constraints.empty() || !deferrable.empty()) {
    session.deferred_checks().SetMode(deferrable, statement.deferred);
  }
}

}  // namespace throngdb::inline session_layer
