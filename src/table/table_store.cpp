#include "table/table_store.h"

#include <algorithm>

#include "base/check.h"
#include "storage/btree/btree_cursor.h"
#include "table/index/index_entry.h"
#include "table/log_note.h"
#include "table/shared_state.h"

namespace throngdb::inline table_layer {
namespace {

// The undo record comes first, so that no crash can leave a file that nobody knows of.
void CreateUndoably(Transaction& transaction, FileDescription description) {
  transaction.AssignXid();
  TransactionState& state = transaction.state();
  state.shared.undo.Append(state.trail, {.kind = UndoKind::kCreateFile, .file = description.id});
  state.trail.created_files.push_back({state.trail.next_sequence - 1, description.id});
  state.shared.storage.files().Create(std::move(description));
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

TableStore::TableStore(Runtime& runtime, Disk& disk, const TableStoreOptions& options)
    : shared_(std::make_unique<SharedState>(runtime, disk, options)) {}

TableStore::~TableStore() = default;

void TableStore::Close() {
  shared_->retirement.Await();
  shared_->retirement.Stop();
  shared_->undo.Close();
  shared_->storage.Close();
}

FileId TableStore::CreateFile(Transaction& transaction, FileKind kind, Persistence persistence,
                              std::string_view tablespace) {
  const FileId id = shared_->storage.files().NewId();
  CreateUndoably(
      transaction,
      {.id = id, .kind = kind, .persistence = persistence, .tablespace = std::string(tablespace)});
  return id;
}

void TableStore::CreateReservedFile(Transaction& transaction, FileId id, FileKind kind) {
  THRONG_CHECK(Raw(id) < kReservedFileIds);
  if (FileExists(id)) throw Error(sqlstate::kDataCorrupted, "file {} exists already", Raw(id));
  CreateUndoably(transaction, {.id = id, .kind = kind});
}

void TableStore::DropFile(Transaction& transaction, FileId id) {
  transaction.AssignXid();
  shared_->undo.Append(transaction.state().trail, {.kind = UndoKind::kDropFile, .file = id});
  shared_->conflicts.FileDropped(id);
}

bool TableStore::FileExists(FileId id) const {
  return shared_->storage.files().Find(id) != nullptr;
}

FileSize TableStore::SizeOf(FileId id) const {
  const std::shared_ptr<PageFile> file = shared_->storage.files().Acquire(id);
  if (file == nullptr) return {};
  return {uint64_t{file->page_count() - 1} * kPageBytes,
          file->kind() == FileKind::kHeap ? EstimateRows(shared_->storage.pool(), *file) : 0};
}

uint32_t TableStore::PageCountOf(FileId id, bool is_locked) const {
  const std::shared_ptr<PageFile> held = is_locked ? nullptr : shared_->storage.files().Acquire(id);
  const PageFile* file = is_locked ? shared_->storage.files().Find(id) : held.get();
  return file == nullptr ? 0 : file->page_count() - 1;
}

void TableStore::SetIndexIncomplete(FileId id, bool incomplete) {
  if (const auto index = shared_->storage.files().Acquire(id)) {
    IndexStateOf(*index).incomplete = incomplete;
  }
}

void TableStore::WaitDurable(Csn csn) { shared_->storage.log().WaitDurable(LsnOf(csn)); }
bool TableStore::IsDurable(Csn csn) const { return LsnOf(csn) <= shared_->storage.log().flushed(); }
void TableStore::Checkpoint() {
  shared_->storage.checkpointer().Run(Checkpointer::Kind::kImmediate);
}
void TableStore::AwaitRetirement() { shared_->retirement.Await(); }

void TableStore::ForEachIndexEntry(FileId index, FunctionRef<void(std::string_view, RowId)> visit) {
  Arena arena;
  BTreeCursor cursor(BTree(shared_->storage, shared_->File(index)), arena);
  cursor.Seek({});
  for (std::string_view entry; cursor.Next(entry);) {
    YieldPoint();
    visit(IndexEntry::KeyOf(entry), IndexEntry::RowOf(entry));
  }
}

TableStoreStatistics TableStore::Statistics() const {
  OpenSnapshots open;
  shared_->snapshots.Survey(Csn::kMax, open);
  TableStoreStatistics statistics{.storage = shared_->storage.Statistics(),
                                  .undo_bytes = shared_->undo.used_bytes(),
                                  .graveyard_bytes = shared_->graveyard.bytes(),
                                  .newest_csn = open.newest,
                                  .oldest_snapshot = open.old.empty() ? Csn::kNone : open.oldest(),
                                  .oldest_snapshot_pid = open.oldest_pid};
  shared_->retirement.Report(statistics);
  return statistics;
}

LockManager& TableStore::locks() const { return shared_->locks; }
ConflictTracker& TableStore::conflicts() const { return shared_->conflicts; }
Runtime& TableStore::runtime() const { return shared_->storage.runtime(); }
Disk& TableStore::disk() const { return shared_->storage.disk(); }

const std::string& TableStore::temporary_directory() const {
  return shared_->storage.files().temporary_directory();
}

const std::string& TableStore::data_directory() const {
  return shared_->options.storage.data_directory;
}

Csn TableStore::newest_csn() const { return shared_->snapshots.newest(); }

bool TableStore::is_copy() const { return shared_->storage.is_copy(); }

void TableStore::Adopt() {
  shared_->storage.checkpointer().ForgetCopy();
  Checkpoint();
}

}  // namespace throngdb::inline table_layer
