#include "table/shared_state.h"

#include <algorithm>

namespace throngdb::inline table_layer {

SharedState::SharedState(Runtime& runtime, Disk& disk, const TableStoreOptions& store_options)
    : options(store_options),
      commit_log(runtime.worker_count()),
      snapshots(runtime.worker_count()),
      recovery(commit_log),
      storage(runtime, disk, options.storage),
      undo(storage, runtime.worker_count()),
      graveyard(storage),
      key_stripes(kKeyStripes),
      retirement(*this, runtime) {
  storage.files().RaiseNextId(kReservedFileIds);
  storage.Recover(recovery);
  storage.files().Attach([&runtime](const PageFile& file) -> std::unique_ptr<FileAttachment> {
    if (file.kind() != FileKind::kHeap) return std::make_unique<IndexState>();
    return std::make_unique<HeapState>(file.page_count(), runtime.worker_count());
  });
  started_at = CsnAt(storage.log().flushed());
  snapshots.RaiseNewest(started_at);
  recovery.Resume(*this);
  retirement.Start();
}

void SharedState::ThrowMissingFile(FileId id) {
  throw Error(sqlstate::kObjectNotInPrerequisiteState, "file {} does not exist", Raw(id));
}

PageFile* FileCache::Find(FileId id, bool recovered) {
  constexpr size_t kMostHeld = 32;
  auto found = std::ranges::find(held_, id, [](const auto& entry) { return entry.first; });
  if (found == held_.end()) {
    // The newest stay, because the caller may still be using them.
    if (held_.size() == kMostHeld) held_.erase(held_.begin());
    held_.emplace_back(id, files_.Acquire(id));
  } else {
    std::rotate(found, found + 1, held_.end());
  }
  PageFile* file = held_.back().second.get();
  return file == nullptr || file->dropped || (recovered && !file->logged()) ? nullptr : file;
}

}  // namespace throngdb::inline table_layer
