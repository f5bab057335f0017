// The views of information_schema that describe schemas, tables, columns and sequences.
#include <algorithm>
#include <set>

#include "system/builtins.h"
#include "system/functions/definitions.h"
#include "system/functions/names.h"
#include "system/information_schema/standard.h"
#include "system/type_facts.h"
#include "system/values.h"
#include "types/collations/collation.h"

namespace throngdb::system {
namespace {

void ScanCatalogName(Scan& scan) { scan.Emit({DatabaseName(scan)}); }

void ScanSchemata(Scan& scan) {
  for (const Schema* schema : scan.catalog().List<Schema>()) {
    if (scan.session().access().Held(*schema) == 0) continue;
    scan.Emit({DatabaseName(scan), schema->name, RoleName(scan.catalog(), schema->owner)});
  }
}

void ScanStandardTables(Scan& scan) {
  for (const Table* table : ShownRelations(scan, "table_name", "rpv")) {
    const char* type = RelationLetter(*table) == 'v' ? "VIEW" : "BASE TABLE";
    if (scan.catalog().IsTemporary(*table)) type = "LOCAL TEMPORARY";
    scan.Emit({DatabaseName(scan), scan.catalog().SchemaName(*table), table->name, type,
               YesOrNo(scan.Reads("is_insertable_into") && IsInsertable(scan.session(), *table))});
  }
}

void EmitColumn(Scan& scan, const Table& table, size_t position, bool updatable) {
  const CatalogView& catalog = scan.catalog();
  const Column& column = table.columns[position];
  const UserType* domain =
      IsShownAsDomain(catalog.TypeOf(column.type)) ? catalog.Find<UserType>(column.type) : nullptr;
  const TypeFacts facts = domain != nullptr ? FactsOf(catalog, domain->base, domain->base_typmod)
                                            : FactsOf(catalog, column.type, column.typmod);
  const std::string_view database = DatabaseName(scan);
  const bool reads_expression =
      scan.Reads(column.generated ? "generation_expression" : "column_default");
  const std::string expression = reads_expression ? DefaultText(scan.session(), table, column) : "";
  const bool collated = column.collation != 0 && column.collation != oid::kDefaultCollation;
  const bool in_domain = domain != nullptr;
  const bool is_identity = column.identity != Identity::kNone;
  const Sequence sequence =
      is_identity ? catalog.Get<Table>(column.identity_sequence).sequence : Sequence();
  const auto identity = [&](int64_t number) {
    return OnlyIf(is_identity, scan.arena().Copy(std::to_string(number)));
  };
  scan.Emit(
      {database,
       catalog.SchemaName(table),
       table.name,
       column.name,
       position + 1,
       OnlyIf(!column.generated, NullIfEmpty(expression)),
       YesOrNo(!column.not_null && table.FindNotNull(table.FindColumn(column.name)) == nullptr &&
               !(in_domain && domain->not_null)),
       facts.data_type,
       facts.length,
       facts.octets,
       facts.precision,
       facts.radix,
       facts.scale,
       facts.datetime_precision,
       facts.interval_type,
       OnlyIf(collated, database),
       OnlyIf(collated, "pg_catalog"),
       OnlyIf(collated, CollationName(column.collation)),
       OnlyIf(in_domain, database),
       in_domain ? Value::Bytes(catalog.SchemaName(*domain)) : Value(),
       in_domain ? Value::Bytes(domain->name) : Value(),
       database,
       facts.udt_schema,
       facts.udt_name,
       std::to_string(position + 1),
       YesOrNo(is_identity),
       OnlyIf(is_identity, column.identity == Identity::kAlways ? "ALWAYS" : "BY DEFAULT"),
       identity(sequence.start),
       identity(sequence.increment),
       identity(sequence.max),
       identity(sequence.min),
       YesOrNo(sequence.cycle),
       column.generated ? "ALWAYS" : "NEVER",
       OnlyIf(column.generated, expression),
       YesOrNo(updatable)});
}

void ScanColumns(Scan& scan) {
  for (const Table* table : ShownRelations(scan, "table_name", "rpv")) {
    for (size_t i = 0; i < table->columns.size(); ++i) {
      if (table->columns[i].dropped || table->columns[i].is_unlisted) continue;
      EmitColumn(
          scan, *table, i,
          scan.Reads("is_updatable") && IsUpdatable(scan.session(), *table, static_cast<int>(i)));
    }
  }
}

void ScanStandardViews(Scan& scan) {
  constexpr const char* kCheckOptions[] = {"NONE", "LOCAL", "CASCADED"};
  for (const Table* view : ShownRelations(scan, "table_name", "v")) {
    scan.Emit({DatabaseName(scan), scan.catalog().SchemaName(*view), view->name,
               NullIfEmpty(ViewDefinition(scan.session(), *view)),
               kCheckOptions[Raw(view->view_check)], YesOrNo(IsUpdatable(scan.session(), *view)),
               YesOrNo(IsInsertable(scan.session(), *view)),
               YesOrNo(view->HasInsteadTrigger(TriggerEvent::kUpdate)),
               YesOrNo(view->HasInsteadTrigger(TriggerEvent::kDelete)),
               YesOrNo(view->HasInsteadTrigger(TriggerEvent::kInsert))});
  }
}

void ScanViewTableUsage(Scan& scan) {
  const CatalogView& catalog = scan.catalog();
  for (const Table* view : ShownRelations(scan, "view_name", "v")) {
    std::set<Oid> seen;
    for (const ObjectRef& reference : view->query.references) {
      const auto* table = catalog.Find<Table>(reference.oid);
      if (table == nullptr || table->relation_kind == RelationKind::kSequence ||
          !seen.insert(table->oid).second)
        continue;
      scan.Emit({DatabaseName(scan), catalog.SchemaName(*view), view->name, DatabaseName(scan),
                 catalog.SchemaName(*table), table->name});
    }
  }
}

void ScanStandardSequences(Scan& scan) {
  for (const Table* table : ShownRelations(scan, "sequence_name", "S")) {
    const Sequence& sequence = table->sequence;
    if (sequence.is_identity) continue;
    const TypeFacts facts = FactsOf(scan.catalog(), sequence.type, -1);
    scan.Emit({DatabaseName(scan), scan.catalog().SchemaName(*table), table->name, facts.data_type,
               facts.precision, std::to_string(sequence.start), std::to_string(sequence.min),
               std::to_string(sequence.max), std::to_string(sequence.increment),
               YesOrNo(sequence.cycle)});
  }
}

void ScanViewColumnUsage(Scan& scan) {
  const CatalogView& catalog = scan.catalog();
  for (const Table* view : ShownRelations(scan, "view_name", "v")) {
    for (const ObjectRef& reference : view->query.references) {
      const auto* table = catalog.Find<Table>(reference.oid);
      if (table == nullptr || reference.attnum <= 0) continue;
      scan.Emit({DatabaseName(scan), catalog.SchemaName(*view), view->name, DatabaseName(scan),
                 catalog.SchemaName(*table), table->name,
                 table->columns[reference.attnum - 1].name});
    }
  }
}

constexpr Relation kStandardTableViews[] = {
    {13002, "information_schema_catalog_name", ScanCatalogName, "catalog_name name"},
    {13003, "schemata", ScanSchemata,
     "catalog_name name, schema_name name, schema_owner name, "
     "default_character_set_catalog name=null, default_character_set_schema name=null, "
     "default_character_set_name name=null, sql_path varchar=null"},
    {13004, "tables", ScanStandardTables,
     "table_catalog name, table_schema name, table_name name*, table_type varchar, "
     "self_referencing_column_name name=null, reference_generation varchar=null, "
     "user_defined_type_catalog name=null, user_defined_type_schema name=null, "
     "user_defined_type_name name=null, is_insertable_into varchar, is_typed varchar=NO, "
     "commit_action varchar=null"},
    {13005, "columns", ScanColumns,
     "table_catalog name, table_schema name, table_name name*, column_name name, "
     "ordinal_position int4, column_default varchar, is_nullable varchar, data_type varchar, "
     "character_maximum_length int4, character_octet_length int4, numeric_precision int4, "
     "numeric_precision_radix int4, numeric_scale int4, datetime_precision int4, "
     "interval_type varchar, interval_precision int4=null, character_set_catalog name=null, "
     "character_set_schema name=null, character_set_name name=null, collation_catalog name, "
     "collation_schema name, collation_name name, domain_catalog name, domain_schema name, "
     "domain_name name, udt_catalog name, udt_schema name, udt_name name, "
     "scope_catalog name=null, scope_schema name=null, scope_name name=null, "
     "maximum_cardinality int4=null, dtd_identifier name, is_self_referencing varchar=NO, "
     "is_identity varchar, identity_generation varchar, identity_start varchar, "
     "identity_increment varchar, identity_maximum varchar, identity_minimum varchar, "
     "identity_cycle varchar, is_generated varchar, generation_expression varchar, "
     "is_updatable varchar"},
    {13006, "views", ScanStandardViews,
     "table_catalog name, table_schema name, table_name name*, view_definition varchar, "
     "check_option varchar, is_updatable varchar, is_insertable_into varchar, "
     "is_trigger_updatable varchar, is_trigger_deletable varchar, "
     "is_trigger_insertable_into varchar"},
    {13007, "view_table_usage", ScanViewTableUsage,
     "view_catalog name, view_schema name, view_name name*, table_catalog name, table_schema name, "
     "table_name name"},
    {13008, "sequences", ScanStandardSequences,
     "sequence_catalog name, sequence_schema name, sequence_name name*, data_type varchar, "
     "numeric_precision int4, numeric_precision_radix int4=2, numeric_scale int4=0, "
     "start_value varchar, minimum_value varchar, maximum_value varchar, increment varchar, "
     "cycle_option varchar"},
    {13025, "view_column_usage", ScanViewColumnUsage,
     "view_catalog name, view_schema name, view_name name*, table_catalog name, table_schema name, "
     "table_name name, column_name name"},
};

}  // namespace

std::vector<const Table*> ShownRelations(const Scan& scan, std::string_view name_column,
                                         std::string_view letters) {
  std::vector<const Table*> tables = scan.Relations<Table>(name_column);
  const Oid own_schema = scan.session().search_path().temporary;
  std::erase_if(tables, [&](const Table* table) {
    return letters.find(RelationLetter(*table)) == std::string_view::npos ||
           (table->schema != own_schema && scan.catalog().IsTemporary(*table)) ||
           scan.session().access().HeldOnAnyColumn(*table) == 0;
  });
  return tables;
}

std::span<const Relation> StandardTableViews() { return kStandardTableViews; }

}  // namespace throngdb::system
