// The names that headers of higher layers use without their definitions.
#pragma once

namespace throngdb::inline types_layer {

class Registry;
struct CallSite;
struct Context;
struct Function;
struct Type;

}  // namespace throngdb::inline types_layer
