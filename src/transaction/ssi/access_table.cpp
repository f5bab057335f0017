#include "transaction/ssi/access_table.h"

#include <algorithm>

namespace throngdb::ssi {
namespace {

// Whether the writer is known to have left a new version of each row that it is recorded for.
bool LeftVersions(const Participant& writer) {
  return writer.commit != kNoTick && !writer.undid_writes;
}

template <typename Map, typename Key>
void EraseMember(Map& map, const Key& key, Participant& participant) {
  const auto entry = map.find(key);
  entry->second.erase(&participant);
  if (entry->second.empty()) map.erase(entry);
}

}  // namespace

void AccessTable::TakeRole(Participant& self, FileId heap, TableRole role) {
  constexpr std::array<TableRole, kTableRoles> kOpposed = {kWritesAll, kWritesSome, kReadsAll,
                                                           kReadsSome};
  self.footprint.tables[heap].roles |= 1U << role;
  Partition& partition = PartitionOf(heap);
  const ExclusiveGuard guard(partition.latch, LockClass::kSerializable);
  auto& roles = partition.tables[heap];
  roles[role].insert(&self);
  for (Participant* other : roles[kOpposed[role]]) {
    if (role >= kWritesSome) {
      graph_.AddConflict(*other, self);
    } else {
      graph_.AddConflict(self, *other);
    }
  }
}

// A reader conflicts only with the writer of the version after the one that it read. A row's
// versions are in the order of their writers' arrival, since each writer saw the one before.
bool AccessTable::ReadRow(Participant& self, FileId heap, RowId row) {
  if (!self.footprint.rows.emplace(heap, row).second) return false;
  Partition& partition = PartitionOf(heap, row);
  const ExclusiveGuard guard(partition.latch, LockClass::kSerializable);
  RowAccesses& accesses = partition.rows[{heap, row}];
  accesses.readers.insert(&self);

  auto unseen = accesses.writers.end();
  while (unseen != accesses.writers.begin()) {
    const Participant& earlier = **std::prev(unseen);
    if (LeftVersions(earlier) && earlier.commit < self.snapshot) break;
    --unseen;
  }
  for (; unseen != accesses.writers.end(); ++unseen) {
    const bool wrote_next_version = LeftVersions(**unseen);
    graph_.AddConflict(self, **unseen);
    if (wrote_next_version) break;
  }
  return true;
}

bool AccessTable::WriteRow(Participant& self, FileId heap, RowId row) {
  self.footprint.rows.emplace(heap, row);
  Partition& partition = PartitionOf(heap, row);
  const ExclusiveGuard guard(partition.latch, LockClass::kSerializable);
  RowAccesses& accesses = partition.rows[{heap, row}];
  const auto previous =
      std::find_if(accesses.writers.rbegin(), accesses.writers.rend(),
                   [](const Participant* writer) { return LeftVersions(*writer); });
  const Tick replaced_version =
      previous == accesses.writers.rend() ? 0 : (*previous)->commit.load();
  const bool added = accesses.writers.insert(&self).second;

  std::erase_if(accesses.readers,
                [&](const Participant* reader) { return reader->snapshot < replaced_version; });
  for (Participant* reader : accesses.readers) graph_.AddConflict(*reader, self);
  return added;
}

bool AccessTable::ReadPrefix(Participant& self, FileId index, std::string_view prefix) {
  if (!self.footprint.indexes[index].prefixes.emplace(prefix).second) return false;
  Partition& partition = PartitionOf(index);
  const ExclusiveGuard guard(partition.latch, LockClass::kSerializable);
  IndexAccesses& accesses = partition.indexes[index];
  accesses.read_prefixes[prefix.size()][std::string(prefix)].insert(&self);
  for (auto written = accesses.written_keys.lower_bound(prefix);
       written != accesses.written_keys.end() && written->first.starts_with(prefix); ++written) {
    for (Participant* writer : written->second) graph_.AddConflict(self, *writer);
  }
  return true;
}

bool AccessTable::ReadRange(Participant& self, FileId index, KeyRange range) {
  const auto [own, added] = self.footprint.indexes[index].ranges.insert(std::move(range));
  if (!added) return false;
  Partition& partition = PartitionOf(index);
  const ExclusiveGuard guard(partition.latch, LockClass::kSerializable);
  IndexAccesses& accesses = partition.indexes[index];
  accesses.read_ranges[*own].insert(&self);
  for (auto written = accesses.written_keys.lower_bound(own->low);
       written != accesses.written_keys.end() && own->Contains(written->first); ++written) {
    for (Participant* writer : written->second) graph_.AddConflict(self, *writer);
  }
  return true;
}

bool AccessTable::WriteKey(Participant& self, FileId index, std::string_view key) {
  if (!self.footprint.indexes[index].keys.emplace(key).second) return false;
  Partition& partition = PartitionOf(index);
  const ExclusiveGuard guard(partition.latch, LockClass::kSerializable);
  IndexAccesses& accesses = partition.indexes[index];
  accesses.written_keys[std::string(key)].insert(&self);
  for (const auto& [length, prefixes] : accesses.read_prefixes) {
    const auto read = prefixes.find(key.substr(0, length));
    if (read == prefixes.end()) continue;
    for (Participant* reader : read->second) graph_.AddConflict(*reader, self);
  }
  for (const auto& [range, readers] : accesses.read_ranges) {
    if (range.low > key) break;
    if (!range.Contains(key)) continue;
    for (Participant* reader : readers) graph_.AddConflict(*reader, self);
  }
  return true;
}

void AccessTable::WidenReadsOf(FileId file) {
  const auto widen = [this](const Participants& readers) {
    for (const Participant* reader : readers) graph_.WidenReads(*reader);
  };
  Partition& partition = PartitionOf(file);
  const ExclusiveGuard guard(partition.latch, LockClass::kSerializable);
  if (const auto table = partition.tables.find(file); table != partition.tables.end()) {
    widen(table->second[kReadsSome]);
  }
  if (const auto index = partition.indexes.find(file); index != partition.indexes.end()) {
    for (const auto& [range, readers] : index->second.read_ranges) widen(readers);
    for (const auto& [length, prefixes] : index->second.read_prefixes) {
      for (const auto& [prefix, readers] : prefixes) widen(readers);
    }
  }
}

void AccessTable::Erase(Participant& participant) {
  const Footprint& footprint = participant.footprint;
  for (const auto& [heap, table] : footprint.tables) EraseFromTable(participant, heap);
  for (const auto& [index, keys] : footprint.indexes) EraseFromIndex(participant, index, keys);
  for (const RowKey& row : footprint.rows) EraseFromRow(participant, row);
}

void AccessTable::EraseFromTable(Participant& participant, FileId heap) {
  Partition& partition = PartitionOf(heap);
  const ExclusiveGuard guard(partition.latch, LockClass::kSerializable);
  auto& roles = partition.tables[heap];
  for (Participants& role : roles) role.erase(&participant);
  if (std::ranges::all_of(roles, &Participants::empty)) partition.tables.erase(heap);
}

void AccessTable::EraseFromIndex(Participant& participant, FileId index,
                                 const Footprint::Index& footprint) {
  Partition& partition = PartitionOf(index);
  const ExclusiveGuard guard(partition.latch, LockClass::kSerializable);
  IndexAccesses& accesses = partition.indexes[index];
  for (const std::string& key : footprint.keys)
    EraseMember(accesses.written_keys, key, participant);
  for (const KeyRange& range : footprint.ranges) {
    EraseMember(accesses.read_ranges, range, participant);
  }
  for (const std::string& prefix : footprint.prefixes) {
    KeyMap& prefixes = accesses.read_prefixes[prefix.size()];
    EraseMember(prefixes, prefix, participant);
    if (prefixes.empty()) accesses.read_prefixes.erase(prefix.size());
  }
  if (accesses.written_keys.empty() && accesses.read_ranges.empty() &&
      accesses.read_prefixes.empty()) {
    partition.indexes.erase(index);
  }
}

void AccessTable::EraseFromRow(Participant& participant, const RowKey& row) {
  Partition& partition = PartitionOf(row.first, row.second);
  const ExclusiveGuard guard(partition.latch, LockClass::kSerializable);
  const auto accesses = partition.rows.find(row);
  if (accesses == partition.rows.end()) return;
  auto& [readers, writers] = accesses->second;
  readers.erase(&participant);
  writers.erase(&participant);
  if (readers.empty() && writers.empty()) partition.rows.erase(accesses);
}

}  // namespace throngdb::ssi
