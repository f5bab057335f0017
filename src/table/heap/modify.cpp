// Updates and deletes. Both replace a row's version in place, and keep the old one in undo.
#include <algorithm>
#include <array>

#include "table/file_state.h"
#include "table/heap/large_values.h"
#include "table/heap/row_claim.h"
#include "table/index/index_entry.h"
#include "table/index/index_write.h"
#include "table/undo/rollback.h"
#include "table/undo/version_chain.h"

namespace throngdb::inline table_layer {
namespace {

constexpr uint16_t kLayoutFlags = RowHeader::kMoved | RowHeader::kLargeValues;

// The keys of one version of a row. There are few, unless an index lists its terms.
class KeySet {
 public:
  explicit KeySet(std::span<const IndexKey> keys) : keys_(keys) {
    if (keys.size() <= kMostScanned) return;
    for (const IndexKey& key : keys) sorted_.emplace_back(key.index, key.key);
    std::ranges::sort(sorted_);
  }

  bool Has(const IndexKey& sought) const {
    if (!sorted_.empty())
      return std::ranges::binary_search(sorted_, std::pair(sought.index, sought.key));
    return std::ranges::any_of(keys_, [&](const IndexKey& key) {
      return key.index == sought.index && key.key == sought.key;
    });
  }

 private:
  static constexpr size_t kMostScanned = 32;

  std::span<const IndexKey> keys_;
  std::vector<std::pair<FileId, std::string_view>> sorted_;
};

// Testing first keeps the cache line shared.
void NoteTerms(IndexState& index) {
  if (!index.has_terms) index.has_terms = true;
}

class RowChange {
 public:
  // A deletion is an update without new values or keys.
  RowChange(Transaction& transaction, const Snapshot& snapshot, const TableRef& table, RowId row,
            Basis basis, const RowUpdate& update, UndoKind kind)
      : transaction_(transaction),
        state_(transaction.state()),
        shared_(state_.shared),
        command_(snapshot.command()),
        table_(table),
        heap_(shared_.File(table.file)),
        row_(row),
        update_(update),
        kind_(kind),
        claim_(transaction, snapshot, heap_,
               {.row = row,
                .mode = update.changes_referenced_key ? RowLockMode::kUpdate
                                                      : RowLockMode::kNoKeyUpdate,
                .basis = basis}) {}

  WriteResult Run() {
    transaction_.AssignXid();
    const uint32_t start = state_.trail.next_sequence;
    RecordKeyChanges();
    WriteResult result{WriteVersion(), row_};
    if (result.status == WriteStatus::kDone) {
      if (state_.Tracks(heap_)) state_.serializable.WriteRow(heap_.id(), row_);
      result = ChangeIndexes();
    }
    if (result.status != WriteStatus::kDone && state_.trail.next_sequence != start) {
      TakeBackWrite(transaction_, start);
    }
    return result;
  }

 private:
  enum class Attempt : uint8_t { kWritten, kRetry, kNoRoom };

  // These records come first, so that the version's record can point at them.
  void RecordKeyChanges() {
    const auto record = [&](UndoKind kind, const IndexKey& key) {
      IndexEntry::CheckKeyLength(key.key);
      keys_ = shared_.undo.Append(
          state_.trail, {.kind = kind, .file = key.index, .detail = Raw(heap_.id()), .row = row_},
          BytesOf(keys_), key.key);
    };
    const KeySet before(update_.old_keys);
    const KeySet after(update_.new_keys);
    for (const IndexKey& key : update_.old_keys) {
      if (after.Has(key)) continue;
      if (key.is_term) NoteTerms(IndexStateOf(shared_.File(key.index)));
      record(UndoKind::kKeyRemoved, key);
    }
    state_.added_keys.clear();
    for (const IndexKey& key : update_.new_keys) {
      if (before.Has(key)) continue;
      record(UndoKind::kKeyAdded, key);
      state_.added_keys.emplace_back(&key, keys_);
    }
  }

