#include "storage/buffer/buffer_pool.h"

#include <sys/mman.h>

#include <algorithm>
#include <mutex>

#include "storage/buffer/page_writer.h"
#include "storage/buffer/prefaulter.h"
#include "storage/client.h"

namespace throngdb::inline storage_layer {
namespace {

constexpr size_t kHugePageBytes = size_t{2} << 20;
constexpr size_t kLeastPrefaultedBytes = size_t{512} << 20;
constexpr uint64_t kFewestFrames = 32;
constexpr uint64_t kSpareBatchFrames = 8;
constexpr uint64_t kClockStepFrames = 16;

void SortByPlace(std::vector<PageView>& pages) {
  // A key may change under the sort, so each is read once.
  for (PageView& page : pages) page.version = page.frame->key;
  std::ranges::sort(pages, {}, &PageView::version);
}

void Unmap(Frame& frame) {
  frame.file->directory.At(Raw(frame.page())) = 0;
  frame.key = 0;
  frame.file = nullptr;
  frame.dirty = false;
}

}  // namespace

uint64_t BufferPool::FrameCountFor(uint64_t memory_bytes) {
  return std::clamp<uint64_t>(memory_bytes / kPageBytes, kFewestFrames, UINT32_MAX - 1);
}

BufferPool::BufferPool(Runtime& runtime, uint64_t frame_count, PageWriter& writer)
    : frame_count_(frame_count),
      most_kept_frames_(std::max<uint64_t>(frame_count / runtime.slot_count() / 4, 1)),
      writer_(writer),
      slots_(runtime.slot_count()),
      load_stripes_(std::min<uint64_t>(frame_count / 8, 256)) {
  const size_t page_area_bytes = (frame_count + 2) * kPageBytes;  // Torn reads may overshoot.
  mapping_bytes_ = kHugePageBytes + page_area_bytes + frame_count * sizeof(Frame);
  mapping_ = mmap(nullptr, mapping_bytes_, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping_ == MAP_FAILED) {
    throw Error(sqlstate::kOutOfMemory, "could not map {} bytes for the buffer pool",
                mapping_bytes_);
  }
  madvise(mapping_, mapping_bytes_, MADV_HUGEPAGE);  // Only a hint.
  pages_ = static_cast<char*>(mapping_) + (-reinterpret_cast<uintptr_t>(mapping_) % kHugePageBytes);
  frames_ = reinterpret_cast<Frame*>(pages_ + page_area_bytes);
  if (page_area_bytes >= kLeastPrefaultedBytes) {
    prefaulter_ = std::make_unique<Prefaulter>(runtime, std::span(pages_, page_area_bytes));
  }
}

BufferPool::~BufferPool() {
  prefaulter_.reset();
  munmap(mapping_, mapping_bytes_);
}

void BufferPool::AwaitWriter(const Frame& frame, const PageFile& file, PageNo page) {
  frame.latch.WaitUntilReadable(file.lock_class(),
                                [&] { return frame.key == FrameKey(file.id(), page); });
}

void BufferPool::Load(PageFile& file, PageNo page, PageContents contents) {
  if (page == PageNo{0} || Raw(page) >= file.page_count()) {
    throw file.DamagedPage(page, "is referred to, but does not exist");
  }
  const uint64_t key = FrameKey(file.id(), page);
  // One loader at a time, or a slow one could install what has since been changed and evicted.
  const std::lock_guard lock(load_stripes_[(key + (key >> 29)) % load_stripes_.size()].mutex);
  std::atomic<uint32_t>& entry = file.directory.At(Raw(page));
  if (entry != 0) return;

  const uint32_t number = TakeFrame();
  const PageView view = At(number);
  try {
    if (contents == PageContents::kStored) {
      Read(file, page, view.data);
    } else {
      std::memset(view.data, 0, kPageBytes);
    }
  } catch (const Error&) {
    slots_[CurrentWorkerIndex()].free_frames.push_back(number);
    throw;
  }
  Frame& frame = *view.frame;
  const ExclusiveGuard guard(frame.latch, LockClass::kBufferPool);
  frame.file = &file;
  frame.born = Lsn::kNone;
  frame.fresh = contents == PageContents::kFresh;
  frame.referenced = true;
  frame.key = key;
  entry = number + 1;
}

PageView BufferPool::CopyPage(PageFile& file, PageNo page, char* copy) {
  constexpr int kOptimisticTries = 2;
  for (int tries = 0;; ++tries) {
    const PageView view = View(file, page);
    SharedGuard guard;
    if (tries >= kOptimisticTries) guard = SharedGuard(view.frame->latch, file.lock_class());
    const OptimisticReadScope optimistic;
    std::memcpy(copy, view.data, kPageBytes);
    if (view.Valid()) return view;
  }
}

void BufferPool::Read(PageFile& file, PageNo page, char* data) {
  const uint64_t offset = uint64_t{Raw(page)} * kPageBytes;
  if (!file.handle().TryRead(offset, data, kPageBytes)) {
    RunBlocking([&] {
      const size_t read = file.handle().Read(offset, data, kPageBytes);
      std::memset(data + read, 0, kPageBytes - read);
    });
  }
  slots_[CurrentWorkerIndex()].pages_read.Add(1);
  if (!IsIntactPage(data, file.id(), page)) throw file.DamagedPage(page, "fails its checksum");
  Inspect(file, page, data);
}

void BufferPool::Inspect(const PageFile& file, PageNo page, const char* data) const {
  if (inspector_ == nullptr) return;
  const std::string_view fault = inspector_->FindPageFault(file.kind(), data);
  if (!fault.empty()) throw file.DamagedPage(page, fault);
}

void BufferPool::InspectAll() {
  for (uint32_t number = 0; number < touched_frames_; ++number) {
    const PageView view = At(number);
    if (view.frame->file != nullptr) Inspect(*view.frame->file, view.frame->page(), view.data);
  }
}

uint32_t BufferPool::TakeFrame() {
  Slot& slot = slots_[CurrentWorkerIndex()];
  while (slot.free_frames.empty() && !TakeSpareFrames(slot)) RunClock(slot);
  const uint32_t number = slot.free_frames.back();
  slot.free_frames.pop_back();
  ShareSurplus(slot);
  if (prefaulter_ != nullptr) prefaulter_->NoteUsed(number * kPageBytes);
  return number;
}

void BufferPool::ShareSurplus(Slot& slot) {
  std::vector<uint32_t>& own = slot.free_frames;
  if (own.size() <= most_kept_frames_) return;
  const ExclusiveGuard guard(spare_latch_, LockClass::kBufferPool);
  spare_frames_.insert(spare_frames_.end(), own.begin() + most_kept_frames_, own.end());
  own.resize(most_kept_frames_);
}

bool BufferPool::TakeSpareFrames(Slot& slot) {
  const ExclusiveGuard guard(spare_latch_, LockClass::kBufferPool);
  const uint64_t wanted = std::clamp<uint64_t>(frame_count_ / 1024, 1, kSpareBatchFrames);
  while (slot.free_frames.size() < wanted) {
    if (!spare_frames_.empty()) {
      slot.free_frames.push_back(spare_frames_.back());
      spare_frames_.pop_back();
    } else if (touched_frames_ < frame_count_) {
      slot.free_frames.push_back(touched_frames_++);
    } else {
      break;
    }
  }
  return !slot.free_frames.empty();
}

// Evicts pages that have not been used since the hand last passed. Dirty ones are gathered into a
// full batch, which shares one sync.
void BufferPool::RunClock(Slot& slot) {
  const size_t batch = writer_.batch_pages();
  std::vector<PageView> dirty;
  for (uint64_t seen = 0; seen < 2 * frame_count_ && dirty.size() < batch;
       seen += kClockStepFrames) {
    if (dirty.empty() ? !slot.free_frames.empty() : slot.free_frames.size() >= 2 * batch) break;
    const uint64_t start = clock_hand_.fetch_add(kClockStepFrames);
    for (uint64_t i = start; i < start + kClockStepFrames; ++i) {
      const PageView view = At(i % frame_count_);
      Frame& frame = *view.frame;
      if (frame.referenced) {
        frame.referenced = false;
      } else if (!frame.dirty) {
        TryEvict(slot, frame);
      } else if (dirty.size() < batch) {
        dirty.push_back(view);
      }
    }
  }
  SortByPlace(dirty);
  if (!dirty.empty() || slot.free_frames.empty()) writer_.Write(dirty);
  for (const PageView& view : dirty) {
    if (!view.frame->referenced) TryEvict(slot, *view.frame);
  }
  if (slot.free_frames.empty()) Yield();
}

void BufferPool::TryEvict(Slot& slot, Frame& frame) {
  if (frame.key == 0 || !frame.latch.TryLock(LockClass::kBufferPool)) return;
  const ExclusiveGuard guard(frame.latch, std::adopt_lock);
  if (frame.key == 0 || frame.dirty || frame.writing) return;
  slot.free_frames.push_back(&frame - frames_);
  slot.evictions.Add(1);
  Unmap(frame);
}

void BufferPool::Discard(PageFile& file) {
  const std::lock_guard no_writes(writer_.mutex());
  std::vector<uint32_t> freed;
  for (uint32_t page = 1; page < file.page_count(); ++page) {
    Frame* frame = Find(file, PageNo{page}).frame;
    if (frame == nullptr) continue;
    const ExclusiveGuard guard(frame->latch, LockClass::kBufferPool);
    if (frame->file != &file || frame->page() != PageNo{page}) continue;
    Unmap(*frame);
    freed.push_back(frame - frames_);
  }
  const ExclusiveGuard guard(spare_latch_, LockClass::kBufferPool);
  spare_frames_.insert(spare_frames_.end(), freed.rbegin(), freed.rend());
}

std::vector<PageView> BufferPool::DirtyPages(bool with_unlogged) {
  std::vector<PageView> dirty;
  const uint64_t touched = touched_frames_;
  for (uint32_t number = 0; number < touched; ++number) {
    Frame& frame = frames_[number];
    if (!frame.dirty) continue;
    const SharedGuard guard(frame.latch, LockClass::kBufferPool);
    if (frame.file == nullptr || frame.file->dropped) continue;
    if (frame.file->logged() ||
        (with_unlogged && frame.file->persistence() == Persistence::kUnlogged)) {
      dirty.push_back(At(number));
    }
  }
  SortByPlace(dirty);
  return dirty;
}

void BufferPool::Report(StorageStatistics& statistics) const {
  statistics.frames = frame_count_;
  const uint64_t touched = touched_frames_;
  for (uint64_t number = 0; number < touched; ++number) {
    statistics.used_frames += frames_[number].key != 0 ? 1 : 0;
    statistics.dirty_frames += frames_[number].dirty ? 1 : 0;
  }
  for (const Slot& slot : slots_) {
    statistics.pages_read += slot.pages_read.Read();
    statistics.evictions += slot.evictions.Read();
  }
}

}  // namespace throngdb::inline storage_layer
