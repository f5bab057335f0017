// The catalogs of relations and their parts.
#include <algorithm>

#include "catalog/partitions.h"
#include "system/builtins.h"
#include "system/functions/definitions.h"
#include "system/functions/privileges.h"
#include "system/relation.h"
#include "system/values.h"

namespace throngdb::system {
namespace {

// The unit of relpages, whatever the size of our own pages.
constexpr uint64_t kReportedPageBytes = 8192;

char PersistenceLetter(const Table& table) {
  if (table.persistence == Persistence::kLogged) return 'p';
  return table.persistence == Persistence::kUnlogged ? 'u' : 't';
}

template <typename T>
std::vector<const T*> WantedRelations(const Scan& scan) {
  return scan.WantedOid("oid") ? scan.Objects<T>("oid") : scan.Relations<T>("relname");
}

bool HasParts(const CatalogView& catalog, const Index& index) {
  return std::ranges::any_of(catalog.Dependents(index.oid), [](const Object* dependent) {
    return dependent->kind == ObjectKind::kIndex;
  });
}

// pg_dump asks PostgreSQL 15 for no NOT NULL constraints, but copies the definition of any check.
ConstraintKind ShownKind(const Scan& scan, const Constraint& constraint) {
  return constraint.type == ConstraintKind::kNotNull && scan.is_for_dump() ? ConstraintKind::kCheck
                                                                           : constraint.type;
}

// To a dump it is false where a plain NOT NULL would contradict the column's constraint.
bool ShowsNotNull(const Scan& scan, const Table& table, int column) {
  const Constraint* own = table.FindNotNull(column);
  if (own == nullptr) return table.columns[column].not_null;
  return !scan.is_for_dump() || (own->validated && !own->no_inherit);
}

void ScanClass(Scan& scan) {
  const CatalogView& catalog = scan.catalog();
  const TableStore& store = scan.session().transaction().store();
  const bool reads_sizes = scan.Reads("relpages") || scan.Reads("reltuples");
  const auto size_of = [&](const Object& relation) {
    return reads_sizes ? SizeOf(store, relation) : FileSize();
  };
  const auto pages_of = [&](const Object& relation) {
    return size_of(relation).bytes / kReportedPageBytes;
  };
  const auto rows_of = [&](const Table& table) {
    return static_cast<double>(static_cast<float>(size_of(table).estimated_rows));
  };
  for (const Table* table : WantedRelations<Table>(scan)) {
    const char letter = RelationLetter(*table);
    const bool is_heap = letter == 'r' || letter == 'm';
    const auto checks = std::ranges::count_if(table->constraints, [&](const auto& constraint) {
      return ShownKind(scan, *constraint) == ConstraintKind::kCheck;
    });
    // pg_dump 15 looks for foreign keys only where there are triggers, and one NOT ENFORCED has
    // none.
    const bool hints_at_keys =
        scan.is_for_dump() &&
        std::ranges::count(table->constraints, ConstraintKind::kForeignKey, &Constraint::type) > 0;
    scan.Emit({table->oid,
               table->name,
               table->schema,
               table->row_type,
               table->owner,
               is_heap ? kHeapMethod : 0,
               Raw(table->file),
               table->tablespace,
               pages_of(*table),
               table->is_stored() ? rows_of(*table) : -1.0,
               !table->indexes.empty(),
               PersistenceLetter(*table),
               letter,
               std::ranges::count(table->columns, false, &Column::is_unlisted),
               checks,
               !table->query.empty(),
               HasTriggers(*table) || hints_at_keys,
               table->is_partitioned() && !PartitionsOf(catalog, *table).all().empty(),
               table->row_security,
               table->forces_row_security,
               table->is_populated,
               is_heap || letter == 'p' ? table->replica_identity : 'n',
               table->parent != 0,
               RelationAclArray(scan, table->acl),
               OptionsArray(table->options, scan.arena()),
               table->parent != 0 ? NodeTree(TreeKind::kPartitionBound, table->oid, scan.arena())
                                  : Value::Null()});
  }
  for (const Index* index : WantedRelations<Index>(scan)) {
    const auto& table = catalog.Get<Table>(index->table);
    scan.Emit({index->oid,
               index->name,
               index->schema,
               0,
               table.owner,
               index->method->oid,
               Raw(index->file),
               index->tablespace,
               pages_of(*index),
               rows_of(table),
               false,
               PersistenceLetter(table),
               table.is_partitioned() ? 'I' : 'i',
               index->keys.size() + index->included.size(),
               0,
               false,
               false,
               table.is_partitioned() && HasParts(catalog, *index),
               false,
               false,
               true,
               'n',
               index->parent != 0,
               Value(),
               OptionsArray(index->options, scan.arena()),
               Value()});
  }
}

void EmitAttribute(Scan& scan, Oid relation, int number, const Column& column,
                   const Table* table = nullptr) {
  const bool is_inherited = table != nullptr && table->parent != 0 && !column.dropped;
  const CatalogView& catalog = scan.catalog();
  const Type& type = catalog.TypeOf(column.dropped ? oid::kInt4 : column.type);
  const StorageTraits traits = TraitsOf(catalog, type);
  scan.Emit({relation,
             column.name,
             column.dropped ? 0 : column.type,
             column.statistics_target,
             type.length,
             number,
             column.dimensions,
             column.typmod,
             traits.by_value,
             traits.alignment,
             column.storage != 0 ? column.storage : traits.storage,
             table != nullptr ? ShowsNotNull(scan, *table, number - 1) : column.not_null,
             !column.default_value.empty(),
             static_cast<char>(column.identity),
             column.is_virtual  ? 'v'
             : column.generated ? 's'
                                : '\0',
             column.dropped,
             !is_inherited,
             is_inherited,
             column.collation,
             AclArray(catalog, column.acl, scan.arena()),
             OptionsArray(column.options, scan.arena())});
}

void EmitSystemAttributes(Scan& scan, Oid table) {
  constexpr std::pair<const char*, Oid> kSystemColumns[] = {
      {"ctid", oid::kTid}, {"xmin", oid::kXid}, {"cmin", oid::kCid},
      {"xmax", oid::kXid}, {"cmax", oid::kCid}, {"tableoid", oid::kOid}};
  int number = 0;
  for (const auto& [name, type] : kSystemColumns) {
    EmitAttribute(scan, table, --number,
                  {.name = name, .type = type, .not_null = true, .statistics_target = 0});
  }
}

// What PostgreSQL's index stores in place of the key. 0 if it stores the key.
Oid EntryType(const CatalogView& catalog, const Index& index, const KeyColumn& key) {
  const Oid own = key.key_class != nullptr ? key.key_class->entry_type : oid::kNone;
  if (own == oid::kAnyElement) return catalog.BaseTypeOf(key.type).element;
  return own != oid::kNone ? own : index.method->entry_type;
}

void ScanAttribute(Scan& scan) {
  for (const Table* table : scan.Objects<Table>("attrelid")) {
    int number = 0;
    for (const Column& column : table->columns) {
      if (!column.is_unlisted) EmitAttribute(scan, table->oid, ++number, column, table);
    }
    if (table->holds_rows()) EmitSystemAttributes(scan, table->oid);
  }
  for (const Index* index : scan.Objects<Index>("attrelid")) {
    int number = 0;
    for (const KeyColumn& key : index->keys) {
      if (const Oid type = EntryType(scan.catalog(), *index, key); type != oid::kNone) {
        EmitAttribute(
            scan, index->oid, ++number,
            {.name = key.name, .type = type, .collation = scan.catalog().TypeOf(type).collation});
        continue;
      }
      EmitAttribute(
          scan, index->oid, ++number,
          {.name = key.name, .type = key.type, .typmod = key.typmod, .collation = key.collation});
    }
    for (const int position : index->included) {
      const Column& column = scan.catalog().Get<Table>(index->table).columns[position];
      EmitAttribute(scan, index->oid, ++number,
                    {.name = column.name, .type = column.type, .typmod = column.typmod});
    }
  }
}

void ScanDefaults(Scan& scan) {
  for (const Table* table : scan.Objects<Table>("adrelid")) {
    for (int i = 0; i < std::ssize(table->columns); ++i) {
      const Column& column = table->columns[i];
      if (column.default_value.empty()) continue;
      scan.Emit(
          {column.default_oid, table->oid, i + 1,
           NodeTree(TreeKind::kColumnDefault, table->oid, column.default_value, scan.arena(), i)});
    }
  }
}

void EmitIndex(Scan& scan, const Index& index) {
  std::vector<int64_t> columns;
  std::vector<int64_t> collations;
  std::vector<int64_t> classes;
  std::vector<int64_t> flags;
  for (const KeyColumn& key : index.keys) {
    columns.push_back(key.column + 1);
    collations.push_back(key.collation);
    classes.push_back(key.class_oid());
    flags.push_back((key.descending ? 1 : 0) | (key.nulls_first ? 2 : 0));
  }
  for (const int position : index.included) columns.push_back(position + 1);
  Arena& arena = scan.arena();
  scan.Emit(
      {index.oid, index.table, columns.size(), index.keys.size(), index.unique,
       index.nulls_not_distinct, index.primary, !index.deferrable, index.clustered, index.valid,
       index.ready, index.replica_identity, Vector(oid::kInt2, columns, arena),
       Vector(oid::kOid, collations, arena), Vector(oid::kOid, classes, arena),
       Vector(oid::kInt2, flags, arena),
       index.has_expressions() ? NodeTree(TreeKind::kIndexKeys, index.oid, arena) : Value::Null(),
       NodeTree(TreeKind::kIndexPredicate, index.oid, index.predicate, arena)});
}

void ScanIndexes(Scan& scan) {
  if (!scan.WantedOid("indrelid")) {
    for (const Index* index : scan.Objects<Index>("indexrelid")) EmitIndex(scan, *index);
    return;
  }
  for (const Table* table : scan.Objects<Table>("indrelid")) {
    for (const auto& index : table->indexes) EmitIndex(scan, *index);
  }
}

void EmitConstraint(Scan& scan, const Constraint& constraint) {
  const bool is_foreign = constraint.type == ConstraintKind::kForeignKey;
  const bool is_key = is_foreign || constraint.index != 0 || constraint.type == ConstraintKind{'t'};
  const auto if_foreign = [&](auto letter) { return is_foreign ? static_cast<char>(letter) : ' '; };
  Arena& arena = scan.arena();
  scan.Emit({constraint.oid,
             constraint.name,
             constraint.schema,
             static_cast<char>(ShownKind(scan, constraint)),
             constraint.deferrable,
             constraint.initially_deferred,
             constraint.validated,
             constraint.table,
             constraint.domain,
             constraint.index,
             is_key ? constraint.parent : 0,
             constraint.referenced_table,
             if_foreign(constraint.on_update),
             if_foreign(constraint.on_delete),
             if_foreign(constraint.match_full ? 'f' : 's'),
             constraint.parent == 0,
             constraint.parent != 0,
             constraint.no_inherit ||
                 (is_key && constraint.parent == 0 &&
                  !(is_foreign && scan.catalog().Get<Table>(constraint.table).is_partitioned())),
             ColumnNumbers(constraint.columns, arena),
             ColumnNumbers(constraint.referenced_columns, arena),
             ColumnNumbers(constraint.on_delete_columns, arena),
             NodeTree(TreeKind::kCheck, constraint.oid, constraint.check, arena),
             constraint.enforced});
}

void EmitConstraintTriggers(Scan& scan, const Table& table) {
  for (const auto& trigger : table.triggers) {
    if (trigger->constraint_oid == 0) continue;
    Constraint shown;
    static_cast<Object&>(shown) = *trigger;
    shown.oid = trigger->constraint_oid;
    shown.type = ConstraintKind{'t'};
    shown.table = table.oid;
    shown.deferrable = trigger->deferrable;
    shown.initially_deferred = trigger->initially_deferred;
    EmitConstraint(scan, shown);
  }
}

void ScanConstraints(Scan& scan) {
  const auto emit_all = [&](const auto& constraints) {
    for (const auto& constraint : constraints) EmitConstraint(scan, *constraint);
  };
  // Zero is a value of these columns too, and names no object.
  const auto wants = [&](std::string_view column) {
    return scan.WantedOid(column).value_or(0) != 0;
  };
  if (wants("conrelid")) {
    for (const Table* table : scan.Objects<Table>("conrelid")) {
      emit_all(table->constraints);
      EmitConstraintTriggers(scan, *table);
    }
  } else if (wants("confrelid")) {
    for (const Table* table : scan.Objects<Table>("confrelid")) emit_all(table->referenced_by);
  } else if (wants("contypid")) {
    for (const UserType* domain : scan.Objects<UserType>("contypid")) emit_all(domain->constraints);
  } else {
    const std::vector<const Constraint*> constraints = scan.Objects<Constraint>("oid");
    emit_all(constraints);
    if (scan.WantedOid("oid") && (!constraints.empty() || !wants("oid"))) return;
    for (const Table* table : scan.catalog().List<Table>()) EmitConstraintTriggers(scan, *table);
  }
}

void ScanSequences(Scan& scan) {
  for (const Table* table : scan.Objects<Table>("seqrelid")) {
    if (table->relation_kind != RelationKind::kSequence) continue;
    const Sequence& sequence = table->sequence;
    scan.Emit({table->oid, sequence.type, sequence.start, sequence.increment, sequence.max,
               sequence.min, sequence.cache, sequence.cycle});
  }
}

void ScanRules(Scan& scan) {
  for (const Table* view : scan.Objects<Table>("ev_class")) {
    if (view->query.empty()) continue;
    scan.Emit({view->rule_oid, view->oid,
               NodeTree(TreeKind::kView, view->oid, view->query, scan.arena())});
  }
}

constexpr Relation kTableCatalogs[] = {
    {kPgClass, "pg_class", ScanClass,
     "oid oid*, relname name*, relnamespace oid, reltype oid, reloftype oid=0, relowner oid, "
     "relam oid, relfilenode oid, reltablespace oid, relpages int4, reltuples float4, "
     "relallvisible int4=0, reltoastrelid oid=0, relhasindex bool, relisshared bool=false, "
     "relpersistence char, relkind char, relnatts int2, relchecks int2, relhasrules bool, "
     "relhastriggers bool, relhassubclass bool, relrowsecurity bool, "
     "relforcerowsecurity bool, relispopulated bool, relreplident char, "
     "relispartition bool, relrewrite oid=0, relfrozenxid xid=0, relminmxid xid=0, "
     "relacl _aclitem, reloptions _text, relpartbound pg_node_tree"},
    {1249, "pg_attribute", ScanAttribute,
     "attrelid oid*, attname name, atttypid oid, attstattarget int4, attlen int2, attnum int2, "
     "attndims int4, attcacheoff int4=-1, atttypmod int4, attbyval bool, attalign char, "
     "attstorage char, attcompression char=, attnotnull bool, atthasdef bool, "
     "atthasmissing bool=false, attidentity char, attgenerated char, attisdropped bool, "
     "attislocal bool, attinhcount int4, attcollation oid, attacl _aclitem, "
     "attoptions _text, attfdwoptions _text=null, attmissingval _text=null"},
    {kPgAttrdef, "pg_attrdef", ScanDefaults,
     "oid oid, adrelid oid*, adnum int2, adbin pg_node_tree"},
    {2610, "pg_index", ScanIndexes,
     "indexrelid oid*, indrelid oid*, indnatts int2, indnkeyatts int2, indisunique bool, "
     "indnullsnotdistinct bool, indisprimary bool, indisexclusion bool=false, indimmediate bool, "
     "indisclustered bool, indisvalid bool, indcheckxmin bool=false, indisready bool, "
     "indislive bool=true, indisreplident bool, indkey int2vector, indcollation oidvector, "
     "indclass oidvector, indoption int2vector, indexprs pg_node_tree, indpred pg_node_tree"},
    {kPgConstraint, "pg_constraint", ScanConstraints,
     "oid oid*, conname name, connamespace oid, contype char, condeferrable bool, "
     "condeferred bool, convalidated bool, conrelid oid*, contypid oid*, conindid oid, "
     "conparentid oid, confrelid oid*, confupdtype char, confdeltype char, confmatchtype char, "
     "conislocal bool, coninhcount int4, connoinherit bool, conkey _int2, confkey _int2, "
     "conpfeqop _oid=null, conppeqop _oid=null, conffeqop _oid=null, confdelsetcols _int2, "
     "conexclop _oid=null, conbin pg_node_tree, +conenforced bool"},
    {2224, "pg_sequence", ScanSequences,
     "seqrelid oid*, seqtypid oid, seqstart int8, seqincrement int8, seqmax int8, seqmin int8, "
     "seqcache int8, seqcycle bool"},
    {kPgRewrite, "pg_rewrite", ScanRules,
     "oid oid, rulename name=_RETURN, ev_class oid*, ev_type char=1, ev_enabled char=O, "
     "is_instead bool=true, ev_qual pg_node_tree=<>, ev_action pg_node_tree"},
};

}  // namespace

std::span<const Relation> TableCatalogs() { return kTableCatalogs; }

}  // namespace throngdb::system
