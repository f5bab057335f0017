// Reads the signatures in tables of functions and casts. A malformed one stops the process.
#pragma once

#include <vector>

#include "types/core/registry.h"

namespace throngdb::builtin {

// One function for each combination of the signature's alternatives. They have no OID yet.
std::vector<Function> ParseFunctionEntry(const FunctionEntry& entry);

struct CastSignature {
  std::vector<Oid> sources;
  std::vector<Oid> targets;
  CastContext context = CastContext::kExplicit;
  Volatility volatility = Volatility::kImmutable;
};

CastSignature ParseCastSignature(std::string_view signature);

}  // namespace throngdb::builtin
