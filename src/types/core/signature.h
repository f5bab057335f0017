// Reads the signatures in tables of functions and casts. A malformed one stops the process.
#pragma once

#include <span>
#include <vector>

#include "types/core/registry.h"

namespace throngdb::builtin {

// Types that a signature may name besides the built-in ones.
using MoreTypes = std::span<const Type* const>;

// One function for each combination of the signature's alternatives. They have no OID yet.
std::vector<Function> ParseFunctionEntry(const FunctionEntry& entry, MoreTypes more = {});

struct CastSignature {
  std::vector<Oid> sources;
  std::vector<Oid> targets;
  CastContext context = CastContext::kExplicit;
  Volatility volatility = Volatility::kImmutable;
};

CastSignature ParseCastSignature(std::string_view signature, MoreTypes more);

}  // namespace throngdb::builtin