  WriteResult ChangeIndexes() {
    if (keys_ == UndoPointer::kNone) return {.row = row_};
    for (const IndexKey& key : update_.old_keys) CompleteEntry(shared_, row_, key);
    for (const auto& [key, record] : state_.added_keys) {
      const RowId holder = AddKey(transaction_, heap_, row_, *key, [&](PageEdit& edit) {
        return shared_.undo.ChangeState(edit, record, UndoState::kPending, UndoState::kApplied);
      });
      if (holder != RowId::kNone) return {WriteStatus::kDuplicateKey, holder, key->index};
    }
    return {.row = row_};
  }

  // Nearly always, one latching of the page is enough.
  WriteStatus WriteVersion() {
    for (;;) {
      PageEdit edit = shared_.storage.Edit(LogPriority::kNewWork);
      const std::optional<WriteStatus> status = claim_.Try(edit, /*record=*/false);
      if (!status) continue;
      if (status != WriteStatus::kDone) return *status;
      const Attempt attempt = TryInPlace(edit);
      if (attempt == Attempt::kWritten) return WriteStatus::kDone;
      edit.Commit();
      if (attempt == Attempt::kNoRoom) return WriteWithLargeValues();
    }
  }

  Attempt TryInPlace(PageEdit& edit) {
    const uint16_t layout = claim_.header().flags & kLayoutFlags;
    const std::string_view old_payload = LatchedPayload();
    if (kind_ == UndoKind::kDelete) {
      return layout == 0 ? Replace(edit, old_payload, layout) : Attempt::kNoRoom;
    }
    if ((layout & RowHeader::kMoved) != 0) return Attempt::kNoRoom;
    std::array<char, kMaxPayloadBytes> buffer;
    const size_t limit = std::max(kInlineRowBytes, old_payload.size());
    const size_t bytes = SpliceRow(old_payload, table_, update_, {buffer.data(), limit});
    return bytes == 0 ? Attempt::kNoRoom : Replace(edit, {buffer.data(), bytes}, layout);
  }

  // Fragments cannot be read or written under the latch, so an explicit lock holds the row still.
  WriteStatus WriteWithLargeValues() {
    PackedRow row;
    for (;;) {
      PageEdit edit = shared_.storage.Edit(LogPriority::kNewWork);
      const std::optional<WriteStatus> status = claim_.Try(edit, /*record=*/true);
      if (!status) continue;
      if (status != WriteStatus::kDone) return *status;
      row = {std::string(LatchedPayload()),
             static_cast<uint16_t>(claim_.header().flags & kLayoutFlags)};
      break;
    }
    Repack(row);
    for (;;) {
      PageEdit edit = shared_.storage.Edit(LogPriority::kNewWork);
      const std::optional<WriteStatus> status = claim_.Try(edit, /*record=*/false);
      if (!status) continue;
      if (status != WriteStatus::kDone) return *status;
      const Attempt attempt = Replace(edit, row.payload, row.flags);
      if (attempt == Attempt::kWritten) return WriteStatus::kDone;
      edit.Commit();
      if (attempt == Attempt::kNoRoom) MovePayload(state_, heap_, row);
    }
  }

  // Turns the old payload into the new one, and gives up the fragments that it no longer uses.
  void Repack(PackedRow& row) {
    Arena arena;
    std::string_view payload = row.payload;
    if ((row.flags & RowHeader::kMoved) != 0) {
      DiscardLargeValue(state_, heap_, payload);
      payload = ReadLiveLargeValue(shared_.storage.pool(), heap_, payload, arena);
    }
    std::vector<StoredField> fields = ParseFields(payload);
    const auto discard = [&](const StoredField& field) {
      if (field.large) DiscardLargeValue(state_, heap_, field.value.AsBytes());
    };
    if (kind_ == UndoKind::kDelete) {
      std::ranges::for_each(fields, discard);
      return;
    }
    for (const uint16_t column : update_.changed) {
      while (fields.size() <= column) {
        fields.push_back({MissingValue(table_, fields.size()), table_.widths[fields.size()]});
      }
      discard(fields[column]);
      fields[column] = {update_.values[column], table_.widths[column]};
    }
    row = PackRow(state_, heap_, std::move(fields));
  }

  std::string_view LatchedPayload() const {
    return HeapPage(claim_.page().data).payload(SlotOf(row_));
  }

