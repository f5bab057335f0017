#include "session/simulation/inspection.h"

#include <set>
#include <vector>

#include "catalog/catalog_version.h"
#include "check/consistency.h"
#include "table/shared_state.h"
#include "table/simulation/tables.h"

namespace throngdb::simulation {
namespace {

void Learn(SqlConnection& connection, const std::string& query, Facts& facts) {
  for (const std::string& fact : connection.Run(query))
    Require(facts.insert(fact).second, "{} is there twice", fact);
}

void InspectTable(SqlConnection& connection, const std::string& name, Facts& facts) {
  const std::string columns = fmt::format(
      "from pg_attribute where attrelid = '{}'::regclass and attnum > 3 and not attisdropped",
      name);
  Learn(connection,
        fmt::format("select concat_ws(' ', 'column {}', attname, format_type(atttypid, null)) {}",
                    name, columns),
        facts);
  std::string values;
  for (const std::string& column :
       connection.Run("select attname::text " + columns + " order by 1"))
    values += ", " + column;
  Learn(connection,
        fmt::format("select concat_ws(' ', 'row {0}', id, length(pad){1}) from {0}", name, values),
        facts);
  Require(connection.Number(fmt::format("select count(*) from {0} where n >= "
                                        "(select nextval(pg_get_serial_sequence('{0}', 'n')))",
                                        name)) == 0,
          "the sequence of {} is behind its rows", name);
}

}  // namespace

void DropUnfinishedIndexes(SqlConnection& connection) {
  for (const std::string& index :
       connection.Run("select relname::text from pg_index join pg_class c on c.oid = indexrelid "
                      "where not indisvalid or relname like '%\\_cc%'")) {
    connection.Run("drop index " + index);
  }
}

Facts Inspect(SqlConnection& connection, const std::string& suffix) {
  const std::string own = fmt::format("like '%{}'", suffix);
  const auto named = [&](char kind) {
    return connection.Run(
        fmt::format("select relname::text from pg_class where relname like '{}%{}'", kind, suffix));
  };
  Facts facts;
  Learn(connection,
        fmt::format(R"(
      select format('table %s %s%s in ''%s'' says ''%s''', relname, relkind, relpersistence,
                    spcname, obj_description(c.oid, 'pg_class'))
        from pg_class c left join pg_tablespace t on t.oid = reltablespace
        where relname {0} and relkind in ('r', 'p') and not relispartition
      union all select format('index %s on %s', indexrelid::regclass, indrelid::regclass)
        from pg_index where indexrelid::regclass::text {0}
      union all select format('sequence %s %s', seqrelid::regclass, seqstart)
        from pg_sequence where seqrelid::regclass::text {0}
      union all select format('label %s %s', enumtypid::regtype, enumlabel)
        from pg_enum where enumlabel {0}
      union all select 'role ' || rolname from pg_roles where rolname {0}
      union all select 'database ' || datname from pg_database where datname {0}
      union all select 'tablespace ' || spcname from pg_tablespace where spcname {0})",
                    own),
        facts);
  for (const std::string& table : named('t')) InspectTable(connection, table, facts);
  for (const std::string& view : named('v')) {
    facts.insert("view " + view);
    Learn(connection, fmt::format("select 'row {0} ' || id from {0}", view), facts);
  }
  for (const std::string& function :
       connection.Run("select proname::text from pg_proc where proname " + own)) {
    Learn(connection, fmt::format("select 'function {0} ' || {0}()", function), facts);
  }
  return facts;
}

void CheckFolder(Instance& instance) {
  for (const std::string& fault : FindDamage(instance)) throw Mismatch(fault);
  std::set<FileId> owned = {FileId::kNone};
  const CatalogView shared = instance.catalog().Newest(0);
  for (const Database* database : shared.List<Database>()) {
    shared.contents().ForEach(database->oid, [&](const Object& object) {
      if (const auto* table = object.As<throngdb::Table>()) owned.insert(table->file);
      if (const auto* index = object.As<Index>()) owned.insert(index->file);
    });
  }
  for (const auto& file : instance.store().shared().storage.files().All()) {
    Require(owned.contains(file->id()) || Raw(file->id()) < kReservedFileIds ||
                file->kind() == FileKind::kUndo || file->persistence() == Persistence::kTemporary,
            "file {} belongs to nothing", Raw(file->id()));
  }
}

}  // namespace throngdb::simulation
