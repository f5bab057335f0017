#include "storage/btree/btree_cursor.h"
#include "table/cursor.h"
#include "table/heap/row_reader.h"
#include "table/index/index_entry.h"

namespace throngdb::inline table_layer {

// An entry is buried before it is removed. So the scan reads a batch from the index first, and then
// merges in what the graveyard has for the same range.
class IndexScan::State {
 public:
  State(Transaction& transaction, const Snapshot& snapshot, const TableRef& table, FileId index,
        RowTarget target, Arena& arena)
      : reader_(transaction, snapshot, table, target, arena),
        index_(reader_.shared().File(index)),
        arena_(arena),
        cursor_(BTree(reader_.shared().storage, index_), arena),
        low_(arena),
        high_(arena) {
    index_.Prefetch();
    reader_.heap().Prefetch();
  }

  void Seek(KeyBound low, KeyBound high, bool backward) {
    if (reader_.tracked()) {
      reader_.transaction().state().serializable.ReadRange(reader_.heap().id(), index_.id(),
                                                           {low.prefix, low.inclusive},
                                                           {high.prefix, high.inclusive});
    }
    backward_ = backward;
    merging_ = false;
    CursorRange range{low.prefix, high.prefix};
    if (high.inclusive) {
      high_.Assign(high.prefix);
      range.high = SkipPrefix(high_) ? std::optional(high_.view()) : std::nullopt;
    }
    if (!low.inclusive) {
      low_.Assign(low.prefix);
      if (!SkipPrefix(low_)) range.high = low_.view();
      range.low = low_.view();
    }
    cursor_.Seek(range, backward);
  }

  bool Next() {
    for (;;) {
      YieldPoint();
      if (!(merging_ ? NextMerged() : cursor_.NextInBatch(entry_))) {
        if (!NextBatch()) return false;
      } else if (reader_.Read(row())) {
        if (reader_.tracked()) {
          reader_.transaction().state().serializable.ReadRow(reader_.heap().id(), row());
        }
        return true;
      }
    }
  }

  RowId row() const { return IndexEntry::RowOf(entry_); }
  std::string_view key() const { return IndexEntry::KeyOf(entry_); }
  bool needs_key_check() const { return merging_ || reader_.keys_changed(); }

  bool HasEntry(std::string_view key) {
    if (key.size() > kMaxKeyBytes) return false;
    const IndexEntry entry(key, row());
    if (BTree(reader_.shared().storage, index_).Contains(entry.view())) return true;
    if (reader_.csn() >= IndexStateOf(index_).newest_burial.load()) return false;
    Arena arena;
    BuriedEntries buried(reader_.shared().graveyard, index_.id(), reader_.csn(), arena);
    buried.Seek({entry.view(), std::nullopt}, /*backward=*/false);
    return buried.Next() && buried.entry() == entry.view();
  }

 private:
  bool NextBatch() {
    merging_ = false;
    if (!cursor_.NextBatch()) return false;
    const IndexState& state = IndexStateOf(index_);
    reader_.transaction().DependOn(state.newest_removal);
    if (reader_.snapshot().csn() >= state.newest_burial.load()) return true;
    if (buried_ == nullptr) {
      buried_ =
          arena_.New<BuriedEntries>(reader_.shared().graveyard, index_.id(), reader_.csn(), arena_);
    }
    buried_->Seek(cursor_.batch_range(), backward_);
    merging_ = advance_live_ = advance_buried_ = true;
    return true;
  }

  // Each side moves on only at the next call, which keeps the entry valid until then.
  bool NextMerged() {
    if (advance_live_) has_live_ = cursor_.NextInBatch(live_);
    if (advance_buried_) has_buried_ = buried_->Next();
    if (!has_live_ && !has_buried_) return false;
    int order = has_live_ ? -1 : 1;
    if (has_live_ && has_buried_) {
      order = backward_ ? buried_->entry().compare(live_) : live_.compare(buried_->entry());
    }
    advance_live_ = order <= 0;
    advance_buried_ = order >= 0;
    entry_ = advance_live_ ? live_ : buried_->entry();
    return true;
  }

  RowReader reader_;
  PageFile& index_;
  Arena& arena_;
  BTreeCursor cursor_;
  ArenaString low_;
  ArenaString high_;
  std::string_view entry_;
  bool backward_ = false;

  bool merging_ = false;
  bool has_live_ = false;
  bool has_buried_ = false;
  bool advance_live_ = false;
  bool advance_buried_ = false;
  std::string_view live_;
  BuriedEntries* buried_ = nullptr;
};

IndexScan::IndexScan(Transaction& transaction, const Snapshot& snapshot, const TableRef& table,
                     FileId index, RowTarget target, Arena& arena)
    : state_(arena.New<State>(transaction, snapshot, table, index, target, arena)) {}

void IndexScan::Seek(KeyBound low, KeyBound high, bool backward) {
  state_->Seek(low, high, backward);
}
bool IndexScan::Next() { return state_->Next(); }
RowId IndexScan::row() const { return state_->row(); }
bool IndexScan::needs_key_check() const { return state_->needs_key_check(); }
std::string_view IndexScan::key() const { return state_->key(); }
bool IndexScan::HasEntry(std::string_view key) { return state_->HasEntry(key); }

}  // namespace throngdb::inline table_layer
