// What the server is doing: sessions, settings, locks, and the counters of the lower layers.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <unordered_map>

#include "executor/ctid.h"
#include "runtime/runtime.h"
#include "system/relation.h"
#include "system/values.h"
#include "transaction/locks/lock_manager.h"
#include "types/arrays/array.h"

namespace throngdb::system {
namespace {

TableStore& StoreOf(const Scan& scan) { return scan.session().transaction().store(); }

// To two decimals.
double Ratio(double part, uint64_t whole) {
  return whole == 0 ? 0 : std::round(100 * part / static_cast<double>(whole)) / 100;
}

double Percent(uint64_t part, uint64_t whole) {
  return Ratio(100 * static_cast<double>(part), whole);
}

void ScanSettings(Scan& scan) {
  for (const SettingRow& row : scan.sources().ListSettings()) {
    scan.Emit({row.name, row.setting, NullIfEmpty(row.unit), row.description, row.context, row.type,
               row.source, NullIfEmpty(row.minimum), NullIfEmpty(row.maximum),
               TextArray(row.choices, scan.arena()), row.boot_value, row.reset_value,
               row.awaits_restart});
  }
}

Value NameOf(const Object* object) {
  return object != nullptr ? Value::Bytes(object->name) : Value();
}

Value AddressOf(Scan& scan, std::string_view text) {
  if (text.empty()) return Value::Null();
  Context context{.arena = &scan.arena(), .types = &scan.catalog()};
  return BuiltinType(oid::kInet).Parse(text, context);
}

void ScanActivity(Scan& scan) {
  const CatalogView& catalog = scan.catalog();
  const Access access = scan.session().access();
  for (ActivityRow& row : scan.sources().ListActivity()) {
    const bool shown = access.HasPowersOf(row.role) || access.HasPowersOf(kReadAllStatisticsRole);
    if (!shown) {
      row = {.pid = row.pid,
             .database = row.database,
             .role = row.role,
             .application_name = row.application_name,
             .xid = row.xid,
             .query = "<insufficient privilege>"};
    }
    scan.Emit({NullIfZero(row.database), NameOf(catalog.Find<Database>(row.database)), row.pid,
               NullIfZero(row.role), NameOf(catalog.Find<Role>(row.role)), row.application_name,
               AddressOf(scan, row.client_address), OnlyIf(shown, row.client_port),
               NullIfZero(row.backend_start), NullIfZero(row.transaction_start),
               NullIfZero(row.query_start), NullIfZero(row.state_change),
               NullIfEmpty(row.wait_event_type), NullIfEmpty(row.wait_event),
               NullIfEmpty(row.state), NullIfZero(static_cast<uint32_t>(row.xid)), row.query});
  }
}

void ScanPreparedStatements(Scan& scan) {
  for (const PreparedStatementRow& row : scan.sources().ListPreparedStatements()) {
    const Value types = OidArray(oid::kRegtype, row.parameter_types, scan.arena());
    scan.Emit({row.name, row.statement, row.prepare_time,
               types.is_null() ? MakeArray(BuiltinType(oid::kRegtype), {}, scan.arena()) : types,
               row.from_sql});
  }
}

void ScanCursors(Scan& scan) {
  for (const CursorRow& row : scan.sources().ListCursors()) {
    scan.Emit(
        {row.name, row.statement, row.holdable, row.binary, row.scrollable, row.creation_time});
  }
}

// The columns of pg_locks that say what is locked.
struct LockTarget {
  const char* type = "object";
  Value database;
  Value relation;
  Value page;
  Value tuple;
  Value class_id;
  Value object_id;
  Value sub_id;
};

LockTarget RowTargetOf(const CatalogView& catalog, const LockTag& tag,
                       std::unordered_map<FileId, Oid>& tables) {
  if (tables.empty()) {
    for (const Table* table : catalog.List<Table>()) tables.emplace(table->file, table->oid);
  }
  const auto table = tables.find(FileId{tag.database});
  const bool known = table != tables.end();
  const RowId ctid{tag.id - kCtidShift};
  return {.type = "tuple",
          .database = OnlyIf(known, catalog.database()),
          .relation = known ? Value::Int(table->second) : Value(),
          .page = Value::Int(static_cast<int32_t>(Raw(PageOf(ctid)))),
          .tuple = Value::Int(static_cast<int16_t>(SlotOf(ctid)))};
}

LockTarget TargetOf(const CatalogView& catalog, const LockTag& tag) {
  LockTarget target{.database = Value::Int(tag.database)};
  const auto low = static_cast<Oid>(tag.id);
  if (tag.kind == LockKind::kRelation) {
    target.type = "relation";
    target.relation = Value::Int(low);
    return target;
  }
  target.object_id = Value::Int(low);
  if (tag.kind == LockKind::kAdvisory || tag.kind == LockKind::kAdvisoryPair) {
    target.type = "advisory";
    target.class_id = Value::Int(static_cast<int64_t>(tag.id >> 32));
    target.sub_id = Value::Int(tag.kind == LockKind::kAdvisory ? 1 : 2);
  } else if (tag.kind == LockKind::kName) {
    target.type = "name";
  } else {
    if (tag.kind == LockKind::kDefinition) target.type = "definition";
    if (const Object* object = catalog.FindObject(low))
      target.class_id = Value::Int(CatalogOf(object->kind));
    target.sub_id = Value::Int(0);
  }
  return target;
}

void ScanLocks(Scan& scan) {
  std::unordered_map<FileId, Oid> tables;
  for (const LockInfo& lock : StoreOf(scan).locks().ListLocks()) {
    const LockTarget target = lock.tag.kind == LockKind::kRow
                                  ? RowTargetOf(scan.catalog(), lock.tag, tables)
                                  : TargetOf(scan.catalog(), lock.tag);
    scan.Emit({target.type, target.database, target.relation, target.page, target.tuple,
               target.class_id, target.object_id, target.sub_id, fmt::format("{}/0", lock.pid),
               lock.pid, LockModeName(lock.mode), lock.granted, lock.fast_path});
  }
}

void ScanLockStatistics(Scan& scan) {
  for (size_t i = 0; i < kLockClassCount; ++i) {
    const auto lock_class = static_cast<LockClass>(i);
    const LockTotals totals = StoreOf(scan).runtime().lock_statistics().Total(lock_class);
    scan.Emit({LockClassName(lock_class), totals.acquisitions, totals.blocks, totals.spin_delays,
               std::chrono::duration<double, std::milli>(totals.waited).count(),
               Percent(totals.blocks, totals.acquisitions),
               Percent(totals.spin_delays, totals.acquisitions)});
  }
}

void ScanLog(Scan& scan) {
  const TableStoreStatistics all = StoreOf(scan).Statistics();
  const StorageStatistics& log = all.storage;
  scan.Emit({Raw(log.log_end), Raw(log.log_flushed), all.commits, log.log_flushes,
             Ratio(static_cast<double>(all.commits), log.log_flushes), log.log_file_bytes,
             log.checkpoints});
}

void ScanBuffers(Scan& scan) {
  const StorageStatistics pool = StoreOf(scan).Statistics().storage;
  scan.Emit({pool.frames, pool.used_frames, pool.dirty_frames, pool.pages_read, pool.pages_written,
             pool.evictions});
}

void ScanRetirement(Scan& scan) {
  const TableStoreStatistics all = StoreOf(scan).Statistics();
  const bool is_held = all.oldest_snapshot != Csn::kNone;
  scan.Emit({all.unretired_transactions, all.undo_bytes, all.graveyard_bytes, Raw(all.newest_csn),
             OnlyIf(is_held, Raw(all.oldest_snapshot)),
             NullIfZero(is_held ? all.oldest_snapshot_pid : 0)});
}

void ScanDatabaseStatistics(Scan& scan) {
  const Catalog& catalog = scan.session().catalog_session().catalog();
  WorkCounts work = scan.sources().CountWork();
  for (const Database* database : scan.catalog().List<Database>()) {
    const TransactionCounts& counts = work.transactions[database->oid];
    scan.Emit({database->oid, database->name, catalog.SessionsIn(database->oid).size(),
               counts.commits, counts.rollbacks});
  }
}

void ScanTls(Scan& scan) {
  const Access access = scan.session().access();
  for (const ActivityRow& row : scan.sources().ListActivity()) {
    if (!access.HasPowersOf(row.role) && !access.HasPowersOf(kReadAllStatisticsRole)) continue;
    scan.Emit({row.pid, !row.tls_version.empty(), NullIfEmpty(row.tls_version),
               NullIfEmpty(row.tls_cipher)});
  }
}

void ScanStatements(Scan& scan) {
  const Access access = scan.session().access();
  const auto milliseconds = [](auto micros) { return static_cast<double>(micros) / 1000; };
  for (const StatementTally& row : scan.sources().ListStatements()) {
    const bool shown = row.role == access.role() || access.HasPowersOf(kReadAllStatisticsRole);
    const auto calls = static_cast<double>(row.calls);
    const double mean = static_cast<double>(row.total_micros) / calls;
    scan.Emit({row.role, row.database, OnlyIf(shown, row.id),
               shown ? std::string_view(row.text) : "<insufficient privilege>", row.calls,
               milliseconds(row.total_micros), milliseconds(row.least_micros),
               milliseconds(row.most_micros), milliseconds(mean),
               milliseconds(std::sqrt(std::max(0.0, row.squared_micros / calls - mean * mean))),
               row.rows});
  }
}

void ScanLatency(Scan& scan) {
  const WorkCounts work = scan.sources().CountWork();
  for (size_t i = 0; i < work.latencies.size(); ++i) {
    const double bound =
        i + 1 < work.latencies.size() ? std::ldexp(0.001, static_cast<int>(i)) : HUGE_VAL;
    scan.Emit({bound, work.latencies[i]});
  }
}

constexpr Relation kActivityViews[] = {
    {12905, "pg_stat_statements", ScanStatements,
     "userid oid, dbid oid, toplevel bool=true, queryid int8, query text, plans int8=null, "
     "total_plan_time float8=null, min_plan_time float8=null, max_plan_time float8=null, "
     "mean_plan_time float8=null, stddev_plan_time float8=null, "
     "calls int8, total_exec_time float8, min_exec_time float8, "
     "max_exec_time float8, mean_exec_time float8, stddev_exec_time float8, rows int8, "
     "shared_blks_hit int8=null, shared_blks_read int8=null, shared_blks_dirtied int8=null, "
     "shared_blks_written int8=null, local_blks_hit int8=null, local_blks_read int8=null, "
     "local_blks_dirtied int8=null, local_blks_written int8=null, temp_blks_read int8=null, "
     "temp_blks_written int8=null, blk_read_time float8=null, blk_write_time float8=null, "
     "temp_blk_read_time float8=null, temp_blk_write_time float8=null, "
     "wal_records int8=null, wal_fpi int8=null, wal_bytes numeric=null, "
     "jit_functions int8=null, jit_generation_time float8=null, jit_inlining_count int8=null, "
     "jit_inlining_time float8=null, jit_optimization_count int8=null, "
     "jit_optimization_time float8=null, jit_emission_count int8=null, "
     "jit_emission_time float8=null"},
    {12904, "throngdb_stat_latency", ScanLatency, "below_ms float8, statements int8"},
    {12249, "pg_stat_ssl", ScanTls,
     "pid int4, ssl bool, version text, cipher text, bits int4=null, client_dn text=null, "
     "client_serial numeric=null, issuer_dn text=null"},
    {12104, "pg_settings", ScanSettings,
     "name text, setting text, unit text, category text=null, short_desc text, "
     "extra_desc text=null, context text, vartype text, source text, min_val text, max_val text, "
     "enumvals _text, boot_val text, reset_val text, sourcefile text=null, sourceline int4=null, "
     "pending_restart bool"},
    {12222, "pg_stat_activity", ScanActivity,
     "datid oid, datname name, pid int4, leader_pid int4=null, usesysid oid, usename name, "
     "application_name text, client_addr inet, client_hostname text=null, client_port int4, "
     "backend_start timestamptz, xact_start timestamptz, query_start timestamptz, "
     "state_change timestamptz, wait_event_type text, wait_event text, state text, "
     "backend_xid xid, backend_xmin xid=null, query_id int8=null, query text, "
     "backend_type text=client backend"},
    {12095, "pg_prepared_statements", ScanPreparedStatements,
     "name text, statement text, prepare_time timestamptz, parameter_types _regtype, "
     "from_sql bool, generic_plans int8=null, custom_plans int8=null"},
    {12077, "pg_cursors", ScanCursors,
     "name text, statement text, is_holdable bool, is_binary bool, is_scrollable bool, "
     "creation_time timestamptz"},
    {12073, "pg_locks", ScanLocks,
     "locktype text, database oid, relation oid, page int4, tuple int2, virtualxid text=null, "
     "transactionid xid=null, classid oid, objid oid, objsubid int2, virtualtransaction text, "
     "pid int4, mode text, granted bool, fastpath bool, waitstart timestamptz=null"},
    {12900, "throngdb_stat_locks", ScanLockStatistics,
     "name text, acquisitions int8, blocks int8, spin_delays int8, wait_ms float8, "
     "blocks_percent float8, spin_delays_percent float8"},
    {12901, "throngdb_stat_log", ScanLog,
     "end_position int8, flushed_position int8, commits int8, flushes int8, "
     "commits_per_flush float8, file_bytes int8, checkpoints int8"},
    {12902, "throngdb_stat_buffers", ScanBuffers,
     "frames int8, used_frames int8, dirty_frames int8, pages_read int8, pages_written int8, "
     "evictions int8"},
    {12903, "throngdb_stat_retirement", ScanRetirement,
     "unretired_transactions int8, undo_bytes int8, graveyard_bytes int8, newest_csn int8, "
     "oldest_snapshot_csn int8, oldest_snapshot_pid int4"},
    {12266, "pg_stat_database", ScanDatabaseStatistics,
     "datid oid, datname name, numbackends int4, xact_commit int8, xact_rollback int8, "
     "blks_read int8=null, blks_hit int8=null, tup_returned int8=null, tup_fetched int8=null, "
     "tup_inserted int8=null, tup_updated int8=null, tup_deleted int8=null, conflicts int8=null, "
     "temp_files int8=null, temp_bytes int8=null, deadlocks int8=null, "
     "checksum_failures int8=null, checksum_last_failure timestamptz=null, "
     "blk_read_time float8=null, blk_write_time float8=null, session_time float8=null, "
     "active_time float8=null, idle_in_transaction_time float8=null, sessions int8=null, "
     "sessions_abandoned int8=null, sessions_fatal int8=null, sessions_killed int8=null, "
     "stats_reset timestamptz=null"},
};

}  // namespace

std::span<const Relation> ActivityViews() { return kActivityViews; }

}  // namespace throngdb::system