  uint16_t NextFlags() const {
    const RowHeader& old = claim_.header();
    uint16_t flags = old.flags & (RowHeader::kKeysChanged | RowHeader::kOnceKeyExclusive);
    if (!claim_.writer().committed()) flags |= old.flags & RowHeader::kKeyExclusive;
    if (update_.changes_referenced_key) {
      flags |= RowHeader::kKeyExclusive | RowHeader::kOnceKeyExclusive;
    }
    if (update_.leaves_partition) flags |= RowHeader::kLeftPartition;
    if (kind_ == UndoKind::kDelete) return flags | RowHeader::kDeleted;
    return keys_ == UndoPointer::kNone ? flags : flags | RowHeader::kKeysChanged;
  }

  Attempt Replace(PageEdit& edit, std::string_view payload, uint16_t layout) {
    const CompactionRules rules = shared_.compaction_rules();
    if (!CanRewriteRow(HeapPage(claim_.page().data), SlotOf(row_), payload.size(), rules)) {
      return Attempt::kNoRoom;
    }
    const Delta delta = Delta::Between(LatchedPayload(), payload);
    const LatchedPage undo_page =
        shared_.undo.Prepare(edit, sizeof(VersionUndo) + delta.old_middle.size());
    if (!undo_page) return Attempt::kRetry;
    if (payload.size() + HeapPage::kNotableShrinkBytes <= LatchedPayload().size())
      state_.trail.frees_space = true;

    VersionUndo version{claim_.header(), keys_};
    // An id would leave the commit log one day, and then pass as older than every snapshot.
    if (claim_.writer().committed()) {
      version.previous.writer = VersionWriter::Stamp(claim_.writer().csn());
    }
    const UndoPointer undo = shared_.undo.Append(
        edit, undo_page, state_.trail,
        {.kind = kind_,
         .file = heap_.id(),
         .detail = static_cast<uint32_t>(delta.same_suffix << 16 | delta.same_prefix),
         .row = row_},
        BytesOf(version), delta.old_middle);
    RewriteRow(edit, claim_.page(), SlotOf(row_),
               {.writer = VersionWriter::Of(transaction_.xid()),
                .undo = undo,
                .command = command_,
                .payload_bytes = static_cast<uint16_t>(payload.size()),
                .flags = static_cast<uint16_t>(NextFlags() | layout)},
               payload, delta.same_prefix, delta.same_suffix, rules);
    claim_.Fulfil();
    return Attempt::kWritten;
  }

  Transaction& transaction_;
  TransactionState& state_;
  SharedState& shared_;
  const CommandId command_;
  const TableRef& table_;
  PageFile& heap_;
  const RowId row_;
  const RowUpdate& update_;
  const UndoKind kind_;
  RowClaim claim_;
  UndoPointer keys_ = UndoPointer::kNone;
};

}  // namespace

WriteResult UpdateRow(Transaction& transaction, const Snapshot& snapshot, const TableRef& table,
                      RowId row, Basis basis, const RowUpdate& update) {
  return RowChange(transaction, snapshot, table, row, basis, update, UndoKind::kUpdate).Run();
}

WriteResult DeleteRow(Transaction& transaction, const Snapshot& snapshot, const TableRef& table,
                      RowId row, Basis basis, std::span<const IndexKey> keys,
                      bool leaves_partition) {
  const RowUpdate removal{
      .old_keys = keys, .changes_referenced_key = true, .leaves_partition = leaves_partition};
  return RowChange(transaction, snapshot, table, row, basis, removal, UndoKind::kDelete).Run();
}

RowFate FateOf(Transaction& transaction, const Snapshot& snapshot, const TableRef& table,
               RowId row) {
  SharedState& shared = transaction.state().shared;
  VersionChain chain(shared, shared.File(table.file));
  if (!chain.Start(row)) return {};
  RowFate fate{.left_partition = chain.header().Has(RowHeader::kLeftPartition)};
  // What counts is the command that first replaced the version which the snapshot sees.
  while (chain.header().writer.xid() == transaction.xid() &&
         chain.header().command >= snapshot.command()) {
    fate.by_later_command = chain.header().command > snapshot.command();
    if (chain.Older() != VersionChain::Step::kTaken) break;
  }
  return fate;
}

}  // namespace throngdb::inline table_layer
