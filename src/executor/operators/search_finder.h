#pragma once

#include "executor/operators/row_finders.h"

namespace throngdb::inline executor_layer {

// Visits the rows that an index with a `KeyScheme` lists for the probe's searches. They may not
// pass the tests.
RowFinder* NewSearchFinder(const FinderSetup& setup, const IndexProbe& probe, ServingIndex index);

}  // namespace throngdb::inline executor_layer
