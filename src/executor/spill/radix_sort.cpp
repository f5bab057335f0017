#include "executor/spill/radix_sort.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <vector>

#include "base/bytes.h"
#include "executor/spill/record.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::inline executor_layer {
namespace {

constexpr size_t kPrefixBytes = sizeof(uint64_t);
constexpr size_t kInsertionSortEntries = 32;
constexpr size_t kEntriesPerYieldPoint = 4096;
constexpr int kMostDigitBits = 11;  // The places being written to must stay in the cache.

// Entries whose keys agree in their first `depth` bytes, and whose prefixes start there.
struct Bucket {
  std::span<SortEntry> entries;
  size_t depth;
};

template <typename Visit>
void VisitAll(std::span<SortEntry> entries, Visit visit) {
  for (size_t begin = 0; begin < entries.size(); begin += kEntriesPerYieldPoint) {
    const size_t end = std::min(entries.size(), begin + kEntriesPerYieldPoint);
    for (size_t i = begin; i < end; ++i) visit(entries[i]);
    YieldPoint();
  }
}

void InsertionSort(std::span<SortEntry> entries) {
  const auto precedes = [](const SortEntry& a, const SortEntry& b) {
    if (a.prefix != b.prefix) return a.prefix < b.prefix;
    return record::Key(a.record) < record::Key(b.record);
  };
  for (size_t i = 1; i < entries.size(); ++i) {
    const SortEntry entry = entries[i];
    size_t place = i;
    for (; place > 0 && precedes(entry, entries[place - 1]); --place) {
      entries[place] = entries[place - 1];
    }
    entries[place] = entry;
  }
}

// Moves on to the keys' next bytes. False if they have none, and so are all equal.
bool Deepen(Bucket& bucket) {
  bucket.depth += kPrefixBytes;
  bool any_longer = false;
  VisitAll(bucket.entries, [&](SortEntry& entry) {
    const std::string_view key = record::Key(entry.record);
    const bool longer = key.size() > bucket.depth;
    entry.prefix = longer ? KeyPrefix(key.substr(bucket.depth)) : 0;
    any_longer |= longer;
  });
  return any_longer;
}

// Splits the bucket by the first bits in which its prefixes can differ: enough of them to leave
// parts of a few entries.
void Distribute(const Bucket& bucket, uint64_t differing_bits, SortEntry* scratch,
                std::vector<Bucket>& pending) {
  const int bits = std::min<int>(std::bit_width(bucket.entries.size()) - 2, kMostDigitBits);
  const int shift = std::max(0, 64 - bits - std::countl_zero(differing_bits));
  const size_t mask = (size_t{1} << bits) - 1;
  const auto digit = [=](const SortEntry& entry) { return (entry.prefix >> shift) & mask; };

  std::array<size_t, 1 << kMostDigitBits> all_places;
  const std::span places(all_places.data(), mask + 1);
  std::ranges::fill(places, 0);
  VisitAll(bucket.entries, [&](const SortEntry& entry) { ++places[digit(entry)]; });
  size_t begin = 0;
  for (size_t& place : places) {
    if (place > 1) pending.push_back({bucket.entries.subspan(begin, place), bucket.depth});
    begin += std::exchange(place, begin);
  }
  VisitAll(bucket.entries,
           [&](const SortEntry& entry) { scratch[places[digit(entry)]++] = entry; });
  std::copy_n(scratch, bucket.entries.size(), bucket.entries.begin());
}

}  // namespace

uint64_t KeyPrefix(std::string_view key) {
  if (key.size() >= kPrefixBytes) return LoadBigEndian<uint64_t>(key.data());
  uint64_t prefix = 0;
  for (size_t i = 0; i < key.size(); ++i) {
    prefix |= uint64_t{static_cast<uint8_t>(key[i])} << (56 - 8 * i);
  }
  return prefix;
}

void RadixSort(std::span<SortEntry> entries) {
  if (entries.size() <= kInsertionSortEntries) {
    InsertionSort(entries);
    return;
  }
  const auto scratch = std::make_unique_for_overwrite<SortEntry[]>(entries.size());
  std::vector<Bucket> pending{{entries, 0}};
  while (!pending.empty()) {
    Bucket bucket = pending.back();
    pending.pop_back();
    if (bucket.entries.size() <= kInsertionSortEntries) {
      InsertionSort(bucket.entries);
      continue;
    }
    const uint64_t first = bucket.entries.front().prefix;
    uint64_t differing_bits = 0;
    VisitAll(bucket.entries,
             [&](const SortEntry& entry) { differing_bits |= entry.prefix ^ first; });
    if (differing_bits != 0) {
      Distribute(bucket, differing_bits, scratch.get(), pending);
    } else if (Deepen(bucket)) {
      pending.push_back(bucket);
    }
  }
}

}  // namespace throngdb::inline executor_layer
