#include "table/retirement/retirement_steps.h"

#include <array>
#include <utility>

#include "base/atomic_max.h"
#include "table/heap/large_values.h"
#include "table/index/index_entry.h"
#include "table/undo/version_chain.h"

namespace throngdb::inline table_layer {
namespace {

// The same row with all of its values in it.
std::string InlineLargeValues(BufferPool& pool, PageFile& heap, std::string_view payload,
                              const RowHeader& header, Arena& arena) {
  if (header.Has(RowHeader::kMoved)) payload = ReadLiveLargeValue(pool, heap, payload, arena);
  if (!header.Has(RowHeader::kLargeValues)) return std::string(payload);
  std::vector<StoredField> fields = ParseFields(payload);
  for (StoredField& field : fields) {
    if (!field.large) continue;
    field = {Value::Bytes(ReadLiveLargeValue(pool, heap, field.value.AsBytes(), arena))};
  }
  return EncodeFields(fields);
}

}  // namespace

void RetirementSteps::Preserve(const UndoRecord& record, const RetirementContext& commit) {
  const UndoKind kind = record.header.kind;
  if (kind != UndoKind::kInsert && kind != UndoKind::kUpdate && kind != UndoKind::kDelete) return;
  PageFile* heap = files_.Find(record.header.file, commit.recovered);
  if (heap == nullptr) return;
  if (kind != UndoKind::kInsert) {
    const VersionWriter previous = record.version().previous.writer;
    const bool is_first = previous.csn() <= HeapStateOf(*heap).succession.history_from.load();
    if (previous.stamped() &&
        commit.open.OldOneSees(is_first ? Csn::kNone : previous.csn(), commit.csn)) {
      BuryReplacedVersion(*heap, record.header.row, previous.csn(), commit.csn);
    }
  }
  Stamp(*heap, record, commit.csn);
}

// The chain is whole: no later transaction frees its undo before this step is done.
void RetirementSteps::BuryReplacedVersion(PageFile& heap, RowId row, Csn begin, Csn end) {
  using Step = VersionChain::Step;
  alignas(8) std::array<char, kPageBytes> buffer;
  Arena arena(buffer);
  ArenaString payload(arena);
  VersionChain chain(shared_, heap, &payload);
  for (Step step = Step::kRestart;; step = chain.Older()) {
    if (step == Step::kRestart ? !chain.Start(row) : step != Step::kTaken) {
      throw heap.DamagedPage(PageOf(row), "has a row whose history is broken");
    }
    if (chain.writer().committed() && chain.writer().csn() < end) break;
  }
  shared_.graveyard.BuryVersion(
      heap.id(), row, begin, end,
      InlineLargeValues(shared_.storage.pool(), heap, payload.view(), chain.header(), arena));
  RaiseTo(HeapStateOf(heap).newest_burial, end);
}

// A crash may lose a stamp, but it also ends the snapshots that needed it.
void RetirementSteps::Stamp(PageFile& heap, const UndoRecord& record, Csn csn) {
  const RowId first = record.header.row;
  const size_t count = record.header.kind == UndoKind::kInsert ? record.header.detail : 1;
  for (;;) {
    PageEdit edit = shared_.storage.Edit(LogPriority::kFinishing);
    const LatchedPage latched = edit.Latch(heap, PageOf(first));
    if (!latched) continue;
    const HeapPage page(latched.data);
    for (size_t slot = SlotOf(first); slot < SlotOf(first) + count; ++slot) {
      const std::optional<RowHeader> row = page.Find(slot);
      if (row && row->writer == VersionWriter::Of(record.header.xid) &&
          !row->Has(RowHeader::kFragment)) {
        PageEdit::WriteHint(latched, page.slot(slot).offset + offsetof(RowHeader, writer),
                            BytesOf(VersionWriter::Stamp(csn)));
      }
    }
    return;
  }
}

std::optional<Csn> RetirementSteps::LastBurial(const PageFile& heap, RowId row,
                                               const RetirementContext& commit) {
  const Csn oldest = commit.open.oldest();
  if (oldest >= commit.csn || oldest >= HeapStateOf(heap).newest_burial.load()) return std::nullopt;
  const std::optional<Csn> end = shared_.graveyard.LastVersionEnd(heap.id(), row, commit.csn);
  return end > oldest ? end : std::nullopt;
}

void RetirementSteps::RemoveKey(const UndoRecord& record, const RetirementContext& commit) {
  const UndoHeader& header = record.header;
  if (header.kind != UndoKind::kKeyRemoved || header.state != UndoState::kPending) return;
  PageFile* heap = files_.Find(FileId{header.detail}, commit.recovered);
  PageFile* index = files_.Find(header.file, commit.recovered);
  if (heap == nullptr || index == nullptr) return;
  const IndexEntry entry(record.key(), header.row);
  IndexState& state = IndexStateOf(*index);
  const std::optional<Csn> version_end = LastBurial(*heap, header.row, commit);
  if (version_end) {
    if (state.has_terms) {
      shared_.graveyard.BuryTermEntry(header.file, entry.view(), *version_end, commit.csn);
    } else {
      shared_.graveyard.BuryEntry(header.file, entry.view(), *version_end, commit.csn);
    }
    RaiseTo(state.newest_burial, commit.csn);
  }
  RaiseTo(state.newest_removal, commit.csn);
  BTree(shared_.storage, *index).Remove(entry.view(), [&](PageEdit& edit) {
    return shared_.undo.ChangeState(edit, record.at, UndoState::kPending, UndoState::kSettled);
  });
}

void RetirementSteps::FreeSpace(const UndoRecord& record, const RetirementContext& commit) {
  const UndoHeader& header = record.header;
  if (header.state != UndoState::kPending) return;
  if (header.kind == UndoKind::kDropFile) {
    shared_.storage.files().Drop(header.file);
    shared_.storage.checkpointer().Notify();
  } else if (header.kind == UndoKind::kUpdate) {
    if (record.delta().old_middle.size() >= HeapPage::kNotableShrinkBytes)
      OfferPage(header.file, PageOf(header.row), commit);
  } else if (header.kind == UndoKind::kDelete || header.kind == UndoKind::kGarbage) {
    PageFile* heap = files_.Find(header.file, commit.recovered);
    if (heap == nullptr) return;
    header.kind == UndoKind::kDelete ? FreeDeletedRow(*heap, record, commit)
                                     : FreeLargeValue(shared_, *heap, record);
  }
}

// The bytes that rows gave up are free now that their writer has committed.
void RetirementSteps::OfferPage(FileId heap_id, PageNo number, const RetirementContext& commit) {
  const std::tuple visit(commit.csn, heap_id, number);
  if (std::exchange(last_offered_, visit) == visit) return;
  PageFile* heap = files_.Find(heap_id, commit.recovered);
  if (heap == nullptr) return;
  std::array<char, kPageBytes> copy;
  shared_.storage.pool().CopyPage(*heap, number, copy.data());
  HeapStateOf(*heap).space.Offer(
      number, ReclaimableBytes(HeapPage(copy.data()), shared_.compaction_rules()));
}

// While the graveyard has versions of the row, its id must not pass to another.
void RetirementSteps::FreeDeletedRow(PageFile& heap, const UndoRecord& record,
                                     const RetirementContext& commit) {
  const RowId row = record.header.row;
  const VersionWriter stamp = VersionWriter::Stamp(commit.csn);
  const bool buried = LastBurial(heap, row, commit).has_value();
  for (;;) {
    PageEdit edit = shared_.storage.Edit(LogPriority::kFinishing);
    const LatchedPage latched = edit.Latch(heap, PageOf(row));
    if (!latched) continue;
    const HeapPage page(latched.data);
    const std::optional<RowHeader> found = page.Find(SlotOf(row));
    const bool ours =
        found && (found->writer == stamp || found->writer == VersionWriter::Of(record.header.xid));
    if (!ours || !found->Has(RowHeader::kDeleted)) return;
    if (!buried) {
      FreeSlot(edit, latched, SlotOf(row));
      HeapStateOf(heap).space.NoteFreed(PageOf(row), page);
      return;
    }
    edit.Put(latched, page.slot(SlotOf(row)).offset,
             RowHeader{.writer = stamp, .flags = RowHeader::kDeleted | RowHeader::kTombstone});
    HeapStateOf(heap).space.Offer(PageOf(row), ReclaimableBytes(page, shared_.compaction_rules()));
    break;
  }
  shared_.graveyard.NoteTombstone(heap.id(), row, commit.csn);
}

void RetirementSteps::FreeTombstone(FileId heap_id, RowId row, Csn deleted_at) {
  PageFile* heap = files_.Find(heap_id);
  while (heap != nullptr) {
    PageEdit edit = shared_.storage.Edit(LogPriority::kFinishing);
    const LatchedPage latched = edit.Latch(*heap, PageOf(row));
    if (!latched) continue;
    const HeapPage page(latched.data);
    const std::optional<RowHeader> found = page.Find(SlotOf(row));
    if (found && found->Has(RowHeader::kTombstone) && found->writer.csn() == deleted_at) {
      FreeSlot(edit, latched, SlotOf(row));
      HeapStateOf(*heap).space.NoteFreed(PageOf(row), page);
    }
    return;
  }
}

}  // namespace throngdb::inline table_layer
