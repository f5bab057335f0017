// The views of information_schema that describe schemas, tables, columns and domains.
#include <algorithm>
#include <set>

#include "commands/system/builtins.h"
#include "commands/system/definitions.h"
#include "commands/system/names.h"
#include "commands/system/privileges.h"
#include "commands/system/standard.h"
#include "commands/system/values.h"
#include "parser/ast_query.h"
#include "parser/parser.h"
#include "planner/definitions.h"

namespace throngdb::system {
namespace {

// A type, as the standard describes it.
struct TypeFacts {
  std::string data_type;
  std::string_view udt_schema = "pg_catalog";
  std::string_view udt_name;
  std::optional<int64_t> length;
  std::optional<int64_t> octets;
  std::optional<int> precision;
  std::optional<int> radix;
  std::optional<int> scale;
  std::optional<int> datetime_precision;
  std::optional<std::string> interval_type;
};

void AddNumberFacts(Oid type, int32_t typmod, TypeFacts& facts) {
  constexpr std::pair<Oid, int> kBits[] = {
      {oid::kInt2, 16}, {oid::kInt4, 32}, {oid::kInt8, 64}, {oid::kFloat4, 24}, {oid::kFloat8, 53}};
  for (const auto& [known, bits] : kBits) {
    if (known != type) continue;
    facts.precision = bits;
    facts.radix = 2;
    if (type != oid::kFloat4 && type != oid::kFloat8) facts.scale = 0;
  }
  if (type != oid::kNumeric) return;
  facts.radix = 10;
  if (typmod < 0) return;
  facts.precision = (typmod - 4) >> 16;
  facts.scale = (typmod - 4) & 0xFFFF;
}

void AddTimeFacts(const Type& type, int32_t typmod, TypeFacts& facts) {
  constexpr int kMicroseconds = 6;
  if (type.category == TypeCategory::kDateTime) {
    facts.datetime_precision = type.oid == oid::kDate ? 0 : typmod < 0 ? kMicroseconds : typmod;
  } else if (type.oid == oid::kInterval) {
    facts.datetime_precision = std::min(typmod & 0xFFFF, kMicroseconds);
    std::string text = type.Format(typmod);
    if (const size_t space = text.find(' '); space != std::string::npos) {
      for (char& c : text) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
      facts.interval_type = text.substr(space + 1);
    }
  }
}

TypeFacts FactsOf(const CatalogView& catalog, Oid number, int32_t typmod) {
  const Type& type = catalog.TypeOf(number);
  TypeFacts facts{.data_type = type.sql_name, .udt_name = type.name};
  if (const auto* user_type = catalog.Find<UserType>(number)) {
    facts.data_type = "USER-DEFINED";
    facts.udt_schema = catalog.SchemaName(*user_type);
  }
  if (type.is_array()) facts.data_type = "ARRAY";
  if (number == oid::kText || number == oid::kVarchar || number == oid::kBpchar) {
    if (typmod >= 0) facts.length = typmod - 4;
    facts.octets = facts.length ? *facts.length * 4 : int64_t{1} << 30;
  }
  if ((number == oid::kBit || number == oid::kVarbit) && typmod >= 0) facts.length = typmod;
  AddNumberFacts(number, typmod, facts);
  if (!type.is_domain()) AddTimeFacts(type, typmod, facts);
  return facts;
}

bool IsUpdatable(const Scan& scan, const Table& table) {
  if (table.query.empty()) return RelationLetter(table) == 'r';
  Arena arena;
  return BindView(scan.session(), ParseStatement(table.query.text, arena).As<ast::Select>())
      .updatable;
}

void ScanCatalogName(Scan& scan) { scan.Emit({DatabaseName(scan)}); }

void ScanSchemata(Scan& scan) {
  for (const Schema* schema : scan.catalog().List<Schema>()) {
    scan.Emit({DatabaseName(scan), schema->name, RoleName(scan.catalog(), schema->owner)});
  }
}

void ScanStandardTables(Scan& scan) {
  for (const Table* table : ShownRelations(scan, "table", "rv")) {
    const char* type = RelationLetter(*table) == 'v' ? "VIEW" : "BASE TABLE";
    if (scan.catalog().IsTemporary(*table)) type = "LOCAL TEMPORARY";
    scan.Emit({DatabaseName(scan), scan.catalog().SchemaName(*table), table->name, type,
               YesOrNo(IsUpdatable(scan, *table))});
  }
}

void EmitColumn(Scan& scan, const Table& table, size_t position, bool updatable) {
  const CatalogView& catalog = scan.catalog();
  const Column& column = table.columns[position];
  const UserType* domain =
      catalog.TypeOf(column.type).is_domain() ? catalog.Find<UserType>(column.type) : nullptr;
  const TypeFacts facts = domain != nullptr ? FactsOf(catalog, domain->base, domain->base_typmod)
                                            : FactsOf(catalog, column.type, column.typmod);
  const std::string_view database = DatabaseName(scan);
  const std::string expression = DefaultText(scan.session(), table, column);
  const bool collated = column.collation != 0 && column.collation != oid::kDefaultCollation;
  const bool in_domain = domain != nullptr;
  const bool is_identity = column.identity != Identity::kNone;
  const Sequence sequence =
      is_identity ? catalog.Get<Table>(column.identity_sequence).sequence : Sequence();
  const auto identity = [&](int64_t number) {
    return OnlyIf(is_identity, scan.arena().Copy(std::to_string(number)));
  };
  scan.Emit({database,
             catalog.SchemaName(table),
             table.name,
             column.name,
             position + 1,
             OnlyIf(!column.generated, NullIfEmpty(expression)),
             YesOrNo(!column.not_null && !(in_domain && domain->not_null)),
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
  for (const Table* table : ShownRelations(scan, "table", "rv")) {
    const bool updatable = IsUpdatable(scan, *table);
    for (size_t i = 0; i < table->columns.size(); ++i) {
      if (!table->columns[i].dropped && scan.Wants("column_name", table->columns[i].name))
        EmitColumn(scan, *table, i, updatable);
    }
  }
}

void ScanStandardViews(Scan& scan) {
  constexpr const char* kCheckOptions[] = {"NONE", "LOCAL", "CASCADED"};
  for (const Table* view : ShownRelations(scan, "table", "v")) {
    const char* updatable = YesOrNo(IsUpdatable(scan, *view));
    scan.Emit({DatabaseName(scan), scan.catalog().SchemaName(*view), view->name,
               NullIfEmpty(ViewDefinition(scan.session(), *view)),
               kCheckOptions[Raw(view->view_check)], updatable, updatable});
  }
}

void ScanViewTableUsage(Scan& scan) {
  const CatalogView& catalog = scan.catalog();
  for (const Table* view : ShownRelations(scan, "view", "v")) {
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
  for (const Table* table : ShownRelations(scan, "sequence", "S")) {
    const Sequence& sequence = table->sequence;
    if (sequence.is_identity) continue;
    const TypeFacts facts = FactsOf(scan.catalog(), sequence.type, -1);
    scan.Emit({DatabaseName(scan), scan.catalog().SchemaName(*table), table->name, facts.data_type,
               facts.precision, std::to_string(sequence.start), std::to_string(sequence.min),
               std::to_string(sequence.max), std::to_string(sequence.increment),
               YesOrNo(sequence.cycle)});
  }
}

void ScanDomains(Scan& scan) {
  const std::string_view database = DatabaseName(scan);
  for (const UserType* domain : scan.catalog().List<UserType>()) {
    if (domain->type_kind != UserTypeKind::kDomain) continue;
    const TypeFacts facts = FactsOf(scan.catalog(), domain->base, domain->base_typmod);
    const Oid collation = domain->type.collation;
    const bool collated = collation != 0 && collation != oid::kDefaultCollation;
    scan.Emit({database, scan.catalog().SchemaName(*domain), domain->name, facts.data_type,
               facts.length, facts.octets, OnlyIf(collated, database),
               OnlyIf(collated, "pg_catalog"), OnlyIf(collated, CollationName(collation)),
               facts.precision, facts.radix, facts.scale, facts.datetime_precision,
               facts.interval_type, NullIfEmpty(DomainDefaultText(scan.session(), *domain)),
               database, facts.udt_schema, facts.udt_name});
  }
}

void ScanTablePrivileges(Scan& scan) {
  const CatalogView& catalog = scan.catalog();
  for (const Table* table : ShownRelations(scan, "table", "rv")) {
    for (const AclItem& item : EffectiveAcl(*table)) {
      for (int bit = 0; bit < kPrivilegeCount; ++bit) {
        if ((item.privileges >> bit & 1) == 0) continue;
        scan.Emit({RoleName(catalog, item.grantor),
                   item.grantee == kPublicRole ? "PUBLIC" : RoleName(catalog, item.grantee),
                   DatabaseName(scan), catalog.SchemaName(*table), table->name, PrivilegeName(bit),
                   YesOrNo(item.grantee == table->owner || (item.grantable >> bit & 1) != 0),
                   YesOrNo(PrivilegeName(bit) == "SELECT")});
      }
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
     "table_catalog name, table_schema name, table_name name, table_type varchar, "
     "self_referencing_column_name name=null, reference_generation varchar=null, "
     "user_defined_type_catalog name=null, user_defined_type_schema name=null, "
     "user_defined_type_name name=null, is_insertable_into varchar, is_typed varchar=NO, "
     "commit_action varchar=null"},
    {13005, "columns", ScanColumns,
     "table_catalog name, table_schema name, table_name name, column_name name, "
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
     "table_catalog name, table_schema name, table_name name, view_definition varchar, "
     "check_option varchar, is_updatable varchar, is_insertable_into varchar, "
     "is_trigger_updatable varchar=NO, is_trigger_deletable varchar=NO, "
     "is_trigger_insertable_into varchar=NO"},
    {13007, "view_table_usage", ScanViewTableUsage,
     "view_catalog name, view_schema name, view_name name, table_catalog name, table_schema name, "
     "table_name name"},
    {13008, "sequences", ScanStandardSequences,
     "sequence_catalog name, sequence_schema name, sequence_name name, data_type varchar, "
     "numeric_precision int4, numeric_precision_radix int4=2, numeric_scale int4=0, "
     "start_value varchar, minimum_value varchar, maximum_value varchar, increment varchar, "
     "cycle_option varchar"},
    {13009, "domains", ScanDomains,
     "domain_catalog name, domain_schema name, domain_name name, data_type varchar, "
     "character_maximum_length int4, character_octet_length int4, "
     "character_set_catalog name=null, character_set_schema name=null, "
     "character_set_name name=null, collation_catalog name, collation_schema name, "
     "collation_name name, numeric_precision int4, numeric_precision_radix int4, "
     "numeric_scale int4, datetime_precision int4, interval_type varchar, "
     "interval_precision int4=null, domain_default varchar, udt_catalog name, udt_schema name, "
     "udt_name name, scope_catalog name=null, scope_schema name=null, scope_name name=null, "
     "maximum_cardinality int4=null, dtd_identifier name=1"},
    {13010, "table_privileges", ScanTablePrivileges,
     "grantor name, grantee name, table_catalog name, table_schema name, table_name name, "
     "privilege_type varchar, is_grantable varchar, with_hierarchy varchar"},
    {13011, "role_table_grants", ScanTablePrivileges,
     "grantor name, grantee name, table_catalog name, table_schema name, table_name name, "
     "privilege_type varchar, is_grantable varchar, with_hierarchy varchar"},
};

}  // namespace

std::vector<const Table*> ShownRelations(const Scan& scan, std::string_view prefix,
                                         std::string_view letters) {
  std::vector<const Table*> tables =
      scan.TablesNamed(fmt::format("{}_schema", prefix), fmt::format("{}_name", prefix));
  const Oid own_schema = scan.session().search_path().temporary;
  std::erase_if(tables, [&](const Table* table) {
    return letters.find(RelationLetter(*table)) == std::string_view::npos ||
           (table->schema != own_schema && scan.catalog().IsTemporary(*table));
  });
  return tables;
}

std::span<const Relation> StandardTableViews() { return kStandardTableViews; }

}  // namespace throngdb::system
