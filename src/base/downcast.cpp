#include "base/downcast.h"

#include "base/error.h"

namespace throngdb::internal {

void ThrowWrongClass(const std::type_info& wanted) {
  throw Error(sqlstate::kInternalError, "an object is not of the expected class {}", wanted.name());
}

}  // namespace throngdb::internal
