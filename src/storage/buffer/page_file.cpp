#include "storage/buffer/page_file.h"

#include <algorithm>
#include <mutex>

#include "base/atomic_max.h"
#include "storage/format.h"

namespace throngdb::inline storage_layer {
namespace {

constexpr uint64_t kSmallestGrowthPages = 4;
constexpr uint64_t kLargestGrowthPages = 2048;

LockClass LockClassOf(FileKind kind) {
  if (kind == FileKind::kHeap) return LockClass::kHeapPage;
  return kind == FileKind::kIndex ? LockClass::kIndexPage : LockClass::kUndoPage;
}

}  // namespace

PageFile::PageFile(FileDescription description, std::unique_ptr<File> handle)
    : description_(std::move(description)),
      lock_class_(LockClassOf(description_.kind)),
      handle_(std::move(handle)),
      page_count_(description_.page_count),
      allocated_pages_(description_.page_count) {}

FileDescription PageFile::Describe() const {
  FileDescription now = description_;
  now.page_count = page_count();
  return now;
}

PageNo PageFile::Claim(uint32_t count) {
  uint32_t first = page_count();
  do {
    const uint64_t end = uint64_t{first} + count;
    if (end > UINT32_MAX) {
      throw Error(sqlstate::kProgramLimitExceeded, "cannot extend file \"{}\" beyond {} pages",
                  handle_->path(), UINT32_MAX);
    }
    if (end > allocated_pages_) Grow(end);
  } while (!page_count_.compare_exchange_strong(first, first + count));
  return PageNo{first};
}

void PageFile::Grow(uint64_t pages) {
  const std::lock_guard lock(growing_);
  if (pages <= allocated_pages_) return;
  RunBlocking([&] {
    try {
      Allocate(pages + std::clamp(pages / 4, kSmallestGrowthPages, kLargestGrowthPages));
    } catch (const Error& error) {
      if (!error.Is(sqlstate::kDiskFull)) throw;
      Allocate(pages);
    }
  });
}

void PageFile::Allocate(uint64_t pages) {
  const uint64_t allocated = allocated_pages_;
  if (pages <= allocated) return;
  handle_->Allocate(allocated * kPageBytes, (pages - allocated) * kPageBytes);
  needs_sync = true;
  allocated_pages_ = pages;
}

void PageFile::Cover(PageNo page) { RaiseTo(page_count_, Raw(page) + 1); }

Error PageFile::DamagedPage(PageNo page, std::string_view fault) const {
  return DamagedFile(handle_->path(), fmt::format("page {} {}", Raw(page), fault));
}

}  // namespace throngdb::inline storage_layer
