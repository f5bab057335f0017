// Reads the rows that a snapshot sees.
//
// A scan holds no latch between calls, so it can be suspended or dropped at any time. Its
// state lives in the arena given to it. What the constructors take by reference or as a span must
// outlive the scan. A row's bytes stay valid until the next call. Next is a yield point.
#pragma once

#include <string_view>

#include "base/arena.h"
#include "base/ids.h"
#include "table/table.h"

namespace throngdb::inline table_layer {

// Reads one row, with its bytes in `arena`. False if the snapshot does not see it, or there is
// none.
bool FetchRow(Transaction& transaction, const Snapshot& snapshot, const TableRef& table, RowId row,
              RowTarget target, Arena& arena);

// Starts to load what opening a scan reads. It needs no lock, and the file need not exist.
void PrefetchFile(Transaction& transaction, FileId file);

// The order of the rows of one page. Pages come in the order of the file.
enum class PageOrder : uint8_t {
  kBySlot,
  kByWriter,  // For rows that one worker wrote last, the order in which it did.
};

class HeapScan {
 public:
  HeapScan(Transaction& transaction, const Snapshot& snapshot, const TableRef& table,
           RowTarget target, Arena& arena, PageOrder order = PageOrder::kBySlot);

  void Rewind();
  bool Next();
  RowId row() const;

 private:
  class State;
  State* state_;
};

// One end of a range of keys. It may be a prefix of keys: an inclusive bound takes in every key
// that starts with it, and an exclusive one leaves them all out. Empty and inclusive: no bound.
struct KeyBound {
  std::string_view prefix;
  bool inclusive = true;
};

class IndexScan {
 public:
  IndexScan(Transaction& transaction, const Snapshot& snapshot, const TableRef& table, FileId index,
            RowTarget target, Arena& arena);

  // Starts over on a range, whose bounds are copied. May be called any number of times.
  void Seek(KeyBound low, KeyBound high, bool backward = false);
  bool Next();
  RowId row() const;

  // Entries carry no visibility. If this is true, the entry may belong to another version of the
  // row: the caller must skip the row unless the index holds it under exactly key(). In an index
  // whose keys are computed, any entry may belong to an earlier row: see KeyWitness.
  bool needs_key_check() const;
  std::string_view key() const;
  // Whether a scan would meet the current row under this key too.
  bool HasEntry(std::string_view key);

 private:
  class State;
  State* state_;
};

}  // namespace throngdb::inline table_layer
