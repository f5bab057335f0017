// The names that headers of higher layers use without their definitions.
#pragma once

namespace throngdb::inline catalog_layer {

struct Database;
struct Role;
struct Table;

}  // namespace throngdb::inline catalog_layer
