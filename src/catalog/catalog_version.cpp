#include "catalog/catalog_version.h"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "base/check.h"
#include "base/downcast.h"
#include "catalog/extension_set.h"
#include "catalog/partitions.h"
#include "catalog/routine.h"
#include "catalog/table.h"
#include "catalog/user_type.h"
#include "storage/format.h"

namespace throngdb::inline catalog_layer {
namespace {

using Key = ObjectTree::Key;

Key OidKey(Oid database, Oid oid) { return {.database = database, .oid = oid}; }

Key NameKey(Oid database, ObjectKind kind, Oid schema, std::string_view name, Oid oid) {
  return {database, uint64_t{Raw(NameScopeOf(kind))} << 32 | schema, name, oid};
}

Key NameKey(const Object& object) {
  return NameKey(object.database, object.kind, object.schema, object.name, object.oid);
}

std::vector<Oid> ReferencedOids(const Object* object) {
  std::vector<Oid> oids;
  if (object == nullptr) return oids;
  for (const Dependency& dependency : object->Dependencies()) oids.push_back(dependency.on.oid);
  std::ranges::sort(oids);
  oids.erase(std::unique(oids.begin(), oids.end()), oids.end());
  return oids;
}

template <typename T>
void PutInOrder(std::vector<std::shared_ptr<const T>>& parts, const ObjectPtr& part) {
  const auto place =
      std::ranges::find_if(parts, [&](const auto& other) { return other->oid >= part->oid; });
  if (place != parts.end() && (*place)->oid == part->oid) {
    *place = DowncastShared<T>(part);
  } else {
    parts.insert(place, DowncastShared<T>(part));
  }
}

template <typename T>
void EraseOid(std::vector<std::shared_ptr<const T>>& parts, Oid oid) {
  std::erase_if(parts, [&](const auto& part) { return part->oid == oid; });
}

class Types final : public TypeResolver {
 public:
  Types(const CatalogVersion& version, Oid database) : version_(version), database_(database) {}

  const Type* FindUserType(Oid type) const override {
    if (type < kFirstUserOid) return version_.extensions().FindType(type, database_collation());
    const Object* object = version_.Find(database_, type);
    const UserType* found = object != nullptr ? object->As<UserType>() : nullptr;
    return found != nullptr ? &found->type : nullptr;
  }
  Oid database_collation() const override { return version_.CollationOf(database_); }

