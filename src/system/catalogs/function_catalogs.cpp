// The catalogs of functions, operators and casts.
#include <algorithm>

#include "system/builtins.h"
#include "system/functions/definitions.h"
#include "system/functions/privileges.h"
#include "system/functions/routine_definitions.h"
#include "system/relation.h"
#include "system/values.h"

namespace throngdb::system {
namespace {

constexpr Oid kInternalLanguage = 12;
constexpr Oid kInternalType = 2281;

char KindLetter(const Function& function) {
  if (function.aggregate != nullptr) return 'a';
  return function.window != nullptr ? 'w' : 'f';
}

void EmitRoutine(Scan& scan, const Routine& routine) {
  std::vector<int64_t> inputs;
  std::vector<Oid> types;
  std::vector<Oid> modes;
  std::vector<std::string> names;
  bool has_defaults = false;
  for (const RoutineParameter& parameter : routine.parameters) {
    types.push_back(scan.catalog().PublicType(parameter.type));
    if (parameter.is_input()) inputs.push_back(types.back());
    modes.push_back(Raw(parameter.mode));
    names.push_back(parameter.name);
    has_defaults = has_defaults || !parameter.default_value.empty();
  }
  if (std::ranges::all_of(names, &std::string::empty)) names.clear();
  if (std::ranges::count(modes, Raw(ParameterMode::kIn)) == std::ssize(modes)) types = modes = {};
  const Function& function = routine.function;
  Arena& arena = scan.arena();
  scan.Emit(
      {routine.oid,
       routine.name,
       routine.schema,
       routine.owner,
       routine.oid < kFirstUserOid || routine.is_aggregate() ? kInternalLanguage
                                                             : Raw(routine.language),
       routine.cost,
       routine.rows,
       function.variadic ? function.parameters.back().type : 0,
       routine.is_procedure ? 'p' : KindLetter(function),
       routine.security_definer,
       routine.leakproof,
       routine.strict,
       routine.returns_set,
       Raw(routine.volatility),
       routine.parallel,
       inputs.size(),
       std::ranges::count_if(
           routine.parameters,
           [](const RoutineParameter& parameter) { return !parameter.default_value.empty(); }),
       scan.catalog().PublicType(routine.result),
       Vector(oid::kOid, inputs, arena),
       OidArray(oid::kOid, types, arena),
       OidArray(oid::kChar, modes, arena),
       TextArray(names, arena),
       has_defaults ? NodeTree(TreeKind::kParameterDefaults, routine.oid, arena) : Value::Null(),
       routine.body,
       NodeTree(TreeKind::kRoutineBody, routine.oid, routine.standard_body, arena),
       OptionsArray(routine.settings, arena),
       AclArray(scan.catalog(), routine.acl, arena)});
}

void ScanFunctions(Scan& scan) {
  if (const std::optional<Oid> wanted = scan.WantedOid("oid")) {
    const std::optional<Routine> routine = FindRoutine(scan.session(), *wanted);
    if (routine && !routine->function.is_operator) EmitRoutine(scan, *routine);
  } else {
    ForEachRoutine(scan.session(), [&](const Routine& routine) { EmitRoutine(scan, routine); });
  }
}

void EmitOperator(Scan& scan, const Function& function) {
  const CatalogView& catalog = scan.catalog();
  if (!function.is_operator || !catalog.Offers(function.extension)) return;
  const bool is_binary = function.parameters.size() == 2;
  const bool is_equality = function.comparison == Comparison::kEqual;
  scan.Emit({function.oid, function.name, is_binary ? 'b' : 'l', is_equality, is_equality,
             is_binary ? catalog.PublicType(function.parameters.front().type) : 0,
             catalog.PublicType(function.parameters.back().type),
             catalog.PublicType(function.result)});
}

void ScanOperators(Scan& scan) {
  const Registry& registry = *scan.context().registry;
  if (const std::optional<Oid> wanted = scan.WantedOid("oid")) {
    if (const Function* function = registry.Find(*wanted)) EmitOperator(scan, *function);
  } else {
    for (const Function& function : registry.functions()) EmitOperator(scan, function);
  }
}

void ScanCasts(Scan& scan) {
  constexpr const char* kContextLetters = "iae";
  const CatalogView& catalog = scan.catalog();
  for (const Cast& cast : scan.context().registry->casts()) {
    if (!catalog.Offers(cast.extension)) continue;
    const bool has_function = cast.function != nullptr;
    scan.Emit({cast.oid, catalog.PublicType(cast.source), catalog.PublicType(cast.target),
               has_function ? cast.function->oid : 0,
               kContextLetters[static_cast<size_t>(cast.context)], has_function ? 'f' : 'b'});
  }
}

void ScanLanguages(Scan& scan) {
  scan.Emit({kInternalLanguage, "internal", false, false});
  for (const Language language : {Language::kBuiltIn, Language::kSql, Language::kPlpgsql}) {
    scan.Emit({Raw(language), throngdb::NameOf(language), language == Language::kPlpgsql,
               language != Language::kBuiltIn});
  }
}

void ScanAggregates(Scan& scan) {
  const auto oid_of = [&](const SupportFunction& support) {
    const auto builtins = scan.context().registry->Find(support.builtin);
    return builtins.empty() ? support.routine : builtins[0]->oid;
  };
  ForEachRoutine(scan.session(), [&](const Routine& routine) {
    const Function& function = routine.function;
    const AggregateDefinition& aggregate = routine.aggregate;
    if (function.aggregate == nullptr) return;
    scan.Emit(
        {function.oid, function.direct_arguments ? 'o' : 'n', function.direct_arguments.value_or(0),
         oid_of(aggregate.step), oid_of(aggregate.finish), oid_of(aggregate.combine),
         aggregate.finish_extra, routine.is_aggregate() ? aggregate.state_type : kInternalType,
         aggregate.has_initial_state ? Value::Bytes(aggregate.initial_state) : Value::Null()});
  });
}

constexpr Relation kFunctionCatalogs[] = {
    {kPgProc, "pg_proc", ScanFunctions,
     "oid oid*, proname name, pronamespace oid, proowner oid, prolang oid, procost float4, prorows "
     "float4, provariadic oid, prosupport regproc=0, prokind char, prosecdef bool, proleakproof "
     "bool, proisstrict bool, proretset bool, provolatile char, proparallel char, pronargs int2, "
     "pronargdefaults int2, prorettype oid, proargtypes oidvector, proallargtypes _oid, "
     "proargmodes _char, proargnames _text, proargdefaults pg_node_tree, protrftypes "
     "_oid=null, prosrc text, probin text=null, prosqlbody pg_node_tree, proconfig _text, proacl "
     "_aclitem"},
    {2617, "pg_operator", ScanOperators,
     "oid oid*, oprname name, oprnamespace oid=11, oprowner oid=10, oprkind char, "
     "oprcanmerge bool, oprcanhash bool, oprleft oid, oprright oid, oprresult oid, oprcom oid=0, "
     "oprnegate oid=0, oprcode regproc=0, oprrest regproc=0, oprjoin regproc=0"},
    {2605, "pg_cast", ScanCasts,
     "oid oid, castsource oid, casttarget oid, castfunc oid, castcontext char, castmethod char"},
    {2612, "pg_language", ScanLanguages,
     "oid oid, lanname name, lanowner oid=10, lanispl bool, lanpltrusted bool, lanplcallfoid "
     "oid=0, laninline oid=0, lanvalidator oid=0, lanacl _aclitem=null"},
    {2600, "pg_aggregate", ScanAggregates,
     "aggfnoid regproc, aggkind char, aggnumdirectargs int2, aggtransfn regproc, "
     "aggfinalfn regproc, aggcombinefn regproc, aggserialfn regproc=0, "
     "aggdeserialfn regproc=0, aggmtransfn regproc=0, aggminvtransfn regproc=0, "
     "aggmfinalfn regproc=0, aggfinalextra bool, aggmfinalextra bool=false, "
     "aggfinalmodify char=r, aggmfinalmodify char=r, aggsortop oid=0, aggtranstype oid, "
     "aggtransspace int4=0, aggmtranstype oid=0, aggmtransspace int4=0, agginitval text, "
     "aggminitval text=null"},
};

}  // namespace

std::span<const Relation> FunctionCatalogs() { return kFunctionCatalogs; }

}  // namespace throngdb::system
