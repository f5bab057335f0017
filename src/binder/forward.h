// The names that headers of higher layers use without their definitions.
#pragma once

namespace throngdb::inline binder_layer {

struct Expr;

}  // namespace throngdb::inline binder_layer
