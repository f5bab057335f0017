#include "catalog/aggregate.h"

#include <fmt/format.h>

#include <vector>

#include "base/error.h"

namespace throngdb::inline catalog_layer {

Oid StateTypeOf(const Registry& registry, const CatalogView& catalog, const Routine& aggregate,
                std::span<const Oid> argument_types) {
  if (!IsPolymorphic(aggregate.aggregate.state_type)) return aggregate.aggregate.state_type;
  Function giving_state = aggregate.function;
  giving_state.result = aggregate.aggregate.state_type;
  return ResolveAgainst(registry, catalog, giving_state, argument_types).result_type;
}

void RequireDirectCall(const Registry& registry, const CatalogView& catalog,
                       const ResolvedCall& call, std::span<const Oid> argument_types) {
  const Function& function = *call.function;
  const auto* routine = catalog.Find<Routine>(function.oid);
  const auto refuse = [&](SqlState state, std::string_view reason) {
    std::vector<std::string_view> types;
    for (const ResolvedArgument& argument : call.arguments)
      types.push_back(catalog.TypeOf(argument.type).sql_name);
    return Error(state, "function {}({}) {}", function.name, fmt::join(types, ", "), reason);
  };
  if (function.set != nullptr) throw refuse(sqlstate::kDatatypeMismatch, "returns a set");
  if (function.scalar == nullptr || (routine != nullptr && routine->is_procedure) ||
      function.variadic || call.arguments.size() != argument_types.size()) {
    throw refuse(sqlstate::kUndefinedFunction, "cannot serve in this aggregate");
  }
  for (size_t i = 0; i < argument_types.size(); ++i) {
    if (IsUsableAs(registry, catalog, argument_types[i], call.arguments[i].type)) continue;
    throw refuse(sqlstate::kDatatypeMismatch, "requires run-time type coercion");
  }
}

ResolvedCall ResolveSupport(const Registry& registry, const CatalogView& catalog,
                            const SupportFunction& function, std::span<const Oid> argument_types) {
  ResolvedCall call =
      function.routine != 0
          ? ResolveAgainst(registry, catalog, catalog.Get<Routine>(function.routine).function,
                           argument_types)
          : ResolveFunction(registry, catalog,
                            {.name = function.builtin, .argument_types = argument_types});
  RequireDirectCall(registry, catalog, call, argument_types);
  return call;
}

bool IsUsableAs(const Registry& registry, const CatalogView& catalog, Oid source, Oid target) {
  if (source == target) return true;
  const std::optional<Coercion> coercion =
      FindCoercion(registry, catalog, source, target, CastContext::kImplicit);
  return coercion && coercion->function == nullptr && !catalog.TypeOf(target).is_domain();
}

}  // namespace throngdb::inline catalog_layer
