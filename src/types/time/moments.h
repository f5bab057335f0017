// Comparisons between a date, a timestamp and a timestamptz.
//
// They have operators of their own, since a cast to the wider type can fail: a date may lie after
// the last timestamp. A plan instead converts one side as these operators do, and compares within
// one type, which indexes, joins and partitions can serve.
#pragma once

#include "types/core/function.h"

namespace throngdb::inline types_layer {

// The type in which this function compares two different ones, or oid::kNone if it is another.
Oid ComparedMomentType(const Function& function);

// Converts a moment, or an array of them, to that type. What lies beyond the type's range lands
// between its finite values and an infinity, so the result is only fit to be compared.
const Function& WideningToCompare(Oid type);

}  // namespace throngdb::inline types_layer

namespace throngdb::builtin {

// What that function does to one value.
int64_t WidenedMoment(int64_t word, Oid source, Oid target, const Context& context);

}  // namespace throngdb::builtin
