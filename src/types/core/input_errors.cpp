#include "types/core/input_errors.h"

#include <algorithm>

namespace throngdb {

bool IsAboutInput(const Error& error) {
  constexpr SqlState kStates[] = {
      sqlstate::kNotNullViolation,  sqlstate::kCheckViolation,     sqlstate::kProgramLimitExceeded,
      sqlstate::kUndefinedTable,    sqlstate::kUndefinedObject,    sqlstate::kUndefinedFunction,
      sqlstate::kAmbiguousFunction, sqlstate::kUndefinedParameter, sqlstate::kInvalidSchemaName,
      sqlstate::kInvalidName,       sqlstate::kNameTooLong};
  return !error.diagnostic().from_domain_check &&
         (error.diagnostic().sqlstate.starts_with("22") ||
          std::ranges::any_of(kStates, [&](SqlState state) { return error.Is(state); }));
}

}  // namespace throngdb
