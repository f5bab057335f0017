#include "system/values.h"

#include "system/relation.h"
#include "types/arrays/array.h"

namespace throngdb::system {
namespace {

template <typename T, typename Convert>
Value ArrayOf(Oid element_type, std::span<const T> items, int32_t lower, Arena& arena,
              Convert convert) {
  if (items.empty() && lower == 1) return Value::Null();
  const std::span<Value> elements = arena.NewArray<Value>(items.size());
  for (size_t i = 0; i < items.size(); ++i) elements[i] = convert(items[i]);
  return MakeArray(BuiltinType(element_type), elements, arena, lower);
}

}  // namespace

Value TextArray(std::span<const std::string> texts, Arena& arena) {
  return ArrayOf(oid::kText, texts, 1, arena, Value::Bytes);
}

Value OidArray(Oid element_type, std::span<const Oid> oids, Arena& arena) {
  return ArrayOf(element_type, oids, 1, arena, Value::Int);
}

Value ColumnNumbers(std::span<const int> positions, Arena& arena) {
  return ArrayOf(oid::kInt2, positions, 1, arena,
                 [](int position) { return Value::Int(position + 1); });
}

Value Vector(Oid element_type, std::span<const int64_t> numbers, Arena& arena) {
  return ArrayOf(element_type, numbers, 0, arena, Value::Int);
}

Value OptionsArray(const Options& options, Arena& arena) {
  std::vector<std::string> texts;
  for (const auto& [name, value] : options) {
    if (!name.starts_with("toast.")) texts.push_back(name + '=' + value);
  }
  return TextArray(texts, arena);
}

Value SettingsArray(std::span<const ScopedSetting> settings, Oid database, Arena& arena) {
  std::vector<std::string> texts;
  for (const ScopedSetting& setting : settings) {
    if (setting.database == database) texts.push_back(setting.name + '=' + setting.value);
  }
  return TextArray(texts, arena);
}

std::string RoleName(const CatalogView& catalog, Oid role) {
  const auto* found = catalog.Find<Role>(role);
  return found != nullptr ? found->name : fmt::format("unknown (OID={})", role);
}

Value TablespaceName(const CatalogView& catalog, Oid tablespace) {
  const auto* found = catalog.Find<Tablespace>(tablespace);
  return found != nullptr ? Value::Bytes(found->name) : Value::Null();
}

char RelationLetter(const Table& table) {
  const bool is_system_view = table.computed != nullptr && table.oid >= kFirstSystemView;
  return static_cast<char>(is_system_view ? RelationKind::kView : table.relation_kind);
}

// PostgreSQL enforces foreign keys with triggers, and clients look for them only where it has some.
bool HasTriggers(const Table& table) {
  for (const auto& constraint : table.constraints) {
    if (constraint->type == ConstraintKind::kForeignKey && constraint->enforced) return true;
  }
  return std::ranges::any_of(table.referenced_by, &Constraint::enforced) || !table.triggers.empty();
}

Oid CatalogOf(ObjectKind kind) {
  switch (kind) {
    case ObjectKind::kDatabase:
      return kPgDatabase;
    case ObjectKind::kRole:
      return kPgAuthid;
    case ObjectKind::kTablespace:
      return kPgTablespace;
    case ObjectKind::kSchema:
      return kPgNamespace;
    case ObjectKind::kDefaultPrivileges:
      return kPgDefaultAcl;
    case ObjectKind::kConstraint:
      return kPgConstraint;
    case ObjectKind::kType:
      return kPgType;
    case ObjectKind::kRoutine:
      return kPgProc;
    case ObjectKind::kTrigger:
      return kPgTrigger;
    case ObjectKind::kExtension:
      return kPgExtension;
    default:
      return kPgClass;
  }
}

FileId FileOf(const Object& relation) {
  if (const auto* table = relation.As<Table>()) return table->file;
  const auto* index = relation.As<Index>();
  return index != nullptr ? index->file : FileId::kNone;
}

FileSize SizeOf(const TableStore& store, const Object& relation) {
  const FileId file = FileOf(relation);
  return file == FileId::kNone ? FileSize() : store.SizeOf(file);
}

StorageTraits TraitsOf(const CatalogView& catalog, const Type& type) {
  if (type.is_domain()) return TraitsOf(catalog, catalog.BaseTypeOf(type.oid));
  if (type.oid == oid::kInt2Vector || type.oid == oid::kOidVector) return {false, 'i', 'p'};
  if (type.is_array()) {
    return {false, TraitsOf(catalog, catalog.TypeOf(type.element)).alignment == 'd' ? 'd' : 'i',
            'x'};
  }
  if (type.is_row() || type.oid == oid::kAnyArray) return {false, 'd', 'x'};
  switch (type.length) {
    case -1:
      return {false, 'i',
              type.oid == oid::kNumeric || type.category == TypeCategory::kNetwork ? 'm' : 'x'};
    case 1:
      return {true, 'c', 'p'};
    case 2:
      return {true, 's', 'p'};
    case 4:
      return {true, 'i', 'p'};
    case 8:
      return {true, 'd', 'p'};
    default:
      if (type.oid == oid::kInterval || type.oid == oid::kTimeTz) return {false, 'd', 'p'};
      return {false, type.oid == oid::kTid ? 's' : 'c', 'p'};
  }
}

}  // namespace throngdb::system
