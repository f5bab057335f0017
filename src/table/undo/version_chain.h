#pragma once

#include "base/arena_string.h"
#include "table/shared_state.h"

namespace throngdb::inline table_layer {

// Walks the versions of a row, newest first. It latches nothing, and every call may yield.
class VersionChain {
 public:
  enum class Step : uint8_t {
    kTaken,
    kNoOlder,
    kRetired,  // Older versions are in the graveyard, if anyone needs them.
    kRestart,  // The writer has ended or rolled back meanwhile: call Start again.
  };

  // If there is a `payload`, it holds the current version's.
  VersionChain(SharedState& shared, PageFile& heap, ArenaString* payload = nullptr)
      : shared_(shared), heap_(heap), payload_(payload) {}

  // False if the slot holds no row.
  bool Start(RowId row);
  Step Older();

  const RowHeader& header() const { return header_; }
  Outcome writer() const { return writer_; }
  // After Older: the last key record of the version just left.
  UndoPointer newer_keys() const { return newer_keys_; }

 private:
  SharedState& shared_;
  PageFile& heap_;
  ArenaString* payload_;
  RowId row_ = RowId::kNone;
  RowHeader header_;
  Outcome writer_;
  UndoPointer head_ = UndoPointer::kNone;
  UndoPointer restarted_head_ = UndoPointer::kNone;
  UndoPointer newer_keys_ = UndoPointer::kNone;
};

}  // namespace throngdb::inline table_layer
