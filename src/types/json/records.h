#pragma once

#include "types/json/document.h"

namespace throngdb::builtin {

// An array or a composite value, or a domain over one, filled as jsonb_populate_record does.
Value ContainerFromJson(const JsonDocument& document, const Type& type, int32_t typmod,
                        Context& context);

}  // namespace throngdb::builtin
