#pragma once

#include "executor/operators/table_reader.h"

namespace throngdb::inline executor_layer {

// One way to reach rows of a table. It leaves each in the scan's slots.
class RowFinder {
 public:
  // `arena` must last until the next start.
  virtual void Start(Arena& arena) = 0;
  virtual bool Next(Arena& scratch) = 0;
  virtual RowId row() const = 0;
  // Whether it may give a row twice, since its last start.
  virtual bool repeats() const { return false; }

 protected:
  ~RowFinder() = default;
};

// What a finder reads. All of it must outlive the finder, which is made in `arena`.
struct FinderSetup {
  PlanFrame& frame;
  const Table& definition;
  const TableRef& table;
  const RowLanding& landing;
  Arena& arena;
};

RowFinder* NewHeapFinder(const FinderSetup& setup);
RowFinder* NewIndexFinder(const FinderSetup& setup, const IndexProbe& probe, ServingIndex index);

}  // namespace throngdb::inline executor_layer
