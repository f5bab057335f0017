// The views of information_schema that describe types, collations and functions.
#include "system/builtins.h"
#include "system/functions/definitions.h"
#include "system/functions/routine_definitions.h"
#include "system/information_schema/standard.h"
#include "system/type_facts.h"
#include "types/collations/collation.h"
#include "types/core/support.h"

namespace throngdb::system {
namespace {

void ScanDomains(Scan& scan) {
  const std::string_view database = DatabaseName(scan);
  for (const UserType* domain : scan.catalog().List<UserType>()) {
    if (!IsShownAsDomain(domain->type)) continue;
    TypeFacts facts = FactsOf(scan.catalog(), domain->base, domain->base_typmod);
    if (const Type* builtin = FindBuiltinType(domain->base)) facts.data_type = builtin->sql_name;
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

// Without `domains`, each column is listed under the type that its domain stands for.
void EmitTypeUsage(Scan& scan, bool domains) {
  const CatalogView& catalog = scan.catalog();
  for (const Table* table : ShownRelations(scan, "table_name", "rpv")) {
    for (const Column& column : table->columns) {
      if (column.dropped) continue;
      const Type& type = catalog.TypeOf(column.type);
      if (domains && !IsShownAsDomain(type)) continue;
      const TypeFacts facts =
          FactsOf(catalog, IsShownAsDomain(type) && !domains ? type.base : type.oid, -1);
      scan.Emit({DatabaseName(scan), facts.udt_schema, facts.udt_name, DatabaseName(scan),
                 catalog.SchemaName(*table), table->name, column.name});
    }
  }
}

void ScanDomainUsage(Scan& scan) { EmitTypeUsage(scan, true); }
void ScanTypeUsage(Scan& scan) { EmitTypeUsage(scan, false); }

void ScanElementTypes(Scan& scan) {
  const CatalogView& catalog = scan.catalog();
  const auto emit = [&](const Object& object, const char* kind, size_t number, Oid array) {
    const Type& type = catalog.TypeOf(array);
    if (!type.is_array() || type.is_domain()) return;
    const TypeFacts facts = FactsOf(catalog, type.element, -1);
    scan.Emit({DatabaseName(scan), catalog.SchemaName(object), object.name, kind,
               std::to_string(number), facts.data_type, DatabaseName(scan), facts.udt_schema,
               facts.udt_name, fmt::format("a{}", number)});
  };
  for (const Table* table : ShownRelations(scan, "object_name", "rpvc")) {
    const char* kind =
        table->relation_kind == RelationKind::kCompositeType ? "USER-DEFINED TYPE" : "TABLE";
    for (size_t i = 0; i < table->columns.size(); ++i) {
      if (!table->columns[i].dropped) emit(*table, kind, i + 1, table->columns[i].type);
    }
  }
  for (const UserType* type : catalog.List<UserType>()) {
    if (type->type_kind == UserTypeKind::kDomain) emit(*type, "DOMAIN", 1, type->base);
  }
  for (const Routine* routine : catalog.List<Routine>()) {
    Object specific = *routine;
    specific.name = SpecificName(routine->function);
    emit(specific, "ROUTINE", 0, routine->result);
    for (size_t i = 0; i < routine->parameters.size(); ++i)
      emit(specific, "ROUTINE", i + 1, routine->parameters[i].type);
  }
}

void ScanAttributes(Scan& scan) {
  for (const Table* type : ShownRelations(scan, "udt_name", "c")) {
    for (size_t i = 0; i < type->columns.size(); ++i) {
      const Column& field = type->columns[i];
      if (field.dropped) continue;
      const TypeFacts facts = FactsOf(scan.catalog(), field.type, field.typmod);
      scan.Emit({DatabaseName(scan), scan.catalog().SchemaName(*type), type->name, field.name,
                 i + 1, facts.data_type, facts.length, facts.octets, facts.precision, facts.radix,
                 facts.scale, facts.datetime_precision, facts.interval_type, DatabaseName(scan),
                 facts.udt_schema, facts.udt_name, std::to_string(i + 1)});
    }
  }
}

// It names a collation only if one has the name of the database's locale.
void ScanCharacterSets(Scan& scan) {
  const Locale& locale = scan.catalog().Get<Database>(scan.catalog().database()).locale;
  const Collation* named = FindCollation(locale.collate == "C" ? "ucs_basic" : locale.collate);
  if (named == nullptr || locale.ctype != locale.collate) {
    scan.Emit({DatabaseName(scan), Value(), Value()});
  } else {
    scan.Emit({DatabaseName(scan), "pg_catalog", named->name});
  }
}

void ScanStandardCollations(Scan& scan) {
  for (const Collation& collation : BuiltinCollations())
    scan.Emit({DatabaseName(scan), collation.name});
}

void ScanRoutines(Scan& scan) {
  const std::string_view database = DatabaseName(scan);
  ForEachRoutine(scan.session(), [&](const Routine& routine) {
    const Function& function = routine.function;
    const TypeFacts result = FactsOf(scan.catalog(), routine.result, -1);
    const std::string_view schema = scan.catalog().SchemaName(routine);
    const bool has_result = !routine.is_procedure;
    const bool is_internal = routine.oid < kFirstUserOid || routine.is_aggregate();
    scan.Emit({database, schema, SpecificName(function), database, schema, routine.name,
               OnlyIf(function.aggregate == nullptr && function.window == nullptr,
                      has_result ? "FUNCTION" : "PROCEDURE"),
               OnlyIf(has_result, result.data_type), OnlyIf(has_result, database),
               OnlyIf(has_result, result.udt_schema), OnlyIf(has_result, result.udt_name),
               !is_internal && routine.language == Language::kSql ? "SQL" : "EXTERNAL",
               OnlyIf(scan.session().access().HasPowersOf(routine.owner), routine.body),
               is_internal ? "INTERNAL" : builtin::Uppercase(throngdb::NameOf(routine.language)),
               YesOrNo(routine.volatility == Volatility::kImmutable),
               OnlyIf(has_result, YesOrNo(routine.strict)),
               routine.security_definer ? "DEFINER" : "INVOKER"});
  });
}

void ScanParameters(Scan& scan) {
  ForEachRoutine(scan.session(), [&](const Routine& routine) {
    size_t number = 0;
    for (const RoutineParameter& parameter : routine.parameters) {
      const TypeFacts facts = FactsOf(scan.catalog(), parameter.type, -1);
      ++number;
      scan.Emit({DatabaseName(scan), scan.catalog().SchemaName(routine),
                 SpecificName(routine.function), number,
                 parameter.is_output() ? ModeName(parameter.mode) : "IN",
                 NullIfEmpty(parameter.name), facts.data_type, DatabaseName(scan), facts.udt_schema,
                 facts.udt_name, std::to_string(number),
                 NullIfEmpty(ParameterDefaultText(scan.session(), routine, parameter))});
    }
  });
}

constexpr Relation kStandardTypeViews[] = {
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
    {13026, "column_domain_usage", ScanDomainUsage,
     "domain_catalog name, domain_schema name, domain_name name, table_catalog name, "
     "table_schema name, table_name name*, column_name name"},
    {13027, "column_udt_usage", ScanTypeUsage,
     "udt_catalog name, udt_schema name, udt_name name, table_catalog name, table_schema name, "
     "table_name name*, column_name name"},
    {13028, "element_types", ScanElementTypes,
     "object_catalog name, object_schema name, object_name name, object_type varchar, "
     "collection_type_identifier name, data_type varchar, character_maximum_length int4=null, "
     "character_octet_length int4=null, character_set_catalog name=null, "
     "character_set_schema name=null, character_set_name name=null, collation_catalog name=null, "
     "collation_schema name=null, collation_name name=null, numeric_precision int4=null, "
     "numeric_precision_radix int4=null, numeric_scale int4=null, datetime_precision int4=null, "
     "interval_type varchar=null, interval_precision int4=null, domain_default varchar=null, "
     "udt_catalog name, udt_schema name, udt_name name, scope_catalog name=null, "
     "scope_schema name=null, scope_name name=null, maximum_cardinality int4=null, "
     "dtd_identifier name"},
    {13029, "attributes", ScanAttributes,
     "udt_catalog name, udt_schema name, udt_name name, attribute_name name, "
     "ordinal_position int4, attribute_default varchar=null, is_nullable varchar=YES, "
     "data_type varchar, character_maximum_length int4, character_octet_length int4, "
     "character_set_catalog name=null, character_set_schema name=null, "
     "character_set_name name=null, collation_catalog name=null, collation_schema name=null, "
     "collation_name name=null, numeric_precision int4, numeric_precision_radix int4, "
     "numeric_scale int4, datetime_precision int4, interval_type varchar, "
     "interval_precision int4=null, attribute_udt_catalog name, attribute_udt_schema name, "
     "attribute_udt_name name, scope_catalog name=null, scope_schema name=null, "
     "scope_name name=null, maximum_cardinality int4=null, dtd_identifier name, "
     "is_derived_reference_attribute varchar=NO"},
    {13030, "character_sets", ScanCharacterSets,
     "character_set_catalog name=null, character_set_schema name=null, "
     "character_set_name name=UTF8, character_repertoire name=UCS, form_of_use name=UTF8, "
     "default_collate_catalog name, default_collate_schema name, "
     "default_collate_name name"},
    {13031, "collations", ScanStandardCollations,
     "collation_catalog name, collation_schema name=pg_catalog, collation_name name, "
     "pad_attribute varchar=NO PAD"},
    {13032, "routines", ScanRoutines,
     "specific_catalog name, specific_schema name, specific_name name, routine_catalog name, "
     "routine_schema name, routine_name name, routine_type varchar, module_catalog name=null, "
     "module_schema name=null, module_name name=null, udt_catalog name=null, "
     "udt_schema name=null, udt_name name=null, data_type varchar, "
     "character_maximum_length int4=null, character_octet_length int4=null, "
     "character_set_catalog name=null, character_set_schema name=null, "
     "character_set_name name=null, collation_catalog name=null, collation_schema name=null, "
     "collation_name name=null, numeric_precision int4=null, numeric_precision_radix int4=null, "
     "numeric_scale int4=null, datetime_precision int4=null, interval_type varchar=null, "
     "interval_precision int4=null, type_udt_catalog name, type_udt_schema name, "
     "type_udt_name name, scope_catalog name=null, scope_schema name=null, scope_name name=null, "
     "maximum_cardinality int4=null, dtd_identifier name=0, routine_body varchar, "
     "routine_definition varchar, external_name varchar=null, "
     "external_language varchar, parameter_style varchar=GENERAL, "
     "is_deterministic varchar, sql_data_access varchar=MODIFIES, is_null_call varchar, "
     "sql_path varchar=null, schema_level_routine varchar=YES, max_dynamic_result_sets int4=0, "
     "is_user_defined_cast varchar=null, is_implicitly_invocable varchar=null, "
     "security_type varchar, to_sql_specific_catalog name=null, "
     "to_sql_specific_schema name=null, to_sql_specific_name name=null, as_locator varchar=NO, "
     "created timestamptz=null, last_altered timestamptz=null, new_savepoint_level varchar=null, "
     "is_udt_dependent varchar=NO, result_cast_from_data_type varchar=null, "
     "result_cast_as_locator varchar=null, result_cast_char_max_length int4=null, "
     "result_cast_char_octet_length int4=null, result_cast_char_set_catalog name=null, "
     "result_cast_char_set_schema name=null, result_cast_char_set_name name=null, "
     "result_cast_collation_catalog name=null, result_cast_collation_schema name=null, "
     "result_cast_collation_name name=null, result_cast_numeric_precision int4=null, "
     "result_cast_numeric_precision_radix int4=null, result_cast_numeric_scale int4=null, "
     "result_cast_datetime_precision int4=null, result_cast_interval_type varchar=null, "
     "result_cast_interval_precision int4=null, result_cast_type_udt_catalog name=null, "
     "result_cast_type_udt_schema name=null, result_cast_type_udt_name name=null, "
     "result_cast_scope_catalog name=null, result_cast_scope_schema name=null, "
     "result_cast_scope_name name=null, result_cast_maximum_cardinality int4=null, "
     "result_cast_dtd_identifier name=null"},
    {13033, "parameters", ScanParameters,
     "specific_catalog name, specific_schema name, specific_name name, ordinal_position int4, "
     "parameter_mode varchar, is_result varchar=NO, as_locator varchar=NO, "
     "parameter_name name, data_type varchar, character_maximum_length int4=null, "
     "character_octet_length int4=null, character_set_catalog name=null, "
     "character_set_schema name=null, character_set_name name=null, collation_catalog name=null, "
     "collation_schema name=null, collation_name name=null, numeric_precision int4=null, "
     "numeric_precision_radix int4=null, numeric_scale int4=null, datetime_precision int4=null, "
     "interval_type varchar=null, interval_precision int4=null, udt_catalog name, "
     "udt_schema name, udt_name name, scope_catalog name=null, scope_schema name=null, "
     "scope_name name=null, maximum_cardinality int4=null, dtd_identifier name, "
     "parameter_default varchar"},
};

}  // namespace

std::span<const Relation> StandardTypeViews() { return kStandardTypeViews; }

}  // namespace throngdb::system
