#include "storage/buffer/page_writer.h"

#include <algorithm>
#include <mutex>

#include "base/log.h"
#include "storage/format.h"

namespace throngdb::inline storage_layer {
namespace {

constexpr uint64_t kMaxSlots = 4096;

// The area's page 0 is its file header.
uint64_t CopyOffset(uint64_t slot) { return (slot + 1) * kPageBytes; }

}  // namespace

PageWriter::PageWriter(FileSet& files, WriteAheadLog& log, FailureSwitch& failure,
                       uint64_t frame_count)
    : files_(files),
      log_(log),
      failure_(failure),
      batch_pages_(std::clamp<size_t>(frame_count / 16, 4, kMaxBatchPages)),
      slot_count_(std::clamp<uint64_t>(frame_count / 2, batch_pages_, kMaxSlots)),
      staging_(std::make_unique_for_overwrite<char[]>(batch_pages_ * kPageBytes)) {}

void PageWriter::Recover(Disk& disk, const std::string& path, uint64_t folder_id, Lsn redo) {
  area_ = disk.Open(path, OpenMode::kCreate);
  RepairTornPages(redo);
  for (const auto& file : files_.All()) file->handle().Sync();
  area_->Allocate(0, CopyOffset(slot_count_));
  const std::string header = MakeFileHeader(FileRole::kDoubleWrite, folder_id);
  area_->Write(0, header.data(), header.size());
  latest_redo_ = redo;
}

void PageWriter::RepairTornPages(Lsn redo) {
  char* copy = staging_.get();
  char* original = copy + kPageBytes;
  for (uint64_t slot = 0; area_->Read(CopyOffset(slot), copy, kPageBytes) == kPageBytes; ++slot) {
    const auto header = Load<PageHeader>(copy);
    PageFile* file = files_.Find(header.file);
    // Any copy taken since `redo` will do, as the log brings it up to date. An older one lacks
    // changes, and would turn damage into stale data.
    if (file == nullptr || !file->logged() || header.written_at < redo || !IsSealedPage(copy))
      continue;
    const uint64_t offset = uint64_t{Raw(header.page)} * kPageBytes;
    std::memset(original, 0, kPageBytes);
    file->handle().Read(offset, original, kPageBytes);
    if (IsIntactPage(original, header.file, header.page)) continue;
    Log(LogLevel::kInfo, "repairing torn page {} of \"{}\"", Raw(header.page),
        file->handle().path());
    file->handle().Write(offset, copy, kPageBytes);
  }
}

std::vector<PageWriter::Copy> PageWriter::TakeCopies(std::span<const PageView> pages, Lsn now) {
  std::vector<Copy> copies;
  copies.reserve(pages.size());
  for (const PageView& page : pages) {
    Frame& frame = *page.frame;
    char* bytes = &staging_[copies.size() * kPageBytes];
    {
      const SharedGuard guard(frame.latch, LockClass::kBufferPool);
      if (!frame.dirty) continue;
      std::memcpy(bytes, page.data, kPageBytes);
      frame.writing = true;
      frame.dirty = false;
      const bool read_by_recovery =
          frame.file->logged() && !frame.file->dropped && frame.born <= latest_redo_;
      copies.push_back({&frame, frame.file, frame.page(), bytes, read_by_recovery});
    }
    SealPage(bytes, copies.back().file->id(), copies.back().page, now);
  }
  return copies;
}

void PageWriter::Write(std::span<const PageView> pages) {
  const std::lock_guard lock(mutex_);
  failure_.Check();
  if (next_slot_ + pages.size() > slot_count_) SyncFiles();
  const std::vector<Copy> copies = TakeCopies(pages, log_.end());
  if (copies.empty()) return;
  try {
    // Past the end rather than past each page: a stamp is not logged, yet reveals a commit.
    log_.WaitDurable(log_.end());
    RunBlocking([&] {
      WriteToArea(copies);
      WriteInPlace(copies);
    });
  } catch (const Error& error) {
    failure_.Trip(error);  // The frames stay marked as being written, so they are never evicted.
    throw;
  }
  for (const Copy& copy : copies) copy.frame->writing = false;
  pages_written_.Add(copies.size());
}

void PageWriter::WriteToArea(const std::vector<Copy>& copies) {
  std::vector<std::string_view> pieces;
  for (const Copy& copy : copies) {
    if (copy.needs_double_write) pieces.emplace_back(copy.bytes, kPageBytes);
  }
  if (pieces.empty()) return;
  area_->WriteGathered(CopyOffset(next_slot_), pieces);
  area_->Sync();
  next_slot_ += pieces.size();
}

void PageWriter::WriteInPlace(const std::vector<Copy>& copies) {
  for (size_t first = 0, end = 0; first < copies.size(); first = end) {
    const Copy& start = copies[first];
    while (end < copies.size() && copies[end].file == start.file &&
           Raw(copies[end].page) == Raw(start.page) + (end - first)) {
      ++end;
    }
    start.file->handle().Write(uint64_t{Raw(start.page)} * kPageBytes, start.bytes,
                               (end - first) * kPageBytes);
    start.file->needs_sync = true;
  }
}

void PageWriter::SyncFiles() {
  const auto files = files_.All();
  // A dropped file is not synced, so its drop must be durable instead.
  log_.WaitDurable(log_.end());
  try {
    RunBlocking([&] {
      for (const auto& file : files) {
        if (file->persistence() != Persistence::kTemporary && file->needs_sync.exchange(false)) {
          file->handle().Sync();
        }
      }
    });
  } catch (const Error& error) {
    failure_.Trip(error);
    throw;
  }
  next_slot_ = 0;
}

void PageWriter::SyncForCheckpoint(Lsn redo) {
  const std::lock_guard lock(mutex_);
  failure_.Check();
  SyncFiles();
  latest_redo_ = redo;
}

}  // namespace throngdb::inline storage_layer
