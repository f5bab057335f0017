#pragma once

#include <array>
#include <cstddef>
#include <exception>
#include <optional>
#include <string_view>

#include "base/bytes.h"
#include "base/check.h"
#include "storage/buffer/buffer_pool.h"
#include "storage/log/write_ahead_log.h"

namespace throngdb::inline storage_layer {

// A page that a PageEdit holds exclusively.
struct LatchedPage {
  Frame* frame = nullptr;
  const char* data = nullptr;

  explicit operator bool() const { return frame != nullptr; }
};

// Changes pages and logs the changes as one record, so that a crash keeps all of them or none.
//
// The constructor may yield and throw. Once a page is latched, nothing may yield; once one is
// changed, nothing may throw. A latch call that fails has released everything and may have yielded:
// start again with a new edit. The destructor logs the changes and releases the latches.
class PageEdit {
 public:
  static constexpr size_t kMaxPages = 24;

  PageEdit(BufferPool& pool, WriteAheadLog& log, LogPriority priority) : pool_(pool), log_(log) {
    log.Secure(priority);
  }
  PageEdit(const PageEdit&) = delete;
  PageEdit& operator=(const PageEdit&) = delete;
  ~PageEdit() {
    // Otherwise the half of a change would be logged as if it were whole.
    THRONG_CHECK(!exceptions_when_begun_ || *exceptions_when_begun_ == std::uncaught_exceptions());
    if (page_count_ > 0 || size_ > 0) Commit();
  }

  // Waits for the latch. Heap and index pages come before undo pages, whose holders wait for
  // nothing.
  LatchedPage Latch(PageFile& file, PageNo page);
  // Fails rather than wait, and then says so in `busy`.
  LatchedPage TryLatch(PageFile& file, PageNo page, bool& busy);
  // Fails if the page has changed since it was viewed.
  LatchedPage Upgrade(const PageFile& file, const PageView& view);

  void Write(LatchedPage page, size_t offset, std::string_view bytes);
  template <typename T>
  void Put(LatchedPage page, size_t offset, const T& value) {
    Write(page, offset, BytesOf(value));
  }
  void Move(LatchedPage page, size_t to, size_t from, size_t size);
  // Not logged: a crash may lose it, and no logged change may depend on it.
  static void WriteHint(LatchedPage page, size_t offset, std::string_view bytes);
  void Note(std::string_view bytes);

  // Logs and releases now. Returns the end of the record, or kNone if there was nothing to log.
  Lsn Commit();

 private:
  struct Held {
    Frame* frame;
    char* data;
    bool logged_change;
  };

  LatchedPage Hold(const PageView& view);
  LatchedPage HoldIfRight(const PageView& view, PageFile& file, PageNo page);
  LatchedPage LoadAndFail(PageFile& file, PageNo page);
  void Begin();
  // Marks the page dirty, and returns whether its changes are logged.
  bool Select(LatchedPage page);
  template <typename Operation>
  void Emit(Operation operation);

  BufferPool& pool_;
  WriteAheadLog& log_;
  char* record_ = nullptr;
  size_t size_ = 0;
  const Frame* selected_ = nullptr;
  std::optional<int> exceptions_when_begun_;  // Set by the first change.
  size_t page_count_ = 0;
  std::array<Held, kMaxPages> pages_;
};

}  // namespace throngdb::inline storage_layer
