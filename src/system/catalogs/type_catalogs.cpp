// The catalogs of types, collations, time zones and the ways to index values.
#include <algorithm>

#include "catalog/extension_set.h"
#include "indexes/methods.h"
#include "runtime/fibers/fiber.h"
#include "system/builtins.h"
#include "system/functions/definitions.h"
#include "system/functions/privileges.h"
#include "system/relation.h"
#include "system/values.h"
#include "types/collations/collation.h"
#include "types/time/zone_list.h"

namespace throngdb::system {
namespace {

// A built-in type has a blank definition.
void EmitType(Scan& scan, const Type& type, const UserType& definition) {
  const Registry& registry = *scan.context().registry;
  const CatalogView& catalog = scan.catalog();
  const StorageTraits traits = TraitsOf(catalog, type);
  const Type& base = catalog.BaseTypeOf(type.oid);
  const bool is_builtin = definition.oid == 0;
  const bool is_domain = type.is_domain() && definition.extension == 0;
  const Oid element = type.is_domain() ? 0 : type.element;
  // A dump gets a named NOT NULL as a constraint.
  const bool dumps_constraint =
      scan.is_for_dump() &&
      std::ranges::count(definition.constraints, ConstraintKind::kNotNull, &Constraint::type) > 0;
  scan.Emit({type.oid,
             type.name,
             is_builtin ? kCatalogSchema : definition.schema,
             is_builtin ? kBootstrapRole : definition.owner,
             type.length,
             traits.by_value,
             static_cast<char>(type.is_domain() && !is_domain ? TypeKind::kBase : type.kind),
             static_cast<char>(type.category),
             type.preferred,
             definition.relation,
             type.oid == oid::kName ? oid::kChar : element,
             is_builtin ? type.array : definition.array_type,
             RoutineOf(registry, type, TypeRoutine::kInput),
             RoutineOf(registry, base, TypeRoutine::kOutput),
             RoutineOf(registry, type, TypeRoutine::kReceive),
             RoutineOf(registry, base, TypeRoutine::kSend),
             traits.alignment,
             traits.storage,
             definition.not_null && !dumps_constraint,
             is_domain ? definition.base : 0,
             definition.base_typmod,
             type.is_domain() && base.is_array(),
             type.collation,
             NodeTree(TreeKind::kDomainDefault, type.oid, definition.default_value, scan.arena()),
             NullIfEmpty(DomainDefaultText(scan.session(), definition)),
             AclArray(catalog, definition.acl, scan.arena())});
}

void ScanTypes(Scan& scan) {
  const UserType blank;
  if (const std::optional<std::string_view> name = scan.WantedName("typname");
      name && !scan.WantedOid("oid")) {
    if (const Type* type = FindBuiltinType(*name)) EmitType(scan, *type, blank);
    for (const Schema* schema : scan.catalog().List<Schema>()) {
      if (const UserType* type = scan.catalog().FindType(schema->oid, *name))
        EmitType(scan, type->type, *type);
    }
    return;
  }
  if (const std::optional<Oid> wanted = scan.WantedOid("oid")) {
    if (const Type* type = FindBuiltinType(*wanted)) EmitType(scan, *type, blank);
  } else {
    for (const Type& type : BuiltinTypes()) EmitType(scan, type, blank);
  }
  for (const UserType* type : scan.Objects<UserType>("oid")) EmitType(scan, type->type, *type);
}

void ScanEnums(Scan& scan) {
  for (const UserType* type : scan.Objects<UserType>("enumtypid")) {
    for (const EnumMember& member : type->labels)
      scan.Emit({member.oid, type->oid, member.order, member.label});
  }
}

void ScanCollations(Scan& scan) {
  const std::optional<Oid> wanted = scan.WantedOid("oid");
  for (const Collation& collation : BuiltinCollations()) {
    if (wanted && *wanted != collation.oid) continue;
    char provider = IsIcuCollation(collation.oid) ? 'i' : 'c';
    if (collation.oid == oid::kDefaultCollation) provider = 'd';
    if (collation.letters == LetterRules::kSimple || collation.letters == LetterRules::kFull)
      provider = 'b';
    const bool is_ucs = collation.name == "ucs_basic";
    const Value locale = OnlyIf(provider == 'c', is_ucs ? "C" : std::string_view(collation.name));
    constexpr int kUtf8 = 6;
    const int encoding =
        is_ucs || provider == 'b' || collation.letters == LetterRules::kUnicode ? kUtf8 : -1;
    const std::string version = CollationVersion(collation.oid);
    scan.Emit({collation.oid, collation.name, provider, encoding, locale, locale,
               NullIfEmpty(collation.icu_locale), NullIfEmpty(version)});
  }
}

void ScanAccessMethods(Scan& scan) {
  scan.Emit({kHeapMethod, "heap", 't'});
  for (const IndexMethod* method : IndexMethods()) scan.Emit({method->oid, method->name, 'i'});
}

void ScanOperatorClasses(Scan& scan) {
  const CatalogView& catalog = scan.catalog();
  for (const OperatorClass& each : catalog.extensions().operator_classes().all()) {
    if (!catalog.Offers(each.extension)) continue;
    scan.Emit({each.oid, each.method->oid, each.name, each.family, catalog.PublicType(each.type),
               each.is_default, each.entry_type});
  }
}

void ScanTimeZones(Scan& scan) {
  std::vector<ZoneState> zones;
  const int64_t now_seconds = scan.context().transaction_time / 1'000'000;
  RunBlocking([&] { zones = ListTimeZones(now_seconds); });
  Context context{.arena = &scan.arena(), .types = &scan.catalog()};
  for (const ZoneState& zone : zones) {
    const std::string offset = fmt::format("{} seconds", zone.offset_seconds);
    scan.Emit({zone.name, zone.abbreviation, BuiltinType(oid::kInterval).Parse(offset, context),
               zone.is_daylight_time});
  }
}

constexpr Relation kTypeCatalogs[] = {
    {kPgType, "pg_type", ScanTypes,
     "oid oid*, typname name*, typnamespace oid, typowner oid, typlen int2, typbyval bool, "
     "typtype char, typcategory char, typispreferred bool, typisdefined bool=true, "
     "typdelim char=,, typrelid oid, typsubscript regproc=0, typelem oid, typarray oid, "
     "typinput regproc, typoutput regproc, typreceive regproc, typsend regproc, "
     "typmodin regproc=0, typmodout regproc=0, typanalyze regproc=0, typalign char, "
     "typstorage char, typnotnull bool, typbasetype oid, typtypmod int4, typndims int4, "
     "typcollation oid, typdefaultbin pg_node_tree, typdefault text, typacl _aclitem"},
    {3501, "pg_enum", ScanEnums, "oid oid, enumtypid oid*, enumsortorder float4, enumlabel name"},
    {3456, "pg_collation", ScanCollations,
     "oid oid*, collname name, collnamespace oid=11, collowner oid=10, collprovider char, "
     "collisdeterministic bool=true, collencoding int4, collcollate text, collctype text, "
     "colliculocale text, collversion text"},
    {2601, "pg_am", ScanAccessMethods, "oid oid, amname name, amhandler regproc=0, amtype char"},
    {2616, "pg_opclass", ScanOperatorClasses,
     "oid oid, opcmethod oid, opcname name, opcnamespace oid=11, opcowner oid=10, opcfamily oid, "
     "opcintype oid, opcdefault bool, opckeytype oid"},
    {12126, "pg_timezone_names", ScanTimeZones,
     "name text, abbrev text, utc_offset interval, is_dst bool"},
};

}  // namespace

std::span<const Relation> TypeCatalogs() { return kTypeCatalogs; }

}  // namespace throngdb::system
