#include "executor/spill/sorter.h"

#include <algorithm>
#include <span>
#include <utility>

#include "executor/spill/record.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::inline executor_layer {
namespace {

// Each record has an entry, and another while it is being sorted.
constexpr size_t kOverheadBytes = 2 * sizeof(SortEntry);
constexpr size_t kFewestWorthDropping = 1024;

}  // namespace

// Merges runs through a heap. Of equal keys, the earlier run's comes first.
class Sorter::Merge {
 public:
  Merge(const SpillFile& file, std::span<const Run> runs) {
    readers_.reserve(runs.size());
    for (const Run& run : runs) {
      SpillReader& reader = readers_.emplace_back(file, run.begin, run.end);
      if (reader.Next()) heap_.push_back({KeyPrefix(reader.key()), &reader});
    }
    std::ranges::sort(heap_, Precedes);
  }

  // Null at the end.
  const SpillReader* Next() {
    if (std::exchange(started_, true) && !heap_.empty()) AdvanceFirst();
    return heap_.empty() ? nullptr : heap_.front().reader;
  }

 private:
  struct Head {
    uint64_t prefix;
    SpillReader* reader;
  };

  static bool Precedes(const Head& a, const Head& b) {
    if (a.prefix != b.prefix) return a.prefix < b.prefix;
    const int order = a.reader->key().compare(b.reader->key());
    return order != 0 ? order < 0 : a.reader < b.reader;
  }

  void AdvanceFirst() {
    Head& first = heap_.front();
    if (first.reader->Next()) {
      first.prefix = KeyPrefix(first.reader->key());
    } else {
      first = heap_.back();
      heap_.pop_back();
    }
    for (size_t at = 0, child = 1; child < heap_.size(); at = child, child = 2 * at + 1) {
      if (child + 1 < heap_.size() && Precedes(heap_[child + 1], heap_[child])) ++child;
      if (!Precedes(heap_[child], heap_[at])) break;
      std::swap(heap_[child], heap_[at]);
    }
  }

  std::vector<SpillReader> readers_;
  std::vector<Head> heap_;
  bool started_ = false;
};

Sorter::Sorter(const SpillSpace& space) : space_(space) {}

Sorter::~Sorter() = default;

void Sorter::Add(std::string_view key, std::string_view payload) {
  YieldPoint();
  if (Rejects(key)) return;
  Hold(key, payload);
  if (entries_.size() >= kFewestWorthDropping && entries_.size() / 2 >= limit_) DropBeyondLimit();
  if (held_bytes_ > space_.memory_bytes) SpillHeld();
}

void Sorter::Hold(std::string_view key, std::string_view payload) {
  const uint64_t prefix = KeyPrefix(key);
  if (held_in_order_ && !entries_.empty()) {
    const SortEntry& last = entries_.back();
    held_in_order_ = prefix != last.prefix ? prefix > last.prefix : key >= record::Key(last.record);
  }
  const size_t bytes = record::Size(key, payload);
  char* record = records_.Allocate(bytes);
  record::Write(record, key, payload);
  entries_.push_back({prefix, record});
  held_bytes_ += bytes + kOverheadBytes;
}

void Sorter::SortHeld() {
  if (!std::exchange(held_in_order_, true)) RadixSort(entries_);
  if (entries_.size() > limit_) entries_.resize(limit_);
}

void Sorter::DropBeyondLimit() {
  SortHeld();
  std::string kept;
  for (const SortEntry& entry : entries_) kept.append(entry.record, record::Size(entry.record));
  entries_.clear();
  records_.Reset();
  held_bytes_ = 0;
  for (size_t at = 0; at < kept.size(); at += record::Size(&kept[at])) {
    Hold(record::Key(&kept[at]), record::Payload(&kept[at]));
  }
  has_cutoff_ = true;
  cutoff_ = entries_.empty() ? std::string_view() : record::Key(entries_.back().record);
}

void Sorter::SpillHeld() {
  SortHeld();
  if (entries_.empty()) return;
  if (file_ == nullptr) file_ = std::make_unique<SpillFile>(space_);
  const bool continues_run =
      !runs_.empty() && record::Key(entries_.front().record) >= last_spilled_key_;
  if (!continues_run) runs_.push_back({file_->size(), 0});
  for (const SortEntry& entry : entries_) {
    YieldPoint();
    file_->Append(record::Key(entry.record), record::Payload(entry.record));
  }
  runs_.back().end = file_->size();
  last_spilled_key_ = record::Key(entries_.back().record);
  entries_.clear();
  records_.Reset();
  held_bytes_ = 0;
}

// Merges neighbouring runs until memory has room for a read buffer for each.
void Sorter::ReduceRuns() {
  const size_t most = std::max<size_t>(8, space_.memory_bytes / SpillReader::kBufferBytes);
  while (runs_.size() > most) {
    auto merged_file = std::make_unique<SpillFile>(space_);
    std::vector<Run> merged_runs;
    for (size_t first = 0; first < runs_.size(); first += most) {
      const uint64_t begin = merged_file->size();
      Merge merge(*file_, std::span(runs_).subspan(first, std::min(most, runs_.size() - first)));
      while (const SpillReader* reader = merge.Next()) {
        YieldPoint();
        merged_file->Append(reader->key(), reader->payload());
      }
      merged_runs.push_back({begin, merged_file->size()});
    }
    file_ = std::move(merged_file);
    runs_ = std::move(merged_runs);
  }
}

void Sorter::Finish() {
  next_entry_ = 0;
  if (runs_.empty()) {
    SortHeld();
    return;
  }
  SpillHeld();
  entries_.shrink_to_fit();
  ReduceRuns();
  merge_ = std::make_unique<Merge>(*file_, runs_);
}

bool Sorter::Next() {
  YieldPoint();
  if (merge_ != nullptr) {
    const SpillReader* reader = merge_->Next();
    if (reader == nullptr) return false;
    key_ = reader->key();
    payload_ = reader->payload();
    return true;
  }
  if (next_entry_ == entries_.size()) return false;
  constexpr size_t kPrefetchDistance = 24;
  if (next_entry_ + kPrefetchDistance < entries_.size()) {
    __builtin_prefetch(entries_[next_entry_ + kPrefetchDistance].record);
  }
  const char* record = entries_[next_entry_++].record;
  key_ = record::Key(record);
  payload_ = record::Payload(record);
  return true;
}

void Sorter::Clear() {
  limit_ = UINT64_MAX;
  has_cutoff_ = false;
  records_.Reset();
  entries_.clear();
  held_bytes_ = 0;
  held_in_order_ = true;
  next_entry_ = 0;
  merge_.reset();
  runs_.clear();
  file_.reset();
}

}  // namespace throngdb::inline executor_layer
