#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "executor/spill/radix_sort.h"
#include "executor/spill/spill_file.h"

namespace throngdb::inline executor_layer {

// Sorts records by their keys' bytes, and spills what memory cannot hold. No key may be a proper
// prefix of another. Records with equal keys keep their order, and input that is already sorted is
// neither sorted nor merged. Every method is a yield point.
class Sorter {
 public:
  explicit Sorter(const SpillSpace& space);
  Sorter(const Sorter&) = delete;
  Sorter& operator=(const Sorter&) = delete;
  ~Sorter();

  // Promises that only the first `count` records will be read, so that the rest can be dropped.
  void KeepOnly(uint64_t count) { limit_ = count; }
  // Whether a record with this key is already known not to be among those kept.
  bool Rejects(std::string_view key) const { return has_cutoff_ && key >= cutoff_; }

  void Add(std::string_view key, std::string_view payload);
  // Ends the input. Calling it again starts the output over.
  void Finish();

  // The record's bytes are valid until the next call.
  bool Next();
  std::string_view key() const { return key_; }
  std::string_view payload() const { return payload_; }

  // Forgets everything, the limit included.
  void Clear();

 private:
  struct Run {
    uint64_t begin;
    uint64_t end;
  };
  class Merge;

  void Hold(std::string_view key, std::string_view payload);
  void SortHeld();
  void DropBeyondLimit();
  void SpillHeld();
  void ReduceRuns();

  SpillSpace space_;
  uint64_t limit_ = UINT64_MAX;
  std::string cutoff_;
  bool has_cutoff_ = false;

  Arena records_;
  std::vector<SortEntry> entries_;
  size_t held_bytes_ = 0;
  bool held_in_order_ = true;
  size_t next_entry_ = 0;

  std::unique_ptr<SpillFile> file_;
  std::vector<Run> runs_;
  std::string last_spilled_key_;
  std::unique_ptr<Merge> merge_;

  std::string_view key_;
  std::string_view payload_;
};

}  // namespace throngdb::inline executor_layer
