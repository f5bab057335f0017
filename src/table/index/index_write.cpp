#include "table/index/index_write.h"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <utility>

#include "base/crc32c.h"
#include "storage/btree/btree_builder.h"
#include "storage/btree/btree_cursor.h"
#include "table/index/index_entry.h"
#include "table/undo/version_chain.h"

namespace throngdb::inline table_layer {
namespace {

// Finds out who has a key of a unique index. It holds the key's mutex except while it waits, so no
// entry for the key can appear between its answer and its end.
class KeySearch {
 public:
  KeySearch(Transaction& transaction, PageFile& heap, const IndexKey& key)
      : transaction_(transaction),
        shared_(transaction.state().shared),
        heap_(heap),
        index_(shared_.File(key.index)),
        key_(key),
        lock_(
            shared_.key_stripes[Crc32c(key.key, Raw(key.index)) % SharedState::kKeyStripes].mutex) {
    CountAcquisition(LockClass::kUniqueKey);
  }

  BTree tree() const { return {shared_.storage, index_}; }

  // A row other than `except` that has the key; without `wait`, also one that may come to have it.
  RowId FindHolder(RowId except, bool wait) {
    for (;;) {
      const RowId holder = Search(except, wait);
      if (holder != RowId::kNone || suspects_.empty()) return holder;
      if (const RowId confirmed = AskWitness(); confirmed != RowId::kNone) return confirmed;
    }
  }

 private:
  enum class Hold : uint8_t { kNone, kFirm, kUndecided };
  enum class Mention : uint8_t { kNone, kAdded, kRemoved, kRecycled };
  using Version = std::pair<VersionWriter, UndoPointer>;

  // Rows that the witness has yet to judge go to `suspects_`.
  RowId Search(RowId except, bool wait) {
    alignas(8) std::array<char, 1024> buffer;
    Arena arena(buffer);
    BTreeCursor cursor(tree(), arena);
    cursor.SeekPrefix(key_.key);
    for (std::string_view entry; cursor.Next(entry);) {
      const RowId row = IndexEntry::RowOf(entry);
      if (row == except) continue;
      const Hold hold = HoldOf(row);
      if (hold == Hold::kUndecided && wait) {
        AwaitWriter(row);
        cursor.SeekPrefix(key_.key);
      } else if (hold != Hold::kNone && tree().Contains(entry)) {
        // Had the entry gone meanwhile, the versions that tell so might have gone as well.
        if (hold == Hold::kUndecided || key_.witness == nullptr) return row;
        const Version version(head_.writer, head_.undo);
        const auto cleared = cleared_.find(row);
        if (cleared == cleared_.end() || cleared->second != version) suspects_[row] = version;
      }
    }
    transaction_.DependOn(IndexStateOf(index_).newest_removal);
    return RowId::kNone;
  }

  // The witness runs a user's functions, which may wait for locks, so the mutex is let go.
  RowId AskWitness() {
    lock_.unlock();
    const auto confirmed = std::ranges::find_if(suspects_, [&](const auto& suspect) {
      return key_.witness->Confirms(suspect.first, key_);
    });
    lock_.lock();
    if (confirmed != suspects_.end()) return confirmed->first;
    for (const auto& [row, version] : std::exchange(suspects_, {})) cleared_[row] = version;
    return RowId::kNone;
  }

  // This layer cannot compute a row's key. But an entry that is not the newest version's has a
  // record of its removal somewhere in the row's undo.
  Hold HoldOf(RowId row) {
    VersionChain chain(shared_, heap_);
    for (;;) {
      if (!chain.Start(row)) return Hold::kNone;
      head_ = chain.header();
      if (const std::optional<Hold> hold = Follow(chain)) return *hold;
    }
  }

  // Nothing if the row must be read again.
  std::optional<Hold> Follow(VersionChain& chain) {
    using Step = VersionChain::Step;
    bool added_by_aborted = false;  // Going by its earliest mention of the key.
    for (Hold unless_removed = Hold::kFirm;;) {
      const RowHeader header = chain.header();
      const Outcome writer = chain.writer();
      const bool aborted = writer.kind() == Outcome::Kind::kAborted;
      const bool decided = writer.committed() || header.writer.xid() == transaction_.xid();
      if (writer.committed()) transaction_.DependOn(writer.csn());
      if (decided && (added_by_aborted || header.Has(RowHeader::kDeleted))) return Hold::kNone;
      if (!aborted && !decided) unless_removed = Hold::kUndecided;
      if (!aborted && !head_.Has(RowHeader::kKeysChanged)) return unless_removed;

      const Step step = chain.Older();
      if (step == Step::kRestart) return std::nullopt;
      if (step != Step::kTaken) return aborted ? Hold::kNone : unless_removed;
      const Mention mention = MentionIn(chain.newer_keys());
      if (mention == Mention::kNone) continue;
      if (!aborted) return decided && mention == Mention::kRemoved ? Hold::kNone : unless_removed;
      if (mention == Mention::kRecycled) return std::nullopt;
      added_by_aborted = mention == Mention::kAdded;
    }
  }