 private:
  const CatalogVersion& version_;
  Oid database_;
};

Type Describe(const CatalogVersion& version, const UserType& type) {
  const Types types(version, type.database);
  switch (type.type_kind) {
    case UserTypeKind::kEnum: {
      std::vector<EnumLabel> labels;
      for (const EnumMember& member : type.labels) labels.push_back({member.label, member.value});
      return MakeEnumType(type.oid, type.name, std::move(labels));
    }
    case UserTypeKind::kDomain:
      return MakeDomainType(type.oid, type.name, types.TypeOf(type.base), type.base_typmod);
    case UserTypeKind::kComposite: {
      std::vector<Field> fields;
      if (const Object* relation = version.Find(type.database, type.relation)) {
        for (const Column& column : relation->As<Table>()->columns) {
          fields.push_back(
              {column.name, column.dropped ? 0 : column.type, column.typmod, column.collation});
        }
      }
      return MakeCompositeType(type.oid, type.name, std::move(fields));
    }
    case UserTypeKind::kArray:
      return MakeArrayType(type.oid, type.name, types.TypeOf(type.element));
  }
  Panic("a type of unknown kind is in the catalog");
}

// Keys follow their collation if they are to serve ranges. But a row's order can change with its
// type, so its key stays in the order of bytes.
void DescribeKeys(const CatalogVersion& version, Oid database, const IndexMethod& method,
                  std::vector<KeyColumn>& keys) {
  const Types types(version, database);
  const OperatorClasses& classes = version.extensions().operator_classes();
  for (KeyColumn& key : keys) {
    const Type& type = types.BaseTypeOf(key.type);
    key.key_class = key.operator_class.empty() ? classes.DefaultFor(method, type)
                                               : classes.Find(method, key.operator_class);
    if (!method.has_one_key()) {
      if (key.key_class == nullptr)
        throw Error(sqlstate::kDataCorrupted, "an operator class is from a newer version");
      if (type.ordering == nullptr) continue;
    }
    key.order = ValueOrder(types, key.type, key.collation);
    if (!method.can_order || key.ignores_collation || key.orders_bytes() || key.order.reads_types())
      key.order = ValueOrder(*type.ordering);
  }
}

}  // namespace

CatalogVersion::CatalogVersion() : CatalogVersion(ExtensionSet::None()) {}

const Object* CatalogVersion::Find(Oid database, Oid oid) const {
  const Object* object = by_oid_.Find(OidKey(database, oid));
  return object != nullptr || database == 0 ? object : by_oid_.Find(OidKey(0, oid));
}

Oid CatalogVersion::CollationOf(Oid database) const {
  const Object* object = Find(0, database);
  const Database* found = object != nullptr ? object->As<Database>() : nullptr;
  return found != nullptr ? found->collation : oid::kCCollation;
}

const Object* CatalogVersion::FindByName(Oid database, ObjectKind kind, Oid schema,
                                         std::string_view name) const {
  const Key wanted = NameKey(database, kind, schema, name, 0);
  const Object* found = nullptr;
  by_name_.Scan(wanted, [&](const Key& key, const Object*) {
    if (key.database == database && key.group == wanted.group && key.name == name) {
      found = by_oid_.Find(OidKey(database, key.oid));
    }
    return false;
  });
  return found != nullptr || database == 0 ? found : FindByName(0, kind, schema, name);
}

std::vector<const Object*> CatalogVersion::FindAllByName(Oid database, ObjectKind kind, Oid schema,
                                                         std::string_view name) const {
  const Key wanted = NameKey(database, kind, schema, name, 0);
  std::vector<const Object*> found;
  by_name_.Scan(wanted, [&](const Key& key, const Object*) {
    if (key.database != database || key.group != wanted.group || key.name != name) return false;
    found.push_back(by_oid_.Find(OidKey(database, key.oid)));
    return true;
  });
  return found;
}

void CatalogVersion::ForEach(Oid database, FunctionRef<void(const Object&)> visit) const {
  by_oid_.Scan(OidKey(database, 0), [&](const Key& key, const Object* object) {
    if (key.database != database) return false;
    visit(*object);
    return true;
  });
}

void CatalogVersion::ForEachSchema(Oid database, FunctionRef<void(const Object&)> visit) const {
  const Key first = NameKey(database, ObjectKind::kSchema, 0, "", 0);
  by_name_.Scan(first, [&](const Key& key, const Object* /*object*/) {
    if (key.database != database || key.group != first.group) return false;
    visit(*by_oid_.Find(OidKey(database, key.oid)));
    return true;
  });
}

std::vector<const Object*> CatalogVersion::Dependents(Oid database, Oid oid) const {
  std::vector<const Object*> dependents;
  by_dependency_.Scan({.database = database, .group = oid}, [&](const Key& key, const Object*) {
    if (key.database != database || key.group != oid) return false;
    dependents.push_back(by_oid_.Find(OidKey(database, key.oid)));
    return true;
  });
  return dependents;
}

void CatalogVersion::Put(const ObjectPtr& object) {
  const ObjectTree before = by_oid_;  // Keeps `old` alive.
  const Object* old = before.Find(OidKey(object->database, object->oid));
  UpdateLookups(old, object.get());
  if (const auto* table = object->As<Table>()) {
    PutTable(*table, DowncastOrNull<Table>(old));
  } else if (const auto* type = object->As<UserType>()) {
    PutType(*type, DowncastOrNull<UserType>(old));
  } else if (const auto* index = object->As<Index>()) {
    const auto copy = std::make_shared<Index>(*index);
    DescribeKeys(*this, index->database, *index->method, copy->keys);
    if (!index->method->has_one_key()) copy->parts.assign(copy->keys.begin(), copy->keys.end());
    Hold(copy);
    Attach(copy);
  } else if (const auto* routine = object->As<Routine>()) {
    const auto copy = std::make_shared<Routine>(*routine);
    copy->Describe(Types(*this, routine->database), *extensions_);
    Hold(copy);
  } else if (const auto* database = object->As<Database>()) {
    const auto copy = std::make_shared<Database>(*database);
    copy->collation = CollationOfLocale(copy->locale);
    Hold(copy);
  } else {
    Hold(object);
    Attach(object);
  }
}

void CatalogVersion::Erase(Oid database, Oid oid) {
  const ObjectTree before = by_oid_;
  const Object* old = before.Find(OidKey(database, oid));
  if (old == nullptr) return;
  UpdateLookups(old, nullptr);
  Detach(*old);
  by_oid_.Erase(OidKey(database, oid));
}

void CatalogVersion::Hold(ObjectPtr object) {
  const Key key = OidKey(object->database, object->oid);
  by_oid_.Put(key, std::move(object));
}

void CatalogVersion::PutTable(Table table, const Table* old) {
  const Table none;
  if (old == nullptr) old = &none;
  table.indexes = old->indexes;
  table.constraints = old->constraints;
  table.referenced_by = old->referenced_by;
  table.triggers = old->triggers;
  DescribeKeys(*this, table.database, table.partition_method(), table.partition_key);
  table.partitions = table.is_partitioned() ? std::make_shared<PartitionMapCell>() : nullptr;
  if (old->parent != table.parent) {
    ForgetPartitions(table.database, old->parent);
    ForgetPartitions(table.database, table.parent);
  }
  table.widths.clear();
  for (const Column& column : table.columns) table.widths.push_back(column.width);
  table.has_missing_values = std::ranges::any_of(
      table.columns, [](const Column& column) { return !column.missing.get().is_null(); });
  const auto fill = std::ranges::find(table.options, "fillfactor", &Options::value_type::first);
  const int64_t percent =
      fill != table.options.end() ? std::strtol(fill->second.c_str(), nullptr, 10) : 100;
  table.spare_bytes =
      static_cast<uint16_t>(kPageBytes * (100 - std::clamp<int64_t>(percent, 10, 100)) / 100);

  const Object* row_type = by_oid_.Find(OidKey(table.database, table.row_type));
  Hold(std::make_shared<Table>(std::move(table)));
  if (row_type != nullptr) PutType(*row_type->As<UserType>(), row_type->As<UserType>());
}

void CatalogVersion::PutType(UserType type, const UserType* old) {
  type.constraints.clear();
  if (old != nullptr) type.constraints = old->constraints;
  type.type = Describe(*this, type);
  type.type.array = type.array_type;
  if (type.collation != 0) type.type.collation = type.collation;
  Hold(std::make_shared<UserType>(std::move(type)));
}

template <typename T>
void CatalogVersion::Relink(Oid database, Oid oid, FunctionRef<void(T&)> edit) {
  const Object* holder = by_oid_.Find(OidKey(database, oid));
  if (holder == nullptr) return;
  const auto copy = std::make_shared<T>(*holder->As<T>());
  edit(*copy);
  Hold(copy);
}

void CatalogVersion::ForgetPartitions(Oid database, Oid table) {
  Relink<Table>(database, table,
                [](Table& parent) { parent.partitions = std::make_shared<PartitionMapCell>(); });
}

void CatalogVersion::Attach(const ObjectPtr& part) {
  const Oid database = part->database;
  if (const auto* trigger = part->As<Trigger>()) {
    Relink<Table>(database, trigger->table, [&](Table& table) {
      EraseOid(table.triggers, part->oid);
      table.triggers.push_back(DowncastShared<Trigger>(part));
      std::ranges::sort(table.triggers, {}, &Trigger::name);
    });
  } else if (const auto* index = part->As<Index>()) {
    Relink<Table>(database, index->table, [&](Table& table) { PutInOrder(table.indexes, part); });
  } else if (const auto* constraint = part->As<Constraint>()) {
    Relink<Table>(database, constraint->table,
                  [&](Table& table) { PutInOrder(table.constraints, part); });
    Relink<Table>(database, constraint->referenced_table, [&](Table& table) {
      EraseOid(table.referenced_by, part->oid);
      if (constraint->parent == 0) PutInOrder(table.referenced_by, part);
    });
    Relink<UserType>(database, constraint->domain,
                     [&](UserType& domain) { PutInOrder(domain.constraints, part); });
  }
}

void CatalogVersion::Detach(const Object& part) {
  const Oid database = part.database;
  if (const auto* partition = part.As<Table>()) {
    ForgetPartitions(database, partition->parent);
  } else if (const auto* trigger = part.As<Trigger>()) {
    Relink<Table>(database, trigger->table,
                  [&](Table& table) { EraseOid(table.triggers, part.oid); });
  } else if (const auto* index = part.As<Index>()) {
    Relink<Table>(database, index->table, [&](Table& table) { EraseOid(table.indexes, part.oid); });
  } else if (const auto* constraint = part.As<Constraint>()) {
    Relink<Table>(database, constraint->table,
                  [&](Table& table) { EraseOid(table.constraints, part.oid); });
    Relink<Table>(database, constraint->referenced_table,
                  [&](Table& table) { EraseOid(table.referenced_by, part.oid); });
    Relink<UserType>(database, constraint->domain,
                     [&](UserType& domain) { EraseOid(domain.constraints, part.oid); });
  }
}

void CatalogVersion::UpdateLookups(const Object* old, const Object* now) {
  if (old == nullptr || now == nullptr || NameKey(*old) != NameKey(*now)) {
    if (old != nullptr) by_name_.Erase(NameKey(*old));
    if (now != nullptr) by_name_.Put(NameKey(*now));
  }
  const Object& object = now != nullptr ? *now : *old;
  const auto key = [&](Oid on) { return Key{object.database, on, {}, object.oid}; };
  const std::vector<Oid> before = ReferencedOids(old);
  const std::vector<Oid> after = ReferencedOids(now);
  for (const Oid on : before) {
    if (!std::ranges::binary_search(after, on)) by_dependency_.Erase(key(on));
  }
  for (const Oid on : after) {
    if (!std::ranges::binary_search(before, on)) by_dependency_.Put(key(on));
  }
}

void SortForPutting(std::vector<ObjectPtr>& objects) {
  // Databases come first. Each type is younger than the type that it is built from. What hangs on a
  // table comes after the tables.
  std::ranges::sort(objects, {}, [](const ObjectPtr& object) {
    const int rank = object->kind == ObjectKind::kDatabase ? -1
                     : object->kind == ObjectKind::kType   ? 0
                     : object->kind <= ObjectKind::kTable  ? 1
                                                           : 2;
    return std::tuple(rank, object->database, object->oid);
  });
}

}  // namespace throngdb::inline catalog_layer
