// Fits the functions of a user's aggregate to the types of a call.
#pragma once

#include <span>

#include "catalog/catalog_view.h"
#include "catalog/routine.h"
#include "types/resolution/resolution.h"

namespace throngdb::inline catalog_layer {

// The state's type, where the aggregate's arguments have these.
Oid StateTypeOf(const Registry& registry, const CatalogView& catalog, const Routine& aggregate,
                std::span<const Oid> argument_types);

// Throws unless the call is of a scalar function that takes just these values, as they are.
void RequireDirectCall(const Registry& registry, const CatalogView& catalog,
                       const ResolvedCall& call, std::span<const Oid> argument_types);

// Throws as RequireDirectCall does.
ResolvedCall ResolveSupport(const Registry& registry, const CatalogView& catalog,
                            const SupportFunction& function, std::span<const Oid> argument_types);

// Whether a value of one type serves as one of the other, unchanged.
bool IsUsableAs(const Registry& registry, const CatalogView& catalog, Oid source, Oid target);

}  // namespace throngdb::inline catalog_layer
