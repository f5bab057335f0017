// pg_tables and its kin, which give names where the catalogs give oids.
#include "catalog/sequences.h"
#include "system/functions/definitions.h"
#include "system/relation.h"
#include "system/values.h"

namespace throngdb::system {
namespace {

void ScanTableNames(Scan& scan) {
  const CatalogView& catalog = scan.catalog();
  for (const Table* table : scan.Relations<Table>("tablename")) {
    if (RelationLetter(*table) != 'r' && !table->is_partitioned()) continue;
    scan.Emit({catalog.SchemaName(*table), table->name, RoleName(catalog, table->owner),
               TablespaceName(catalog, table->tablespace), !table->indexes.empty(),
               HasTriggers(*table), table->row_security});
  }
}

void ScanViewDefinitions(Scan& scan) {
  const CatalogView& catalog = scan.catalog();
  for (const Table* view : scan.Relations<Table>("viewname")) {
    if (RelationLetter(*view) != 'v') continue;
    scan.Emit({catalog.SchemaName(*view), view->name, RoleName(catalog, view->owner),
               NullIfEmpty(scan.Reads("definition") ? ViewDefinition(scan.session(), *view) : "")});
  }
}

void ScanMaterializedViews(Scan& scan) {
  const CatalogView& catalog = scan.catalog();
  for (const Table* view : scan.Relations<Table>("matviewname")) {
    if (!view->is_materialized()) continue;
    scan.Emit({catalog.SchemaName(*view), view->name, RoleName(catalog, view->owner),
               TablespaceName(catalog, view->tablespace), !view->indexes.empty(),
               view->is_populated,
               scan.Reads("definition") ? ViewDefinition(scan.session(), *view) : ""});
  }
}

void ScanIndexDefinitions(Scan& scan) {
  const CatalogView& catalog = scan.catalog();
  for (const Table* table : scan.Relations<Table>("tablename")) {
    for (const auto& index : table->indexes) {
      scan.Emit({catalog.SchemaName(*table), table->name, index->name,
                 TablespaceName(catalog, index->tablespace),
                 scan.Reads("indexdef") ? IndexDefinition(scan.session(), *index) : ""});
    }
  }
}

void ScanSequenceStates(Scan& scan) {
  const CatalogView& catalog = scan.catalog();
  for (const Table* table : scan.Relations<Table>("sequencename")) {
    if (table->relation_kind != RelationKind::kSequence) continue;
    const Sequence& sequence = table->sequence;
    const SequencePosition position = GetSequencePosition(scan.session().transaction(), *table);
    scan.Emit({catalog.SchemaName(*table), table->name, RoleName(catalog, table->owner),
               sequence.type, sequence.start, sequence.min, sequence.max, sequence.increment,
               sequence.cycle, sequence.cache, OnlyIf(position.is_called, position.last_value)});
  }
}

// Scans and changes are not counted for each table, which would make workers share cache lines.
void ScanTableStatistics(Scan& scan) {
  for (const Table* table : scan.Objects<Table>("relid")) {
    if (!table->holds_rows()) continue;
    scan.Emit({table->oid, scan.catalog().SchemaName(*table), table->name,
               SizeOf(scan.session().transaction().store(), *table).estimated_rows});
  }
}

void ScanIndexStatistics(Scan& scan) {
  for (const Table* table : scan.Objects<Table>("relid")) {
    for (const auto& index : table->indexes) {
      scan.Emit(
          {table->oid, index->oid, scan.catalog().SchemaName(*table), table->name, index->name});
    }
  }
}

void ScanTableReads(Scan& scan) {
  for (const Table* table : scan.Objects<Table>("relid")) {
    if (table->is_stored()) scan.Emit({table->oid, scan.catalog().SchemaName(*table), table->name});
  }
}

constexpr const char* kTableStatisticsColumns =
    "relid oid*, schemaname name, relname name, seq_scan int8=null, seq_tup_read int8=null, "
    "idx_scan int8=null, idx_tup_fetch int8=null, n_tup_ins int8=null, n_tup_upd int8=null, "
    "n_tup_del int8=null, n_tup_hot_upd int8=null, n_live_tup int8, n_dead_tup int8=0, "
    "n_mod_since_analyze int8=null, n_ins_since_vacuum int8=null, last_vacuum timestamptz=null, "
    "last_autovacuum timestamptz=null, last_analyze timestamptz=null, "
    "last_autoanalyze timestamptz=null, vacuum_count int8=null, autovacuum_count int8=null, "
    "analyze_count int8=null, autoanalyze_count int8=null";

constexpr Relation kObjectViews[] = {
    {12033, "pg_tables", ScanTableNames,
     "schemaname name, tablename name*, tableowner name, tablespace name, hasindexes bool, "
     "hasrules bool=false, hastriggers bool, rowsecurity bool"},
    {12028, "pg_views", ScanViewDefinitions,
     "schemaname name, viewname name*, viewowner name, definition text"},
    {12038, "pg_matviews", ScanMaterializedViews,
     "schemaname name, matviewname name*, matviewowner name, tablespace name, hasindexes bool, "
     "ispopulated bool, definition text"},
    {12043, "pg_indexes", ScanIndexDefinitions,
     "schemaname name, tablename name*, indexname name, tablespace name, indexdef text"},
    {12048, "pg_sequences", ScanSequenceStates,
     "schemaname name, sequencename name*, sequenceowner name, data_type regtype, "
     "start_value int8, min_value int8, max_value int8, increment_by int8, cycle bool, "
     "cache_size int8, last_value int8"},
    {12161, "pg_stat_user_tables", ScanTableStatistics, kTableStatisticsColumns},
    {12142, "pg_stat_all_tables", ScanTableStatistics, kTableStatisticsColumns},
    {12192, "pg_stat_user_indexes", ScanIndexStatistics,
     "relid oid*, indexrelid oid, schemaname name, relname name, indexrelname name, "
     "idx_scan int8=null, idx_tup_read int8=null, idx_tup_fetch int8=null"},
    {12183, "pg_stat_all_indexes", ScanIndexStatistics,
     "relid oid*, indexrelid oid, schemaname name, relname name, indexrelname name, "
     "idx_scan int8=null, idx_tup_read int8=null, idx_tup_fetch int8=null"},
    {12179, "pg_statio_user_tables", ScanTableReads,
     "relid oid*, schemaname name, relname name, heap_blks_read int8=null, "
     "heap_blks_hit int8=null, idx_blks_read int8=null, idx_blks_hit int8=null, "
     "toast_blks_read int8=null, toast_blks_hit int8=null, tidx_blks_read int8=null, "
     "tidx_blks_hit int8=null"},
};

}  // namespace

std::span<const Relation> ObjectViews() { return kObjectViews; }

}  // namespace throngdb::system
