#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/arena_string.h"
#include "base/function_ref.h"
#include "storage/btree/btree_cursor.h"
#include "storage/storage.h"

namespace throngdb::inline table_layer {

// Keeps what only old snapshots still need, out of everybody else's way. It is one temporary
// B+tree, made at first use. Any worker may call, and every call may yield.
//
// Each item has an end: the CSN from which on no snapshot needs it. Burying is idempotent.
class Graveyard {
 public:
  explicit Graveyard(Storage& storage) : storage_(storage) {}

  // The payload must hold all of its values itself.
  void BuryVersion(FileId heap, RowId row, Csn begin, Csn end, std::string_view payload);
  // Returns the version's beginning, if `snapshot` sees one.
  std::optional<Csn> ReadVersion(FileId heap, RowId row, Csn snapshot, ArenaString& payload);
  // The latest end of a version of the row, up to `limit`.
  std::optional<Csn> LastVersionEnd(FileId heap, RowId row, Csn limit);

  // Buries an entry that leaves its index at `end`, unless another for the same row has left since
  // `version_end`: only the first to leave can be that version's.
  void BuryEntry(FileId index, std::string_view entry, Csn version_end, Csn end);
  // The same where a row has several entries, so that any of them may be that version's.
  void BuryTermEntry(FileId index, std::string_view entry, Csn version_end, Csn end);
  void NoteTombstone(FileId heap, RowId row, Csn end);

  // Whether Sweep would remove anything.
  bool HasEndedBy(Csn oldest_snapshot) const { return lowest_end_.load() <= oldest_snapshot; }
  bool empty() const { return lowest_end_.load() == Csn::kMax; }
  // Removes what has ended by then, for as long as `go_on` holds. One fiber at a time.
  void Sweep(Csn oldest_snapshot, FunctionRef<bool()> go_on,
             FunctionRef<void(FileId heap, RowId row, Csn end)> free_tombstone);

  uint64_t bytes() const { return bytes_.load(); }

 private:
  friend class BuriedEntries;

  BTree Tree();
  void Add(std::string_view item, Csn end);
  void LowerLowestEnd(Csn end);

  Storage& storage_;
  std::atomic<PageFile*> file_ = nullptr;
  FiberMutex creating_;
  alignas(64) std::atomic<Csn> lowest_end_ = Csn::kMax;
  std::atomic<uint64_t> bytes_ = 0;
};

// Reads the buried entries of one index that a snapshot may need, in order and each only once.
class BuriedEntries {
 public:
  BuriedEntries(Graveyard& graveyard, FileId index, Csn snapshot, Arena& arena)
      : cursor_(graveyard.Tree(), arena), index_(index), snapshot_(snapshot), entry_(arena) {}

  void Seek(const CursorRange& range, bool backward);
  bool Next();
  std::string_view entry() const { return entry_.view(); }

 private:
  BTreeCursor cursor_;
  FileId index_;
  Csn snapshot_;
  ArenaString entry_;
};

}  // namespace throngdb::inline table_layer
