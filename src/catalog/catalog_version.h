#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "base/function_ref.h"
#include "catalog/object.h"
#include "catalog/object_tree.h"

namespace throngdb::inline catalog_layer {

class ExtensionSet;
struct Table;
struct UserType;

// The objects of every database at one moment. A copy is cheap, and is changed only before it is
// shared. Objects are identified by database and oid, since a copied database keeps its oids.
//
// It also fills in the fields that objects do not store, such as a table's list of indexes. Two
// transactions can therefore add indexes to one table without either changing the table itself.
class CatalogVersion {
 public:
  // Empty, and with no extension available.
  CatalogVersion();
  // `extensions` must outlive all copies.
  explicit CatalogVersion(const ExtensionSet& extensions) : extensions_(&extensions) {}

  const ExtensionSet& extensions() const { return *extensions_; }

  // These look in `database`, then among the objects that every database sees.
  const Object* Find(Oid database, Oid oid) const;
  // What "default" stands for there. C if there is no such database.
  Oid CollationOf(Oid database) const;
  // Tables and indexes share their names. Constraints may repeat one.
  const Object* FindByName(Oid database, ObjectKind kind, Oid schema, std::string_view name) const;

  // These look only in `database`, and go in oid order.
  std::vector<const Object*> FindAllByName(Oid database, ObjectKind kind, Oid schema,
                                           std::string_view name) const;
  void ForEach(Oid database, FunctionRef<void(const Object&)> visit) const;
  std::vector<const Object*> Dependents(Oid database, Oid oid) const;
  // In order of name, without visiting anything else.
  void ForEachSchema(Oid database, FunctionRef<void(const Object&)> visit) const;

  // Adds or replaces. What the object is attached to or built from must be there already.
  void Put(const ObjectPtr& object);
  void Erase(Oid database, Oid oid);

  uint64_t number = 0;
  Csn csn = Csn::kNone;  // Of the last commit in it.

 private:
  void Hold(ObjectPtr object);
  void PutTable(Table table, const Table* old);
  void PutType(UserType type, const UserType* old);
  void ForgetPartitions(Oid database, Oid table);
  void Attach(const ObjectPtr& part);
  void Detach(const Object& part);
  template <typename T>
  void Relink(Oid database, Oid oid, FunctionRef<void(T&)> edit);
  void UpdateLookups(const Object* old, const Object* now);

  const ExtensionSet* extensions_;
  ObjectTree by_oid_;
  ObjectTree by_name_;
  ObjectTree by_dependency_;
};

// Sorts objects into an order in which they can be put into a version.
void SortForPutting(std::vector<ObjectPtr>& objects);

// The kind that stands for all those that share their names with this one.
constexpr ObjectKind NameScopeOf(ObjectKind kind) {
  return kind == ObjectKind::kIndex ? ObjectKind::kTable : kind;
}

}  // namespace throngdb::inline catalog_layer
