#pragma once

#include <cstdint>

#include "base/ids.h"
#include "catalog/sequences.h"
#include "runtime/sync/latch.h"
#include "runtime/sync/waiter.h"
#include "table/forward.h"

namespace throngdb::inline catalog_layer {

// The position of one sequence. Any worker may call, on a fiber.
//
// Its row always holds a position at or past every value handed out, and whoever is given a value
// depends on the commit that wrote the row. So a crash skips values, but never repeats one that a
// client has seen or a commit has stored.
class SequenceCounter {
 public:
  explicit SequenceCounter(SequencePosition position, RowId row = RowId::kNone)
      : position_(position), row_(row) {}

  int64_t Next(Transaction& transaction, const Table& sequence);
  void Set(Transaction& transaction, const Sequence& sequence, SequencePosition position);
  SequencePosition Get(Transaction& transaction);

  // Gives back the values that are reserved but unused.
  void Trim(TableStore& store, const Sequence& sequence);

  // kNone until the counter first moves. The caller has locked the sequence against all use.
  RowId row() const { return row_; }

 private:
  void Reserve(TableStore& store, const Table& sequence);
  Csn Write(TableStore& store, const Sequence& sequence, SequencePosition position);

  Latch latch_;  // Guards the next three. While `reserved_` is 0, only a writer changes them.
  SequencePosition position_;
  uint64_t reserved_ = 0;  // How many more values the row covers.
  Csn csn_ = Csn::kNone;

  FiberMutex writer_;  // Guards the rest.
  RowId row_;
  uint64_t reserved_so_far_ = 0;
};

}  // namespace throngdb::inline catalog_layer
