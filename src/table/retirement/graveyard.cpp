#include "table/retirement/graveyard.h"

#include <array>
#include <mutex>
#include <string>

#include "table/index/index_entry.h"

namespace throngdb::inline table_layer {
namespace {

// An item starts with its kind and a file id. All numbers are big-endian.
enum class ItemKind : char {
  kEntry = 'E',      // The entry, end.
  kMarker = 'M',     // Row, end: an entry for the row was buried then.
  kTombstone = 'T',  // Row, end.
  kVersion = 'V',    // Row, end, number of this piece, begin, a piece of the payload.
};
constexpr size_t kItemPrefixBytes = 1 + sizeof(FileId);
constexpr size_t kItemEndOffset = kItemPrefixBytes + sizeof(RowId);
constexpr size_t kItemBeginOffset = kItemEndOffset + sizeof(Csn) + sizeof(uint32_t);
constexpr size_t kItemPieceOffset = kItemBeginOffset + sizeof(Csn);
constexpr size_t kPieceBytes = 2000;

std::string ItemPrefix(ItemKind kind, FileId file) {
  std::string item(1, static_cast<char>(kind));
  AppendBigEndian(item, Raw(file));
  return item;
}

std::string RowItem(ItemKind kind, FileId file, RowId row, Csn end) {
  std::string item = ItemPrefix(kind, file);
  AppendBigEndian(item, Raw(row));
  AppendBigEndian(item, Raw(end));
  return item;
}

std::string EntryItem(FileId index, std::string_view entry, Csn end) {
  std::string item = ItemPrefix(ItemKind::kEntry, index).append(entry);
  AppendBigEndian(item, Raw(end));
  return item;
}

Csn CsnIn(std::string_view item, size_t offset) {
  return Csn{LoadBigEndian<uint64_t>(item.data() + offset)};
}

Csn EndOfItem(std::string_view item) {
  const bool is_entry = item[0] == static_cast<char>(ItemKind::kEntry);
  return CsnIn(item, is_entry ? item.size() - sizeof(Csn) : kItemEndOffset);
}

// Reads a row's items of one kind whose ends lie in [low, high).
class RowItems {
 public:
  RowItems(BTree tree, ItemKind kind, FileId file, RowId row, Csn low, Csn high, bool backward)
      : arena_(buffer_), cursor_(tree, arena_) {
    cursor_.Seek({RowItem(kind, file, row, low), RowItem(kind, file, row, high)}, backward);
  }

  bool Next(std::string_view& item) { return cursor_.Next(item); }