  Mention MentionIn(UndoPointer keys) {
    UndoBuffer buffer;
    for (UndoRecord record; keys != UndoPointer::kNone; keys = record.previous_key()) {
      if (!shared_.undo.Read(keys, buffer, record)) return Mention::kRecycled;
      if (record.header.file != index_.id() || record.key() != key_.key) continue;
      if (record.header.kind == UndoKind::kKeyRemoved) return Mention::kRemoved;
      if (record.header.state == UndoState::kApplied) return Mention::kAdded;
    }
    return Mention::kNone;
  }

  void AwaitWriter(RowId row) {
    Locker& locker = transaction_.locker();
    {
      const PageView view = shared_.storage.pool().View(heap_, PageOf(row));
      const SharedGuard guard(view.frame->latch, heap_.lock_class());
      if (!view.Valid()) return;
      const std::optional<RowHeader> now = HeapPage(view.data).Find(SlotOf(row));
      if (!now || now->writer != head_.writer || now->undo != head_.undo) return;
      const Outcome writer = now->writer.OutcomeIn(shared_.commit_log);
      if (writer.kind() != Outcome::Kind::kRunning) return;
      locker.WatchWriter(heap_.id(), row, {writer.locker(), now->writer.xid()});
    }
    lock_.unlock();
    locker.WaitForRow();
    lock_.lock();
  }

  Transaction& transaction_;
  SharedState& shared_;
  PageFile& heap_;
  PageFile& index_;
  const IndexKey& key_;
  std::unique_lock<FiberMutex> lock_;
  RowHeader head_;  // Of the row last looked at.
  std::map<RowId, Version> suspects_;
  std::map<RowId, Version> cleared_;  // These do not have the key, while they stay as they are.
};

RowId AddUniqueKey(Transaction& transaction, PageFile& heap, RowId row, const IndexKey& key,
                   BTree::AddOptions options, BTree::Companion companion) {
  const IndexEntry entry(key.key, row);
  KeySearch search(transaction, heap, key);
  options.alone_within_bytes = key.key.size();
  if (!key.key.empty() && search.tree().Add(entry.view(), options, companion)) {
    transaction.DependOn(IndexStateOf(transaction.state().shared.File(key.index)).newest_removal);
    return RowId::kNone;
  }
  const RowId holder = search.FindHolder(row, key.uniqueness == Uniqueness::kEnforce);
  if (holder != RowId::kNone) {
    if (key.uniqueness != Uniqueness::kDeferred) return holder;
    key.maybe_duplicate = true;
  }
  options.alone_within_bytes = 0;
  search.tree().Add(entry.view(), options, companion);
  return RowId::kNone;
}

}  // namespace

RowId AddKey(Transaction& transaction, PageFile& heap, RowId row, const IndexKey& key,
             BTree::Companion companion) {
  TransactionState& state = transaction.state();
  RowId holder = RowId::kNone;
  if (key.uniqueness == Uniqueness::kNone) {
    BTree(state.shared.storage, state.shared.File(key.index))
        .Add(IndexEntry(key.key, row).view(), {}, companion);
  } else {
    holder = AddUniqueKey(transaction, heap, row, key, {}, companion);
  }
  if (state.Tracks(heap) && (holder == RowId::kNone || key.uniqueness == Uniqueness::kEnforce)) {
    state.serializable.WriteKey(heap.id(), key.index, key.key);
  }
  return holder;
}

void CompleteEntry(SharedState& shared, RowId row, const IndexKey& key) {
  PageFile& index = shared.File(key.index);
  if (!IndexStateOf(index).incomplete) return;
  BTree(shared.storage, index).Add(IndexEntry(key.key, row).view(), {.only_if_absent = true});
}

WriteResult AddIndexEntry(Transaction& transaction, const TableRef& table, RowId row,
                          const IndexKey& key) {
  SharedState& shared = transaction.state().shared;
  if (key.uniqueness == Uniqueness::kNone) {
    BTree(shared.storage, shared.File(key.index))
        .Add(IndexEntry(key.key, row).view(), {.only_if_absent = true});
    return {.row = row};
  }
  const RowId holder =
      AddUniqueKey(transaction, shared.File(table.file), row, key, {.only_if_absent = true},
                   [](PageEdit&) { return BTree::Verdict::kProceed; });
  if (holder == RowId::kNone) return {.row = row};
  return {WriteStatus::kDuplicateKey, holder, key.index};
}

RowId FindDuplicate(Transaction& transaction, FileId heap, const IndexKey& key, RowId except) {
  return KeySearch(transaction, transaction.state().shared.File(heap), key)
      .FindHolder(except, /*wait=*/true);
}

struct IndexBuilder::State : BTreeBuilder {
  using BTreeBuilder::BTreeBuilder;
};

IndexBuilder::IndexBuilder(Transaction& transaction, FileId index)
    : state_(std::make_unique<State>(transaction.state().shared.storage,
                                     transaction.state().shared.File(index))) {
  transaction.NoteIndexBuild();
}

IndexBuilder::~IndexBuilder() = default;

void IndexBuilder::Add(std::string_view key, RowId row) {
  state_->Add(IndexEntry(key, row).view());
}

void IndexBuilder::Finish() { state_->Finish(); }

}  // namespace throngdb::inline table_layer
