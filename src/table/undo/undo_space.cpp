#include "table/undo/undo_space.h"

#include "table/log_note.h"

namespace throngdb::inline table_layer {
namespace {

static_assert(kFirstUndoOffset + sizeof(UndoHeader) + sizeof(VersionUndo) + kMaxPayloadBytes <=
              kPageBytes);

constexpr int kOffsetBits = 13;
constexpr uint32_t kLastGeneration = (1U << (32 - kOffsetBits)) - 1;
constexpr uint32_t kRefillPages = 8;
constexpr size_t kMostFreePagesOfWorker = 256;
constexpr uint32_t kMostPagesKeptAtClose = 1024;

UndoPointer PointerTo(const UndoPage& page, size_t offset) {
  return UndoPointer{uint64_t{Raw(page.number)} << 32 | page.generation << kOffsetBits | offset};
}
PageNo UndoPageOf(UndoPointer at) { return PageNo{static_cast<uint32_t>(Raw(at) >> 32)}; }
size_t UndoOffsetOf(UndoPointer at) { return Raw(at) % kPageBytes; }

UndoPageHeader UndoPageHeaderOf(const char* page) {
  return Load<UndoPageHeader>(page + kPageHeaderBytes);
}
bool IsCurrent(UndoPointer at, const char* page) {
  return UndoPageHeaderOf(page).generation == static_cast<uint32_t>(Raw(at)) >> kOffsetBits;
}

size_t LeastBodyBytes(UndoKind kind) {
  if (kind == UndoKind::kUpdate || kind == UndoKind::kDelete) return sizeof(VersionUndo);
  return kind == UndoKind::kKeyAdded || kind == UndoKind::kKeyRemoved ? sizeof(UndoPointer) : 0;
}

// False if `bytes` does not start with a whole record.
bool ParseUndoRecord(std::string_view bytes, UndoPointer at, UndoRecord& record) {
  if (bytes.size() < sizeof(UndoHeader)) return false;
  const auto header = Load<UndoHeader>(bytes.data());
  if (header.bytes < sizeof header + LeastBodyBytes(header.kind) || header.bytes > bytes.size()) {
    return false;
  }
  record = {at, header, bytes.substr(sizeof header, header.bytes - sizeof header)};
  return true;
}

void ExtendTrail(UndoTrail& trail, UndoPage& page, size_t offset, const UndoHeader& header) {
  const auto end = static_cast<uint16_t>(offset + header.bytes);
  if (!trail.runs.empty() && trail.runs.back().page == &page && trail.runs.back().end == offset) {
    trail.runs.back().end = end;
  } else {
    ++page.users;
    trail.runs.push_back({&page, static_cast<uint16_t>(offset), end, header.sequence});
  }
  trail.bytes += header.bytes;
  trail.removes_keys |= header.kind == UndoKind::kKeyRemoved;
  trail.frees_space |= header.kind == UndoKind::kDelete || header.kind == UndoKind::kGarbage ||
                       header.kind == UndoKind::kDropFile ||
                       (trail.recovered && header.kind == UndoKind::kUpdate);
}

}  // namespace

void UndoSpace::Open(bool search, FunctionRef<UndoTrail*(const UndoRecord&)> adopt) {
  FileSet& files = storage_.files();
  for (const auto& file : files.All()) {
    if (file->kind() == FileKind::kUndo) file_ = file.get();
  }
  if (file_ == nullptr) {
    const FileId id = files.NewId();
    files.Create({.id = id, .kind = FileKind::kUndo});
    file_ = files.Find(id);
  }
  for (uint32_t number = 1; number < file_->page_count(); ++number) {
    UndoPage& page = pages_.emplace_back(UndoPage{.number = PageNo{number}, .generation = 1});
    if (search) SearchPage(page, adopt);
    if (page.users == 0) {
      spare_pages_.push_back(&page);
    } else {
      workers_[CurrentWorkerIndex()].pages_taken.Add(1);
    }
  }
}

void UndoSpace::SearchPage(UndoPage& page, FunctionRef<UndoTrail*(const UndoRecord&)> adopt) {
  UndoBuffer copy;
  storage_.pool().CopyPage(*file_, page.number, copy.data());
  const UndoPageHeader header = UndoPageHeaderOf(copy.data());
  page.generation = std::max(header.generation, 1U);
  const std::string_view used(copy.data(), std::min<size_t>(header.end, kPageBytes));
  UndoRecord record;
  for (size_t offset = kFirstUndoOffset; offset < used.size(); offset += record.header.bytes) {
    const UndoPointer at = PointerTo(page, offset);
    if (!ParseUndoRecord(used.substr(offset), at, record)) throw Damaged(at);
    if (UndoTrail* trail = adopt(record)) ExtendTrail(*trail, page, offset, record.header);
  }
}

void UndoSpace::Close() {
  if (file_->page_count() > kMostPagesKeptAtClose) storage_.files().Drop(file_->id());
}

void UndoSpace::Refill(Worker& worker) {
  {
    const ExclusiveGuard guard(spare_latch_, LockClass::kFreeSpace);
    while (!spare_pages_.empty() && worker.free_pages.size() < kRefillPages) {
      worker.free_pages.push_back(spare_pages_.back());
      spare_pages_.pop_back();
    }
  }
  if (!worker.free_pages.empty()) return;
  const uint32_t first = Raw(file_->Claim(kRefillPages));
  const ExclusiveGuard guard(spare_latch_, LockClass::kFreeSpace);
  for (uint32_t number = first + kRefillPages; number-- > first;) {
    worker.free_pages.push_back(&pages_.emplace_back(UndoPage{.number = PageNo{number}}));
  }
}

void UndoSpace::SwitchPage(size_t record_bytes) {
  Worker& worker = workers_[CurrentWorkerIndex()];
  if (worker.free_pages.empty()) Refill(worker);
  UndoPage& page = *worker.free_pages.back();
  worker.free_pages.pop_back();
  worker.pages_taken.Add(1);
  page.users = 1;
  try {
    storage_.pool().Load(*file_, page.number,
                         page.generation == 0 ? PageContents::kFresh : PageContents::kUnwanted);
  } catch (const Error&) {
    Unuse(page);
    throw;
  }
  if (worker.used + record_bytes <= kPageBytes) {  // Another fiber was quicker.
    Unuse(page);
    return;
  }
  page.generation = page.generation % kLastGeneration + 1;
  worker.used = kFirstUndoOffset;
  if (UndoPage* full = std::exchange(worker.current, &page)) Unuse(*full);
}

void UndoSpace::Unuse(UndoPage& page) {
  if (--page.users > 0) return;
  Worker& worker = workers_[CurrentWorkerIndex()];
  worker.pages_returned.Add(1);
  if (worker.free_pages.size() < kMostFreePagesOfWorker) {
    worker.free_pages.push_back(&page);
    return;
  }
  const ExclusiveGuard guard(spare_latch_, LockClass::kFreeSpace);
  spare_pages_.push_back(&page);
}

void UndoSpace::Release(const UndoRun& run) { Unuse(*run.page); }

LatchedPage UndoSpace::Prepare(PageEdit& edit, size_t body_bytes) {
  const Worker& worker = workers_[CurrentWorkerIndex()];
  const size_t record_bytes = sizeof(UndoHeader) + body_bytes;
  if (worker.used + record_bytes <= kPageBytes) return edit.Latch(*file_, worker.current->number);
  edit.Commit();
  SwitchPage(record_bytes);
  return {};
}

UndoPointer UndoSpace::next_pointer() const {
  const Worker& worker = workers_[CurrentWorkerIndex()];
  return PointerTo(*worker.current, worker.used);
}

UndoPointer UndoSpace::Append(PageEdit& edit, LatchedPage page, UndoTrail& trail, UndoHeader header,
                              std::string_view body, std::string_view more) {
  Worker& worker = workers_[CurrentWorkerIndex()];
  if (trail.next_sequence == 0) NoteBegin(edit, trail.xid);
  header.bytes = static_cast<uint16_t>(sizeof header + body.size() + more.size());
  header.sequence = trail.next_sequence++;
  header.xid = trail.xid;
  UndoBuffer record;
  Put(record.data(), header);
  std::ranges::copy(more, std::ranges::copy(body, record.data() + sizeof header).out);

  const size_t offset = std::exchange(worker.used, worker.used + header.bytes);
  edit.Write(page, offset, {record.data(), header.bytes});
  edit.Put(page, kPageHeaderBytes,
           UndoPageHeader{worker.current->generation, static_cast<uint32_t>(worker.used)});
  ExtendTrail(trail, *worker.current, offset, header);
  return PointerTo(*worker.current, offset);
}

UndoPointer UndoSpace::Append(UndoTrail& trail, const UndoHeader& header, std::string_view body,
                              std::string_view more) {
  for (;;) {
    PageEdit edit = storage_.Edit(LogPriority::kNewWork);
    if (const LatchedPage page = Prepare(edit, body.size() + more.size())) {
      return Append(edit, page, trail, header, body, more);
    }
  }
}

bool UndoSpace::Read(UndoPointer at, UndoBuffer& buffer, UndoRecord& record) {
  const size_t offset = UndoOffsetOf(at);
  for (;;) {
    const PageView view = storage_.pool().View(*file_, UndoPageOf(at));
    const OptimisticReadScope optimistic;
    const bool current = IsCurrent(at, view.data);
    const size_t bytes = std::min<size_t>(Load<uint16_t>(view.data + offset), kPageBytes - offset);
    if (current) std::memcpy(buffer.data(), view.data + offset, bytes);
    if (!view.Valid()) continue;
    if (current && !ParseUndoRecord({buffer.data(), bytes}, at, record)) throw Damaged(at);
    return current;
  }
}

void UndoSpace::ReadRun(const UndoRun& run, UndoBuffer& buffer, std::vector<UndoRecord>& records) {
  const std::string_view bytes(buffer.data(), run.end - run.begin);
  for (bool valid = false; !valid;) {
    const PageView view = storage_.pool().View(*file_, run.page->number);
    const OptimisticReadScope optimistic;
    std::memcpy(buffer.data(), view.data + run.begin, bytes.size());
    valid = view.Valid();
  }
  for (size_t offset = 0; offset < bytes.size(); offset += records.back().header.bytes) {
    const UndoPointer at = PointerTo(*run.page, run.begin + offset);
    if (!ParseUndoRecord(bytes.substr(offset), at, records.emplace_back())) throw Damaged(at);
  }
}

LatchedPage UndoSpace::LatchRecord(PageEdit& edit, UndoPointer at) {
  return edit.Latch(*file_, UndoPageOf(at));
}

void UndoSpace::PutHeader(PageEdit& edit, LatchedPage page, UndoPointer at,
                          const UndoHeader& header) {
  edit.Put(page, UndoOffsetOf(at), header);
}

BTree::Verdict UndoSpace::ChangeState(PageEdit& edit, UndoPointer at, UndoState from,
                                      UndoState to) {
  const LatchedPage page = LatchRecord(edit, at);
  if (!page) return BTree::Verdict::kRetry;
  const size_t offset = UndoOffsetOf(at) + offsetof(UndoHeader, state);
  if (!IsCurrent(at, page.data) || Load<UndoState>(page.data + offset) != from) {
    return BTree::Verdict::kSkip;
  }
  edit.Put(page, offset, to);
  return BTree::Verdict::kProceed;
}

void UndoSpace::Settle(UndoPointer at) {
  for (;;) {
    PageEdit edit = storage_.Edit(LogPriority::kFinishing);
    if (ChangeState(edit, at, UndoState::kPending, UndoState::kSettled) != BTree::Verdict::kRetry) {
      return;
    }
  }
}

uint64_t UndoSpace::used_bytes() const {
  uint64_t pages = 0;
  for (const Worker& worker : workers_) {
    const uint64_t returned = worker.pages_returned.Read();
    pages += worker.pages_taken.Read() - returned;
  }
  return pages * kPageBytes;
}

Error UndoSpace::Damaged(UndoPointer at) const {
  return file_->DamagedPage(UndoPageOf(at), "lacks an undo record that should be there");
}

}  // namespace throngdb::inline table_layer
