#include "table/simulation/tables.h"

#include <cstring>
#include <map>

#include "runtime/simulation/seeded_random.h"
#include "table/table_store.h"

namespace throngdb::simulation {
namespace {

constexpr std::array<uint8_t, StoredRow::kColumns> kWidths = {8, 4, 4, 0, 4};
enum ColumnNumber : uint8_t { kSerial, kKey, kTag, kPayload, kPayloadSeed };

std::string PayloadOf(const Row& row) {
  SeededRandom random(row.payload_seed);
  std::string payload(row.payload_bytes + sizeof(uint64_t), '\0');
  for (size_t offset = 0; offset < row.payload_bytes; offset += sizeof(uint64_t)) {
    const uint64_t word = random.Next();
    std::memcpy(payload.data() + offset, &word, sizeof word);
  }
  payload.resize(row.payload_bytes);
  return payload;
}

std::string BigEndian(uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16),
          static_cast<char>(value >> 8), static_cast<char>(value)};
}

}  // namespace

void RequireSame(std::string_view what, const Rows& expected, const Rows& actual) {
  if (expected != actual) throw Mismatch(std::string(what) + DescribeDifference(expected, actual));
}

TableRef Table::ref() const { return {.file = heap, .widths = kWidths}; }

// Two columns decide the terms, so an update may change all, some or none of them.
std::vector<uint32_t> ValuesOf(const Row& row, Column column) {
  if (column != Column::kTerms) return {column == Column::kKey ? row.key : row.tag};
  const uint32_t bits = (row.payload_seed & row.payload_seed >> kTermCount) ^ row.tag;
  std::vector<uint32_t> terms;
  for (uint32_t term = 0; term < kTermCount; ++term) {
    if ((bits >> term & 1) != 0) terms.push_back(term);
  }
  return terms;
}

std::string IndexKeyOf(uint32_t value) {
  constexpr std::array<size_t, 7> kPadding = {0, 3, 40, 300, 0, 900, 2400};
  return BigEndian(value) + std::string(kPadding[value % kPadding.size()], 'k');
}

StoredRow::StoredRow(const Table& table, const Row& row, const std::optional<Row>& other)
    : payload_(PayloadOf(row)),
      key_(IndexKeyOf(row.key)),
      tag_(IndexKeyOf(row.tag)),
      values_{Value::Int(row.serial), Value::Int(row.key), Value::Int(row.tag),
              payload_.empty() ? Value::Null() : Value::Bytes(payload_),
              Value::Int(row.payload_seed)} {
  if (table.key_index == FileId::kNone) return;
  keys_ = {{.index = table.key_index, .key = key_, .uniqueness = Uniqueness::kEnforce},
           {.index = table.tag_index, .key = tag_}};
  for (const uint32_t term : ValuesOf(row, Column::kTerms)) {
    if (other && Range{Column::kTerms, term, term + 1}.Contains(*other)) continue;
    keys_.push_back(
        {.index = table.term_index, .key = terms_.emplace_back(IndexKeyOf(term)), .is_term = true});
  }
}

Row StoredRow::Decode(std::span<const Value> values) {
  const std::string_view payload = values[kPayload].is_null() ? "" : values[kPayload].AsBytes();
  const Row row{.serial = static_cast<uint64_t>(values[kSerial].AsInt()),
                .key = static_cast<uint32_t>(values[kKey].AsInt()),
                .tag = static_cast<uint32_t>(values[kTag].AsInt()),
                .payload_seed = static_cast<uint32_t>(values[kPayloadSeed].AsInt()),
                .payload_bytes = static_cast<uint32_t>(payload.size())};
  if (payload != PayloadOf(row)) throw Mismatch("damaged payload in " + Describe(row));
  return row;
}

std::vector<uint16_t> StoredRow::ChangedColumns(const Row& before, const Row& after) {
  std::vector<uint16_t> changed;
  if (before.key != after.key) changed.push_back(kKey);
  if (before.tag != after.tag) changed.push_back(kTag);
  if (before.payload_seed != after.payload_seed || before.payload_bytes != after.payload_bytes) {
    changed.insert(changed.end(), {kPayload, kPayloadSeed});
  }
  return changed;
}

Rows BySerial(const FoundRows& found) {
  Rows rows;
  for (const auto& [id, row] : found) {
    if (!rows.emplace(row.serial, row).second) throw Mismatch("seen twice: " + Describe(row));
  }
  return rows;
}

FoundRows ScanHeap(Transaction& transaction, const Snapshot& snapshot, const Table& table,
                   FunctionRef<void()> pause) {
  Arena arena;
  std::array<Value, StoredRow::kColumns> values;
  const TableRef ref = table.ref();
  HeapScan scan(transaction, snapshot, ref, {.values = values}, arena);
  FoundRows found;
  while (scan.Next()) {
    found.push_back({scan.row(), StoredRow::Decode(values)});
    pause();
  }
  return found;
}

FoundRows ScanIndex(Transaction& transaction, const Snapshot& snapshot, const Table& table,
                    const Range& range, FunctionRef<void()> pause) {
  Arena arena;
  std::array<Value, StoredRow::kColumns> values;
  const TableRef ref = table.ref();
  IndexScan scan(transaction, snapshot, ref, table.IndexOn(range.column), {.values = values},
                 arena);
  if (range.high == range.low + 1) {
    scan.Seek({BigEndian(range.low)}, {BigEndian(range.low)}, range.backward);
  } else {
    scan.Seek({BigEndian(range.low)}, {BigEndian(range.high), false}, range.backward);
  }
  FoundRows found;
  std::string previous;
  std::map<RowId, size_t> unseen;  // How many of the row's entries are still to come.
  while (scan.Next()) {
    const Row row = StoredRow::Decode(values);
    std::vector<uint32_t> listed = ValuesOf(row, range.column);
    if (std::ranges::count(listed, scan.key(), IndexKeyOf) == 0) {
      if (!scan.needs_key_check()) throw Mismatch("stale entry trusted for " + Describe(row));
      continue;
    }
    Require(previous.empty() || (range.backward ? scan.key() <= previous : scan.key() >= previous),
            "index gave {} out of order", Describe(row));
    previous = scan.key();
    std::erase_if(listed, [&](uint32_t value) { return value < range.low || value >= range.high; });
    const auto [entries, is_first] = unseen.try_emplace(scan.row(), listed.size());
    Require(entries->second-- > 0, "index gave {} too often", Describe(row));
    if (is_first) found.push_back({scan.row(), row});
    pause();
  }
  for (const auto& [id, count] : unseen)
    Require(count == 0, "index lacks {} entries of row {:#x}", count, Raw(id));
  return found;
}

Table CreateTable(Transaction& transaction, uint64_t number) {
  const auto create = [&](FileKind kind) {
    return transaction.store().CreateFile(
        transaction, kind,
        number == kUnloggedTable ? Persistence::kUnlogged : Persistence::kLogged);
  };
  return {number, create(FileKind::kHeap), create(FileKind::kIndex), create(FileKind::kIndex),
          create(FileKind::kIndex)};
}

}  // namespace throngdb::simulation
