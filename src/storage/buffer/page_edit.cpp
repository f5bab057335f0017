#include "storage/buffer/page_edit.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "base/check.h"
#include "storage/log/log_operation.h"

namespace throngdb::inline storage_layer {
namespace {

char* Writable(LatchedPage page) { return const_cast<char*>(page.data); }

void MarkDirty(Frame& frame) {
  // Relaxed: the log's atomic add publishes it to a checkpoint, and the latch to everyone else.
  frame.dirty.store(true, std::memory_order_relaxed);
}

}  // namespace

LatchedPage PageEdit::Hold(const PageView& view) {
  THRONG_CHECK(page_count_ < kMaxPages);
  pages_[page_count_++] = {view.frame, view.data, false};
  return {view.frame, view.data};
}

LatchedPage PageEdit::HoldIfRight(const PageView& view, PageFile& file, PageNo page) {
  const LatchedPage held = Hold(view);
  return BufferPool::IsUseOf(*view.frame, file, page) ? held : LoadAndFail(file, page);
}

LatchedPage PageEdit::LoadAndFail(PageFile& file, PageNo page) {
  THRONG_CHECK(size_ == 0);
  Commit();
  pool_.Load(file, page);
  return {};
}

LatchedPage PageEdit::Latch(PageFile& file, PageNo page) {
  for (;;) {
    const PageView view = pool_.Find(file, page);
    if (view.frame == nullptr) return LoadAndFail(file, page);
    if (view.frame->latch.TryLock(file.lock_class())) return HoldIfRight(view, file, page);
    // The frame may go to another page, whose holder may be waiting for one of ours.
    view.frame->latch.WaitUntilFree(file.lock_class(),
                                    [&] { return view.frame->key == FrameKey(file.id(), page); });
  }
}

LatchedPage PageEdit::TryLatch(PageFile& file, PageNo page, bool& busy) {
  const PageView view = pool_.Find(file, page);
  busy = view.frame != nullptr && !view.frame->latch.TryLock(file.lock_class());
  if (view.frame == nullptr) return LoadAndFail(file, page);
  if (!busy) return HoldIfRight(view, file, page);
  const bool own =
      std::ranges::count(std::span(pages_.data(), page_count_), view.frame, &Held::frame) > 0 &&
      view.frame->key == FrameKey(file.id(), page);
  Commit();
  if (own) throw file.DamagedPage(page, "is linked twice");
  SpinPause();
  return {};
}

LatchedPage PageEdit::Upgrade(const PageFile& file, const PageView& view) {
  if (view.frame->latch.TryUpgrade(view.version, file.lock_class())) return Hold(view);
  Commit();
  SpinPause();
  return {};
}

template <typename Operation>
void PageEdit::Emit(Operation operation) {
  constexpr size_t kRoom = kMaxLogRecordBytes - sizeof(LogRecordHeader);
  if (record_ == nullptr) record_ = log_.scratch();
  size_ += logged::Encode(operation, {record_ + size_, kRoom - size_});
}

void PageEdit::Begin() {
  if (!exceptions_when_begun_) exceptions_when_begun_ = std::uncaught_exceptions();
}

bool PageEdit::Select(LatchedPage page) {
  Frame& frame = *page.frame;
  if (&frame == selected_) return true;
  Begin();
  MarkDirty(frame);
  if (!frame.file->logged()) return false;
  selected_ = &frame;
  Emit(logged::SelectPage{frame.file->id(), frame.page()});
  for (Held& held : std::span(pages_.data(), page_count_)) {
    if (held.frame != &frame || held.logged_change) continue;
    held.logged_change = true;
    if (frame.fresh) Emit(logged::ClearPage{});
  }
  return true;
}

void PageEdit::Write(LatchedPage page, size_t offset, std::string_view bytes) {
  THRONG_CHECK(offset >= kPageHeaderBytes && offset + bytes.size() <= kPageBytes);
  if (bytes.empty()) return;
  if (Select(page)) Emit(logged::WriteBytes{static_cast<uint16_t>(offset), bytes});
  std::memmove(Writable(page) + offset, bytes.data(), bytes.size());
}

void PageEdit::Move(LatchedPage page, size_t to, size_t from, size_t size) {
  THRONG_CHECK(std::min(to, from) >= kPageHeaderBytes && std::max(to, from) + size <= kPageBytes);
  if (size == 0) return;
  if (Select(page)) {
    Emit(logged::MoveBytes{static_cast<uint16_t>(to), static_cast<uint16_t>(from),
                           static_cast<uint16_t>(size)});
  }
  std::memmove(Writable(page) + to, page.data + from, size);
}

void PageEdit::WriteHint(LatchedPage page, size_t offset, std::string_view bytes) {
  THRONG_CHECK(offset >= kPageHeaderBytes && offset + bytes.size() <= kPageBytes);
  MarkDirty(*page.frame);
  std::memcpy(Writable(page) + offset, bytes.data(), bytes.size());
}

void PageEdit::Note(std::string_view bytes) {
  Begin();
  Emit(logged::Note{bytes});
}

Lsn PageEdit::Commit() {
  const Lsn end = size_ == 0 ? Lsn::kNone : log_.Append({record_, size_});
  for (const Held& held : std::span(pages_.data(), page_count_)) {
    if (held.logged_change) {
      SetPageLsn(held.data, end);
      if (std::exchange(held.frame->fresh, false)) held.frame->born = end;
    }
    held.frame->latch.Unlock();
  }
  size_ = page_count_ = 0;
  selected_ = nullptr;
  exceptions_when_begun_.reset();
  return end;
}

}  // namespace throngdb::inline storage_layer