 private:
  alignas(8) std::array<char, 2048> buffer_;
  Arena arena_;
  BTreeCursor cursor_;
};

}  // namespace

BTree Graveyard::Tree() {
  if (file_.load() == nullptr) {
    const std::lock_guard lock(creating_);
    if (file_.load() == nullptr) {
      FileSet& files = storage_.files();
      const FileId id = files.NewId();
      files.Create({.id = id, .kind = FileKind::kIndex, .persistence = Persistence::kTemporary});
      file_ = files.Find(id);
    }
  }
  return {storage_, *file_.load()};
}

void Graveyard::LowerLowestEnd(Csn end) {
  for (Csn lowest = lowest_end_; end < lowest && !lowest_end_.compare_exchange_weak(lowest, end);) {
  }
}

void Graveyard::Add(std::string_view item, Csn end) {
  Tree().Add(item, {.only_if_absent = true, .priority = LogPriority::kFinishing}, [&](PageEdit&) {
    bytes_ += item.size();
    return BTree::Verdict::kProceed;
  });
  LowerLowestEnd(end);
}

void Graveyard::BuryVersion(FileId heap, RowId row, Csn begin, Csn end, std::string_view payload) {
  std::string item = RowItem(ItemKind::kVersion, heap, row, end);
  const size_t shared_bytes = item.size();
  for (uint32_t piece = 0; piece * kPieceBytes < payload.size(); ++piece) {
    MaybeYield();
    item.resize(shared_bytes);
    AppendBigEndian(item, piece);
    AppendBigEndian(item, Raw(begin));
    Add(item.append(payload.substr(piece * kPieceBytes, kPieceBytes)), end);
  }
}

std::optional<Csn> Graveyard::ReadVersion(FileId heap, RowId row, Csn snapshot,
                                          ArenaString& payload) {
  RowItems items(Tree(), ItemKind::kVersion, heap, row, After(snapshot), Csn::kMax, false);
  std::string_view item;
  if (!items.Next(item) || CsnIn(item, kItemBeginOffset) > snapshot) return std::nullopt;
  const Csn begin = CsnIn(item, kItemBeginOffset);
  const Csn end = EndOfItem(item);
  payload.Assign(item.substr(kItemPieceOffset));
  while (items.Next(item) && EndOfItem(item) == end) payload.Append(item.substr(kItemPieceOffset));
  return begin;
}

std::optional<Csn> Graveyard::LastVersionEnd(FileId heap, RowId row, Csn limit) {
  RowItems items(Tree(), ItemKind::kVersion, heap, row, Csn::kNone, After(limit), true);
  std::string_view item;
  return items.Next(item) ? std::optional(EndOfItem(item)) : std::nullopt;
}

void Graveyard::BuryEntry(FileId index, std::string_view entry, Csn version_end, Csn end) {
  const RowId row = IndexEntry::RowOf(entry);
  std::string_view earlier;
  if (RowItems(Tree(), ItemKind::kMarker, index, row, version_end, end, false).Next(earlier))
    return;
  Add(EntryItem(index, entry, end), end);
  Add(RowItem(ItemKind::kMarker, index, row, end), end);
}

void Graveyard::BuryTermEntry(FileId index, std::string_view entry, Csn version_end, Csn end) {
  const std::string item = EntryItem(index, entry, end);
  alignas(8) std::array<char, 2048> buffer;
  Arena arena(buffer);
  BTreeCursor earlier(Tree(), arena);
  earlier.Seek({EntryItem(index, entry, version_end), item});
  if (std::string_view found; !earlier.Next(found)) Add(item, end);
}

void Graveyard::NoteTombstone(FileId heap, RowId row, Csn end) {
  Add(RowItem(ItemKind::kTombstone, heap, row, end), end);
}

void Graveyard::Sweep(Csn oldest_snapshot, FunctionRef<bool()> go_on,
                      FunctionRef<void(FileId, RowId, Csn)> free_tombstone) {
  BTree tree = Tree();
  Arena arena;
  BTreeCursor cursor(tree, arena);
  cursor.Seek({});
  const Csn lowest_before = lowest_end_.exchange(Csn::kMax);
  try {
    for (std::string_view item; go_on() && cursor.Next(item);) {
      MaybeYield();
      const Csn end = EndOfItem(item);
      if (end > oldest_snapshot) {
        LowerLowestEnd(end);
        continue;
      }
      if (item[0] == static_cast<char>(ItemKind::kTombstone)) {
        free_tombstone(FileId{LoadBigEndian<uint32_t>(&item[1])},
                       RowId{LoadBigEndian<uint64_t>(&item[kItemPrefixBytes])}, end);
      }
      tree.Remove(item, [&](PageEdit&) {
        bytes_ -= item.size();
        return BTree::Verdict::kProceed;
      });
    }
  } catch (const Error&) {
    LowerLowestEnd(lowest_before);
    throw;
  }
}

void BuriedEntries::Seek(const CursorRange& range, bool backward) {
  const std::string prefix = ItemPrefix(ItemKind::kEntry, index_);
  const std::string high = range.high ? prefix + std::string(*range.high)
                                      : ItemPrefix(ItemKind::kEntry, FileId{Raw(index_) + 1});
  cursor_.Seek({prefix + std::string(range.low), high}, backward);
  entry_.Resize(0);
}

bool BuriedEntries::Next() {
  for (std::string_view item; cursor_.Next(item);) {
    const std::string_view entry =
        item.substr(kItemPrefixBytes, item.size() - kItemPrefixBytes - sizeof(Csn));
    if (EndOfItem(item) <= snapshot_ || entry == entry_.view()) continue;
    entry_.Assign(entry);
    return true;
  }
  return false;
}

}  // namespace throngdb::inline table_layer
