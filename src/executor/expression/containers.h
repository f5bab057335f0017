// The expressions that make, read and change arrays and composites.
#pragma once

#include <span>

#include "executor/frame.h"
#include "types/records/record.h"

namespace throngdb::inline executor_layer {

// Whether the field is there, and can be read as that type.
bool HasFieldOfType(const RecordView& record, size_t index, Oid type);

Value ConstructArray(PlanFrame& frame, const Expr& expr);
Value ReadSubscript(PlanFrame& frame, const Expr& expr);
Value WriteSubscript(PlanFrame& frame, const Expr& expr);

Value ConstructRow(PlanFrame& frame, const Expr& expr);
Value ReadField(PlanFrame& frame, const Expr& expr);
Value WriteField(PlanFrame& frame, const Expr& expr);

// The type of the elements of an array type, or of a domain over one.
const Type& ElementTypeOf(const Context& context, Oid array_type);

}  // namespace throngdb::inline executor_layer
