// What the simulated database must contain, at every point of its history.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "base/ids.h"

namespace throngdb::simulation {

struct Row {
  auto operator<=>(const Row&) const = default;

  uint64_t serial = 0;  // Never changes, and is never reused.
  uint32_t key = 0;     // Has a unique index.
  uint32_t tag = 0;     // Has a plain index.
  // The payload is generated from these.
  uint32_t payload_seed = 0;
  uint32_t payload_bytes = 0;
};

std::string Describe(const std::optional<Row>& row);

// By serial.
using Rows = std::map<uint64_t, Row>;
std::string DescribeDifference(const Rows& expected, const Rows& actual);

// The rows that a transaction has written, by heap and serial. Empty for a deleted row.
using Writes = std::map<std::pair<FileId, uint64_t>, std::optional<Row>>;

class Model {
 public:
  using Versions = std::map<Csn, std::optional<Row>>;

  void Commit(Csn csn, const Writes& writes);

  // What a snapshot at `csn` sees, in a transaction that has written `own`.
  Rows Visible(FileId heap, Csn csn, const Writes& own = {}) const;
  std::optional<Row> Visible(FileId heap, uint64_t serial, Csn csn, const Writes& own) const;
  // The commit that left the version which a snapshot at `csn` sees. kNone for a starting row.
  Csn CommitOf(FileId heap, uint64_t serial, Csn csn) const;
  // The newest commit up to `csn` that wrote to the heap.
  Csn NewestCommit(FileId heap, Csn csn) const;
  // Whether a committed row has had the key at any time from `csn` on.
  bool KeyWasTaken(FileId heap, uint32_t key, Csn csn) const;

  // The first commit after `csn`, if any.
  std::optional<Csn> NextCommit(Csn csn) const;

 private:
  std::map<FileId, std::map<uint64_t, Versions>> heaps_;
  std::set<Csn> commits_;
};

}  // namespace throngdb::simulation
