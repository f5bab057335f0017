#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "base/value.h"
#include "executor/spill/spill_file.h"

namespace throngdb::inline executor_layer {

// A list of rows that can be read in any order while it grows. The rows that memory cannot hold go
// to a file.
class RowStore {
 public:
  explicit RowStore(const SpillSpace& space) : space_(space) {}

  void Append(std::span<const Value> row);
  // Takes a row in the form of packed_row.h.
  void AppendPacked(std::string_view row);
  uint64_t size() const { return size_; }
  void Clear();

  // Reads fastest near its last position. Clearing the store does not invalidate it.
  class Reader {
   public:
    Reader() = default;
    explicit Reader(const RowStore& store) : store_(&store) {}

    // `index` is below size(). The bytes are valid until the next read, or until Clear.
    void Read(uint64_t index, std::span<Value> row);
    const char* ReadPacked(uint64_t index);

   private:
    const RowStore* store_ = nullptr;
    std::optional<SpillReader> spilled_;
    uint64_t next_spilled_ = 0;
    uint64_t generation_ = 0;
  };

 private:
  SpillSpace space_;
  uint64_t size_ = 0;
  uint64_t generation_ = 0;  // Counts the files that Clear has dropped.
  std::string packing_;

  Arena held_bytes_;
  std::vector<const char*> held_;  // The first rows.

  std::unique_ptr<SpillFile> file_;
  std::vector<uint64_t> landmarks_;  // The position of every so many rows in the file.
};

}  // namespace throngdb::inline executor_layer
