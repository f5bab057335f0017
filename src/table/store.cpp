#include "table/store.h"

#include <algorithm>

#include "base/check.h"
#include "storage/btree/btree_cursor.h"
#include "table/engine.h"
#include "table/index/index_entry.h"
#include "table/log_note.h"

namespace throngdb {
namespace {

// The undo record comes first, so that no crash can leave a file that nobody knows of.
void CreateUndoably(Transaction& transaction, FileDescription description) {
  transaction.AssignXid();
  TransactionState& state = transaction.state();
  state.engine.undo.Append(state.trail, {.kind = UndoKind::kCreateFile, .file = description.id});
  state.trail.created_files.push_back({state.trail.next_sequence - 1, description.id});
  state.engine.storage.files().Create(std::move(description));
}

size_t CountRows(HeapPage page) {
  size_t rows = 0;
  for (size_t slot = 0; slot < page.slot_count(); ++slot) {
    const std::optional<RowHeader> row = page.Find(slot);
    if (row && !row->Has(RowHeader::kDeleted | RowHeader::kFragment)) ++rows;
  }
  return rows;
}

uint64_t EstimateRows(BufferPool& pool, PageFile& heap) {
  constexpr uint64_t kSampledPages = 16;
  const uint64_t pages = heap.page_count() - 1;
  const uint64_t sampled = std::min(pages, kSampledPages);
  uint64_t rows = 0;
  for (uint64_t taken = 0; taken < sampled;) {
    const PageNo page{static_cast<uint32_t>(1 + (2 * taken + 1) * pages / (2 * sampled))};
    const PageView view = pool.View(heap, page);
    const OptimisticReadScope optimistic;
    const size_t counted = CountRows(HeapPage(view.data));
    if (!view.Valid()) continue;
    rows += counted;
    ++taken;
  }
  return sampled == 0 ? 0 : rows * pages / sampled;
}

}  // namespace

Store::Store(Runtime& runtime, Disk& disk, const StoreOptions& options)
    : engine_(std::make_unique<Engine>(runtime, disk, options)) {}

Store::~Store() = default;

void Store::Close() {
  engine_->retirement.Await();
  engine_->retirement.Stop();
  engine_->undo.Close();
  engine_->storage.Close();
}

FileId Store::CreateFile(Transaction& transaction, FileKind kind, Persistence persistence,
                         std::string_view tablespace) {
  const FileId id = engine_->storage.files().NewId();
  CreateUndoably(
      transaction,
      {.id = id, .kind = kind, .persistence = persistence, .tablespace = std::string(tablespace)});
  return id;
}

void Store::CreateReservedFile(Transaction& transaction, FileId id, FileKind kind) {
  THRONG_CHECK(Raw(id) < kReservedFileIds);
  if (FileExists(id)) throw Error(sqlstate::kDataCorrupted, "file {} exists already", Raw(id));
  CreateUndoably(transaction, {.id = id, .kind = kind});
}

void Store::DropFile(Transaction& transaction, FileId id) {
  transaction.AssignXid();
  engine_->undo.Append(transaction.state().trail, {.kind = UndoKind::kDropFile, .file = id});
  engine_->conflicts.FileDropped(id);
}

bool Store::FileExists(FileId id) const { return engine_->storage.files().Find(id) != nullptr; }

FileSize Store::SizeOf(FileId id) const {
  const std::shared_ptr<PageFile> file = engine_->storage.files().Acquire(id);
  if (file == nullptr) return {};
  return {uint64_t{file->page_count() - 1} * kPageBytes,
          file->kind() == FileKind::kHeap ? EstimateRows(engine_->storage.pool(), *file) : 0};
}

uint32_t Store::PageCountOf(FileId id, bool is_locked) const {
  const std::shared_ptr<PageFile> held = is_locked ? nullptr : engine_->storage.files().Acquire(id);
  const PageFile* file = is_locked ? engine_->storage.files().Find(id) : held.get();
  return file == nullptr ? 0 : file->page_count() - 1;
}

void Store::SetIndexIncomplete(FileId id, bool incomplete) {
  if (const auto index = engine_->storage.files().Acquire(id)) {
    IndexStateOf(*index).incomplete = incomplete;
  }
}

void Store::WaitDurable(Csn csn) { engine_->storage.log().WaitDurable(LsnOf(csn)); }
bool Store::IsDurable(Csn csn) const { return LsnOf(csn) <= engine_->storage.log().flushed(); }
void Store::Checkpoint() { engine_->storage.checkpointer().Run(Checkpointer::Kind::kImmediate); }
void Store::AwaitRetirement() { engine_->retirement.Await(); }

void Store::ForEachIndexEntry(FileId index, FunctionRef<void(std::string_view, RowId)> visit) {
  Arena arena;
  BTreeCursor cursor(BTree(engine_->storage, engine_->File(index)), arena);
  cursor.Seek({});
  for (std::string_view entry; cursor.Next(entry);) {
    YieldPoint();
    visit(IndexEntry::KeyOf(entry), IndexEntry::RowOf(entry));
  }
}

StoreStatistics Store::Statistics() const {
  OpenSnapshots open;
  engine_->snapshots.Survey(Csn::kMax, open);
  StoreStatistics statistics{.storage = engine_->storage.Statistics(),
                             .undo_bytes = engine_->undo.used_bytes(),
                             .graveyard_bytes = engine_->graveyard.bytes(),
                             .newest_csn = open.newest,
                             .oldest_snapshot = open.old.empty() ? Csn::kNone : open.oldest(),
                             .oldest_snapshot_pid = open.oldest_pid};
  engine_->retirement.Report(statistics);
  return statistics;
}

LockManager& Store::locks() const { return engine_->locks; }
ConflictTracker& Store::conflicts() const { return engine_->conflicts; }
Runtime& Store::runtime() const { return engine_->storage.runtime(); }
Disk& Store::disk() const { return engine_->storage.disk(); }

const std::string& Store::temporary_directory() const {
  return engine_->storage.files().temporary_directory();
}

const std::string& Store::data_directory() const { return engine_->options.storage.data_directory; }

Csn Store::newest_csn() const { return engine_->snapshots.newest(); }

bool Store::is_copy() const { return engine_->storage.is_copy(); }

void Store::Adopt() {
  engine_->storage.checkpointer().ForgetCopy();
  Checkpoint();
}

}  // namespace throngdb
