// Comments, sizes, and the catalog functions that belong with no others.
#include <filesystem>
#include <system_error>

#include "binder/updatability.h"
#include "commands/objects/lookup.h"
#include "parser/keywords.h"
#include "runtime/runtime.h"
#include "system/builtins.h"
#include "system/functions/definitions.h"
#include "system/functions/names.h"
#include "system/functions/privileges.h"
#include "system/functions/routine_definitions.h"
#include "system/row_list.h"
#include "system/type_facts.h"
#include "system/values.h"
#include "types/arrays/array.h"

namespace throngdb::system {
namespace {

const Object* ObjectOf(const Call& call) {
  return SessionOf(call).catalog().FindObject(call.Int(0));
}

const Table* TableOf(const Call& call) {
  return SessionOf(call).catalog().Find<Table>(call.Int(0));
}

Value Description(const Call& call, bool shared) {
  const Object* object = ObjectOf(call);
  if (object == nullptr || object->comment.empty() || IsShared(object->kind) != shared) return {};
  const auto& catalog = SessionOf(call).catalog().Get<Table>(CatalogOf(object->kind));
  return call.size() == 1 || call.Bytes(1) == catalog.name ? call.Copy(object->comment) : Value();
}

Value ObjectDescription(const Call& call) { return Description(call, false); }
Value SharedObjectDescription(const Call& call) { return Description(call, true); }

Value ColumnDescription(const Call& call) {
  const Table* table = TableOf(call);
  const int64_t number = call.Int(1);
  if (table == nullptr || number < 0 || number > std::ssize(table->columns)) return Value::Null();
  const std::string& comment = number == 0 ? table->comment : table->columns[number - 1].comment;
  return comment.empty() ? Value() : call.Copy(comment);
}

Value ObjectInWords(const Call& call) {
  const Object* object = SessionOf(call).catalog().FindObject(call.Int(1));
  const int64_t column = call.Int(2);
  if (object == nullptr || CatalogOf(object->kind) != call.Int(0)) return Value::Null();
  const auto* table = object->As<Table>();
  if (column < 0 || column > (table != nullptr ? std::ssize(table->columns) : 0))
    return Value::Null();
  return call.Copy(ddl::Describe(SessionOf(call), {object->oid, static_cast<int16_t>(column)}));
}

Value AclOfObject(const Call& call) {
  const Object* object = SessionOf(call).catalog().FindObject(call.Int(1));
  if (object == nullptr || CatalogOf(object->kind) != call.Int(0)) return Value::Null();
  const auto* table = object->As<Table>();
  const int64_t column = table != nullptr ? call.Int(2) : 0;
  if (column < 0 || (column > 0 && column > std::ssize(table->columns))) return Value::Null();
  return AclArray(SessionOf(call).catalog(),
                  column > 0 ? table->columns[column - 1].acl : object->acl, call.arena());
}

Value IsRowSecurityActive(const Call& call) {
  const Table* table = call[0].is_bytes()
                           ? RelationNamed(SessionOf(call), call.Bytes(0)).As<Table>()
                           : TableOf(call);
  return Value::Bool(table != nullptr && SessionOf(call).access().IsUnderRowSecurity(*table));
}

int64_t BytesOf(const Call& call, const Object& relation) {
  return static_cast<int64_t>(SizeOf(SessionOf(call).transaction().store(), relation).bytes);
}

Value Size(const Call& call, bool own, bool indexes) {
  const Object* relation = ObjectOf(call);
  if (relation == nullptr || CatalogOf(relation->kind) != kPgClass) return Value::Null();
  int64_t bytes = own ? BytesOf(call, *relation) : 0;
  if (const auto* table = relation->As<Table>(); table != nullptr && indexes) {
    for (const auto& index : table->indexes) bytes += BytesOf(call, *index);
  }
  return Value::Int(bytes);
}

Value TableSize(const Call& call) { return Size(call, true, false); }
Value IndexesSize(const Call& call) { return Size(call, false, true); }
Value TotalRelationSize(const Call& call) { return Size(call, true, true); }

// A relation is one file, so PostgreSQL's other forks are empty.
Value ForkSize(const Call& call) {
  const std::string_view fork = call.Bytes(1);
  if (fork != "main" && fork != "fsm" && fork != "vm" && fork != "init") {
    throw Error(sqlstate::kInvalidParameterValue, "invalid fork name")
        .Hint(R"(Valid fork names are "main", "fsm", "vm", and "init".)");
  }
  return Size(call, fork == "main", false);
}

// With a tablespace, only of what lies in it.
int64_t DatabaseBytes(const Call& call, const Database& database, Oid tablespace = 0) {
  const CatalogView catalog = SessionOf(call).catalog_session().catalog().Newest(database.oid);
  int64_t bytes = 0;
  const auto count = [&](const auto& relation) {
    const Oid own = relation.tablespace != 0 ? relation.tablespace : database.tablespace;
    if (tablespace == 0 || tablespace == own) bytes += BytesOf(call, relation);
  };
  for (const Table* table : catalog.List<Table>()) {
    count(*table);
    for (const auto& index : table->indexes) count(*index);
  }
  return bytes;
}

Value DatabaseSize(const Call& call) {
  const CatalogView& catalog = SessionOf(call).catalog();
  if (!call[0].is_bytes())
    return Value::Int(DatabaseBytes(call, catalog.Get<Database>(call.Int(0))));
  if (const Database* database = catalog.FindDatabase(call.Bytes(0)))
    return Value::Int(DatabaseBytes(call, *database));
  throw Error(sqlstate::kInvalidCatalogName, "database \"{}\" does not exist", call.Bytes(0));
}

Value TablespaceSize(const Call& call) {
  const CatalogView& catalog = SessionOf(call).catalog();
  const Tablespace* tablespace = call[0].is_bytes() ? catalog.FindTablespace(call.Bytes(0))
                                                    : &catalog.Get<Tablespace>(call.Int(0));
  if (tablespace == nullptr)
    throw Error(sqlstate::kUndefinedObject, "tablespace \"{}\" does not exist", call.Bytes(0));
  int64_t bytes = 0;
  for (const Database* database : catalog.List<Database>())
    bytes += DatabaseBytes(call, *database, tablespace->oid);
  return Value::Int(bytes);
}

Value TablespaceLocation(const Call& call) {
  const std::string location =
      call.Int(0) == 0 ? "" : SessionOf(call).catalog().Get<Tablespace>(call.Int(0)).location;
  if (location.empty() || location.starts_with('/')) return call.Copy(location);
  std::error_code ignored;
  return call.Copy(
      std::filesystem::weakly_canonical(
          SessionOf(call).transaction().store().data_directory() + "/" + location, ignored)
          .string());
}

Value RelationFileNode(const Call& call) {
  const Object* relation = ObjectOf(call);
  return NullIfZero(relation != nullptr ? Raw(FileOf(*relation)) : 0);
}

// A mask of the commands that work, by PostgreSQL's numbers for them.
Value RelationIsUpdatable(const Call& call) {
  constexpr std::pair<TriggerEvent, int> kBits[] = {
      {TriggerEvent::kUpdate, 4}, {TriggerEvent::kInsert, 8}, {TriggerEvent::kDelete, 16}};
  const Table* table = TableOf(call);
  if (table == nullptr) return Value::Int(0);
  const uint8_t writes = PossibleWrites(SessionOf(call), *table, call.Bool(1));
  int mask = 0;
  for (const auto& [event, bit] : kBits) {
    if ((writes & Raw(event)) != 0) mask |= bit;
  }
  return Value::Int(mask);
}

Value ColumnIsUpdatable(const Call& call) {
  const Table* table = TableOf(call);
  return Value::Bool(
      table != nullptr && call.Int(1) > 0 &&
      IsUpdatable(SessionOf(call), *table, static_cast<int>(call.Int(1)) - 1, call.Bool(2)));
}

Value IndexColumnHasProperty(const Call& call) {
  const auto* index = SessionOf(call).catalog().Find<Index>(call.Int(0));
  const int64_t position = call.Int(1) - 1;
  if (index == nullptr || position < 0 || position >= std::ssize(index->keys)) return Value::Null();
  const KeyColumn& key = index->keys[position];
  const bool ordered = index->method->can_order;
  const std::pair<std::string_view, bool> properties[] = {
      {"asc", !key.descending},         {"desc", key.descending}, {"nulls_first", key.nulls_first},
      {"nulls_last", !key.nulls_first}, {"orderable", true},      {"returnable", true},
      {"search_array", true},           {"search_nulls", true},   {"distance_orderable", false}};
  for (const auto& [name, holds] : properties) {
    if (name == call.Bytes(2)) return Value::Bool(ordered && holds);
  }
  return Value::Null();
}

Value IsPublishable(const Call& call) {
  if (ObjectOf(call) == nullptr) return Value::Null();
  const Table* table = TableOf(call);
  return Value::Bool(table != nullptr &&
                     (table->relation_kind == RelationKind::kTable || table->is_partitioned()) &&
                     table->oid >= kFirstUserOid && table->persistence == Persistence::kLogged);
}

RowSource* OptionsToTable(const Call& call) {
  auto* rows = call.arena().New<RowList>();
  for (const Value option : ArrayView(call[0]).Elements(call.arena())) {
    if (option.is_null()) throw Error(sqlstate::kNullValueNotAllowed, "an option must not be null");
    const std::string_view text = option.AsBytes();
    const size_t equals = text.find('=');
    rows->Add({text.substr(0, equals),
               OnlyIf(equals != std::string_view::npos, text.substr(equals + 1))});
  }
  return rows;
}

RowSource* ExpandArray(const Call& call) {
  auto* rows = call.arena().New<RowList>();
  const ArrayView array(call[0]);
  for (size_t i = 0; i < array.size(); ++i) rows->Add({array[i], i + 1});
  return rows;
}

RowSource* Keywords(const Call& call) {
  constexpr const char* kLetters = "UCTR";
  constexpr const char* kDescriptions[] = {"unreserved",
                                           "unreserved (cannot be function or type name)",
                                           "reserved (can be function or type name)", "reserved"};
  auto* rows = call.arena().New<RowList>();
  for (const Keyword& keyword : AllKeywords()) {
    const auto category = static_cast<size_t>(keyword.category);
    rows->Add({keyword.word, kLetters[category], keyword.bare_label, kDescriptions[category],
               keyword.bare_label ? "can be bare label" : "requires AS"});
  }
  return rows;
}

// The statistics views are read afresh each time, so there is no snapshot of them to clear.
Value ClearStatisticsSnapshot(const Call& /*call*/) { return Value::Int(0); }

Value ResetStatistics(const Call& call) {
  SessionOf(call).access().RequireSuperuser("reset statistics");
  SessionOf(call).transaction().store().runtime().lock_statistics().Reset();
  return Value::Int(0);
}

constexpr FunctionEntry kAssortedFunctions[] = {
    {"obj_description(oid) text stable cost 100", ObjectDescription},
    {"obj_description(oid, name) text stable cost 100", ObjectDescription},
    {"shobj_description(oid, name) text stable cost 100", SharedObjectDescription},
    {"col_description(oid, int4) text stable cost 100", ColumnDescription},
    {"pg_describe_object(oid, oid, int4) text stable", ObjectInWords},
    {"pg_get_acl(classid oid, objid oid, objsubid int4) _aclitem stable", AclOfObject},
    {"row_security_active(oid|text) bool stable", IsRowSecurityActive},
    {"pg_relation_size(regclass) int8 volatile", TableSize},
    {"pg_relation_size(regclass, text) int8 volatile", ForkSize},
    {"pg_table_size(regclass) int8 volatile", TableSize},
    {"pg_indexes_size(regclass) int8 volatile", IndexesSize},
    {"pg_total_relation_size(regclass) int8 volatile", TotalRelationSize},
    {"pg_database_size(name|oid) int8 volatile", DatabaseSize},
    {"pg_tablespace_size(name|oid) int8 volatile", TablespaceSize},
    {"pg_tablespace_location(oid) text stable", TablespaceLocation},
    {"pg_relation_is_publishable(regclass) bool stable", IsPublishable},

    {"pg_options_to_table(_text) table(option_name text, option_value text) stable",
     OptionsToTable},
    {"information_schema._pg_expandarray(anyarray) table(x anyelement, n int4)", ExpandArray},
    {"pg_get_keywords() table(word text, catcode char, barelabel bool, catdesc text, baredesc "
     "text) stable",
     Keywords},
    {"pg_relation_filenode(regclass) oid stable", RelationFileNode},
    {"pg_column_is_updatable(regclass, int2, bool) bool stable", ColumnIsUpdatable},
    {"pg_relation_is_updatable(regclass, bool) int4 stable", RelationIsUpdatable},
    {"pg_index_column_has_property(regclass, int4, text) bool stable", IndexColumnHasProperty},
    {"pg_stat_clear_snapshot() void volatile", ClearStatisticsSnapshot},
    {"throngdb_stat_reset() void volatile", ResetStatistics},
};

}  // namespace
}  // namespace throngdb::system

namespace throngdb::inline system_layer {

void RegisterSystemFunctions(Registry& registry) {
  registry.Add(system::kAssortedFunctions);
  system::RegisterNameFunctions(registry);
  system::RegisterTypeInputFunctions(registry);
  system::RegisterStatisticsImportFunctions(registry);
  system::RegisterDefinitionFunctions(registry);
  system::RegisterRoutineFunctions(registry);
  system::RegisterTriggerFunctions(registry);
  system::RegisterPartitionFunctions(registry);
  system::RegisterExtensionFunctions(registry);
  system::RegisterPrivilegeFunctions(registry);
  system::RegisterTypeFactFunctions(registry);
  system::RegisterUncallableFunctions(registry);
}

}  // namespace throngdb::inline system_layer
