#pragma once

#include "base/error.h"
#include "types/json/document.h"

namespace throngdb::builtin {

// An array or a composite value, or a domain over one, filled as jsonb_populate_record does.
Value ContainerFromJson(const JsonDocument& document, const Type& type, int32_t typmod,
                        Context& context);

// Whether the error says only that a value does not suit its type.
bool IsInputError(const Error& error);

}  // namespace throngdb::builtin
