#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

#include "runtime/sync/latch.h"
#include "transaction/ssi/conflict_graph.h"

namespace throngdb::ssi {

// Who has read and who has written each table, row and key. Recording an access reports its
// conflicts to the graph, under the same latch, so of two accesses the second always finds the
// first. A participant stays alive for as long as it is recorded here.
class AccessTable {
 public:
  explicit AccessTable(ConflictGraph& graph) : graph_(graph) {}

  void TakeRole(Participant& self, FileId heap, TableRole role);
  // These return whether they added to the footprint.
  bool ReadRow(Participant& self, FileId heap, RowId row);
  bool WriteRow(Participant& self, FileId heap, RowId row);
  bool ReadPrefix(Participant& self, FileId index, std::string_view prefix);
  bool ReadRange(Participant& self, FileId index, KeyRange range);
  bool WriteKey(Participant& self, FileId index, std::string_view key);

  // Writers of the file's successor will not find its readers, so they must count against all.
  void WidenReadsOf(FileId file);
  void Erase(Participant& participant);

 private:
  static constexpr int kPartitionBits = 6;

  using RowKey = std::pair<FileId, RowId>;
  struct RowKeyHash {
    size_t operator()(const RowKey& key) const {
      return (Raw(key.second) ^ uint64_t{Raw(key.first)} << 40) * 0x9e3779b97f4a7c15;
    }
  };
  using KeyMap = std::map<std::string, Participants, std::less<>>;

  struct RowAccesses {
    Participants readers;
    Participants writers;
  };
  struct IndexAccesses {
    KeyMap written_keys;
    // Equality look-ups, which a writer finds without a scan: by the length of their prefix.
    std::map<size_t, KeyMap> read_prefixes;
    std::map<KeyRange, Participants> read_ranges;
  };
  struct alignas(64) Partition {
    Latch latch;
    std::unordered_map<FileId, std::array<Participants, kTableRoles>> tables;
    std::unordered_map<FileId, IndexAccesses> indexes;
    std::unordered_map<RowKey, RowAccesses, RowKeyHash> rows;
  };

  Partition& PartitionOf(FileId file, RowId row = RowId::kNone) {
    return partitions_[RowKeyHash()({file, row}) >> (64 - kPartitionBits)];
  }
  void EraseFromTable(Participant& participant, FileId heap);
  void EraseFromIndex(Participant& participant, FileId index, const Footprint::Index& footprint);
  void EraseFromRow(Participant& participant, const RowKey& row);

  ConflictGraph& graph_;
  std::array<Partition, 1 << kPartitionBits> partitions_;
};

}  // namespace throngdb::ssi
