#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/arena.h"

namespace throngdb::inline executor_layer {

// A hash table from byte keys to payloads of one size, which remembers the order of insertion.
// Entries never move. It does not spill: its user watches memory_bytes().
class KeyTable {
 public:
  class Entry {
   public:
    // Zeroed at first, and aligned to 8 bytes.
    char* payload() { return reinterpret_cast<char*>(this + 1); }
    Entry* next() const { return next_; }

   private:
    friend class KeyTable;

    Entry* next_ = nullptr;
    size_t key_bytes_ = 0;
  };

  explicit KeyTable(size_t payload_bytes = 0) : payload_bytes_(payload_bytes) {}

  // Null if there is none.
  Entry* Find(std::string_view key) const;
  Entry* FindOrInsert(std::string_view key, bool& inserted);
  // False if the key was there already.
  bool Insert(std::string_view key);
  void Clear();

  Entry* first() const { return first_; }
  std::string_view KeyOf(Entry* entry) const {
    return {entry->payload() + payload_bytes_, entry->key_bytes_};
  }
  size_t size() const { return size_; }

  // For what the payloads point to. It counts towards memory_bytes(), and Clear frees it.
  Arena& arena() { return arena_; }
  size_t memory_bytes() const { return arena_.reserved_bytes() + buckets_.size() * sizeof(Bucket); }

 private:
  struct Bucket {
    uint64_t hash = 0;
    Entry* entry = nullptr;
  };

  // The bucket that has the key, or else the empty one where it would go.
  size_t Locate(std::string_view key, uint64_t hash) const;
  void Grow();

  size_t payload_bytes_;
  Arena arena_;
  std::vector<Bucket> buckets_;
  Entry* first_ = nullptr;
  Entry* last_ = nullptr;
  size_t size_ = 0;
};

}  // namespace throngdb::inline executor_layer
