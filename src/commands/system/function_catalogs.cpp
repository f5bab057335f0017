// The catalogs of functions, operators and casts, all of which are built in.
#include <algorithm>

#include "commands/system/builtins.h"
#include "commands/system/relation.h"
#include "commands/system/values.h"

namespace throngdb::system {
namespace {

constexpr Oid kFirstCastOid = 10000;

std::vector<const Function*> WantedFunctions(const Scan& scan, bool operators) {
  const Registry& registry = *scan.context().registry;
  const std::optional<Oid> wanted = scan.WantedOid("oid");
  std::vector<const Function*> functions =
      wanted ? std::vector<const Function*>{FindFunction(registry, *wanted)}
             : AllFunctions(registry);
  std::erase_if(functions, [&](const Function* function) {
    return function == nullptr || function->is_operator != operators;
  });
  return functions;
}

char KindLetter(const Function& function) {
  if (function.aggregate != nullptr) return 'a';
  return function.window != nullptr ? 'w' : 'f';
}

void ScanFunctions(Scan& scan) {
  for (const Function* function : WantedFunctions(scan, false)) {
    std::vector<int64_t> types;
    std::vector<std::string> names;
    int defaults = 0;
    for (const Parameter& parameter : function->parameters) {
      types.push_back(parameter.type);
      names.push_back(parameter.name);
      if (parameter.default_text) ++defaults;
    }
    if (std::ranges::all_of(names, &std::string::empty)) names.clear();
    const bool is_set = function->set != nullptr;
    scan.Emit({function->oid, function->name, SchemaOf(*function), is_set ? 1000.0 : 0.0,
               function->variadic ? types.back() : 0, KindLetter(*function), function->strict,
               is_set, static_cast<char>(function->volatility), types.size(), defaults,
               function->result, Vector(oid::kOid, types, scan.arena()),
               TextArray(names, scan.arena()), function->name});
  }
}

void ScanOperators(Scan& scan) {
  for (const Function* function : WantedFunctions(scan, true)) {
    const bool is_binary = function->parameters.size() == 2;
    const bool is_equality = function->comparison == Comparison::kEqual;
    scan.Emit({function->oid, function->name, is_binary ? 'b' : 'l', is_equality, is_equality,
               is_binary ? function->parameters.front().type : 0, function->parameters.back().type,
               function->result});
  }
}

void ScanCasts(Scan& scan) {
  constexpr const char* kContextLetters = "iae";
  Oid number = kFirstCastOid;
  for (const Cast& cast : scan.context().registry->casts()) {
    const bool has_function = cast.function != nullptr;
    scan.Emit({number++, cast.source, cast.target, has_function ? cast.function->oid : 0,
               kContextLetters[static_cast<size_t>(cast.context)], has_function ? 'f' : 'b'});
  }
}

void ScanLanguages(Scan& scan) { scan.Emit({}); }

void ScanAggregates(Scan& scan) {
  for (const Function& function : scan.context().registry->functions()) {
    if (function.aggregate == nullptr) continue;
    scan.Emit({function.oid, function.direct_arguments ? 'o' : 'n',
               function.direct_arguments.value_or(0)});
  }
}

constexpr Relation kFunctionCatalogs[] = {
    {1255, "pg_proc", ScanFunctions,
     "oid oid*, proname name, pronamespace oid, proowner oid=10, prolang oid=12, "
     "procost float4=1, prorows float4, provariadic oid, prosupport regproc=0, prokind char, "
     "prosecdef bool=false, proleakproof bool=false, proisstrict bool, proretset bool, "
     "provolatile char, proparallel char=s, pronargs int2, pronargdefaults int2, prorettype oid, "
     "proargtypes oidvector, proallargtypes _oid=null, proargmodes _char=null, proargnames _text, "
     "proargdefaults pg_node_tree=null, protrftypes _oid=null, prosrc text, probin text=null, "
     "prosqlbody pg_node_tree=null, proconfig _text=null, proacl _aclitem=null"},
    {2617, "pg_operator", ScanOperators,
     "oid oid*, oprname name, oprnamespace oid=11, oprowner oid=10, oprkind char, "
     "oprcanmerge bool, oprcanhash bool, oprleft oid, oprright oid, oprresult oid, oprcom oid=0, "
     "oprnegate oid=0, oprcode regproc=0, oprrest regproc=0, oprjoin regproc=0"},
    {2605, "pg_cast", ScanCasts,
     "oid oid, castsource oid, casttarget oid, castfunc oid, castcontext char, castmethod char"},
    {2612, "pg_language", ScanLanguages,
     "oid oid=12, lanname name=internal, lanowner oid=10, lanispl bool=false, "
     "lanpltrusted bool=false, lanplcallfoid oid=0, laninline oid=0, lanvalidator oid=0, "
     "lanacl _aclitem=null"},
    {2600, "pg_aggregate", ScanAggregates,
     "aggfnoid regproc, aggkind char, aggnumdirectargs int2, aggtransfn regproc=0, "
     "aggfinalfn regproc=0, aggcombinefn regproc=0, aggserialfn regproc=0, "
     "aggdeserialfn regproc=0, aggmtransfn regproc=0, aggminvtransfn regproc=0, "
     "aggmfinalfn regproc=0, aggfinalextra bool=false, aggmfinalextra bool=false, "
     "aggfinalmodify char=r, aggmfinalmodify char=r, aggsortop oid=0, aggtranstype oid=2281, "
     "aggtransspace int4=0, aggmtranstype oid=0, aggmtransspace int4=0, agginitval text=null, "
     "aggminitval text=null"},
};

}  // namespace

std::span<const Relation> FunctionCatalogs() { return kFunctionCatalogs; }

}  // namespace throngdb::system
