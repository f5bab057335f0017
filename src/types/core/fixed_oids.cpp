#include "types/core/fixed_oids.h"

#include <algorithm>

namespace throngdb::inline types_layer {
namespace {

struct FixedOid {
  std::string_view signature;
  Oid oid;
};

constexpr FixedOid kFixedOids[] = {
#include "types/core/fixed_oids.inc"
};

}  // namespace

Oid FixedOidOf(std::string_view signature) {
  const auto* found = std::ranges::lower_bound(kFixedOids, signature, {}, &FixedOid::signature);
  return found != std::end(kFixedOids) && found->signature == signature ? found->oid : 0;
}

}  // namespace throngdb::inline types_layer
