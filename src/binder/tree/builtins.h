// Functions that plans call, but that SQL cannot name.
#pragma once

#include "types/core/function.h"

namespace throngdb::binder {

struct BuiltinFunctions {
  Function name_byte;          // (name, int4): the "char" at that place, from 0.
  Function like_lower_bound;   // (pattern): no text that matches is below it.
  Function like_upper_bound;   // (pattern): every text that matches is below it.
  Function reject_hidden_row;  // (view): ON CONFLICT has met a row that the view leaves out.
  Function reject_view_row;    // (view, row, shows the row): WITH CHECK OPTION fails.
};

const BuiltinFunctions& Builtins();

}  // namespace throngdb::binder
