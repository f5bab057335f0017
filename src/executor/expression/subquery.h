#pragma once

#include "executor/frame.h"

namespace throngdb::inline executor_layer {

// `expr` is a kSubquery. One that is not correlated runs at most once in an execution.
Value EvaluateSubquery(PlanFrame& frame, const Expr& expr);

}  // namespace throngdb::inline executor_layer
