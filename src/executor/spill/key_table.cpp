#include "executor/spill/key_table.h"

#include <algorithm>
#include <functional>

#include "runtime/fibers/fiber.h"

namespace throngdb::inline executor_layer {
namespace {

constexpr size_t kFewestBuckets = 32;

uint64_t HashOf(std::string_view key) { return std::hash<std::string_view>()(key); }

}  // namespace

size_t KeyTable::Locate(std::string_view key, uint64_t hash) const {
  const size_t mask = buckets_.size() - 1;
  for (size_t place = hash & mask;; place = (place + 1) & mask) {
    const Bucket& bucket = buckets_[place];
    if (bucket.entry == nullptr || (bucket.hash == hash && KeyOf(bucket.entry) == key))
      return place;
  }
}

KeyTable::Entry* KeyTable::Find(std::string_view key) const {
  return size_ == 0 ? nullptr : buckets_[Locate(key, HashOf(key))].entry;
}

KeyTable::Entry* KeyTable::FindOrInsert(std::string_view key, bool& inserted) {
  if (3 * size_ >= 2 * buckets_.size()) Grow();
  const uint64_t hash = HashOf(key);
  Bucket& bucket = buckets_[Locate(key, hash)];
  inserted = bucket.entry == nullptr;
  if (!inserted) return bucket.entry;

  auto* entry = new (arena_.Allocate(sizeof(Entry) + payload_bytes_ + key.size())) Entry;
  entry->key_bytes_ = key.size();
  std::ranges::copy(key, std::fill_n(entry->payload(), payload_bytes_, 0));
  (last_ == nullptr ? first_ : last_->next_) = entry;
  last_ = entry;
  ++size_;
  bucket = {hash, entry};
  return entry;
}

bool KeyTable::Insert(std::string_view key) {
  bool inserted = false;
  FindOrInsert(key, inserted);
  return inserted;
}

void KeyTable::Grow() {
  std::vector<Bucket> larger(std::max(kFewestBuckets, 2 * buckets_.size()));
  const size_t mask = larger.size() - 1;
  for (const Bucket& bucket : buckets_) {
    if (bucket.entry == nullptr) continue;
    size_t place = bucket.hash & mask;
    while (larger[place].entry != nullptr) place = (place + 1) & mask;
    larger[place] = bucket;
    MaybeYield();
  }
  buckets_ = std::move(larger);
}

void KeyTable::Clear() {
  arena_.Reset();
  buckets_.clear();
  first_ = last_ = nullptr;
  size_ = 0;
}

}  // namespace throngdb::inline executor_layer
