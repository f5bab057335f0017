#include "table/simulation/model.h"

#include <fmt/core.h>

#include <algorithm>

namespace throngdb::simulation {
namespace {

const Model::Versions::value_type* VersionAt(const Model::Versions& versions, Csn csn) {
  const auto after = versions.upper_bound(csn);
  return after == versions.begin() ? nullptr : &*std::prev(after);
}

template <typename Map>
const typename Map::mapped_type& FindOrEmpty(const Map& map, const typename Map::key_type& key) {
  static const typename Map::mapped_type kEmpty;
  const auto found = map.find(key);
  return found == map.end() ? kEmpty : found->second;
}

std::optional<Row> Find(const Rows& rows, uint64_t serial) {
  return rows.contains(serial) ? std::optional(rows.at(serial)) : std::nullopt;
}

}  // namespace

std::string Describe(const std::optional<Row>& row) {
  if (!row) return "nothing";
  return fmt::format("(serial {}, key {}, tag {}, payload {} of {} bytes)", row->serial, row->key,
                     row->tag, row->payload_seed, row->payload_bytes);
}

std::string DescribeDifference(const Rows& expected, const Rows& actual) {
  Rows all = expected;
  all.insert(actual.begin(), actual.end());
  std::string text;
  for (const auto& [serial, row] : all) {
    if (Find(expected, serial) == Find(actual, serial)) continue;
    text += fmt::format("\n  expected {}, found {}", Describe(Find(expected, serial)),
                        Describe(Find(actual, serial)));
  }
  return text;
}

void Model::Commit(Csn csn, const Writes& writes) {
  commits_.insert(csn);
  for (const auto& [address, row] : writes) heaps_[address.first][address.second][csn] = row;
}

Rows Model::Visible(FileId heap, Csn csn, const Writes& own) const {
  Rows rows;
  for (const auto& [serial, versions] : FindOrEmpty(heaps_, heap)) {
    const auto* version = VersionAt(versions, csn);
    if (version != nullptr && version->second)
      rows.emplace_hint(rows.end(), serial, *version->second);
  }
  for (const auto& [address, row] : own) {
    if (address.first != heap) continue;
    rows.erase(address.second);
    if (row) rows[address.second] = *row;
  }
  return rows;
}

std::optional<Row> Model::Visible(FileId heap, uint64_t serial, Csn csn, const Writes& own) const {
  if (own.contains({heap, serial})) return own.at({heap, serial});
  const auto* version = VersionAt(FindOrEmpty(FindOrEmpty(heaps_, heap), serial), csn);
  return version == nullptr ? std::nullopt : version->second;
}

Csn Model::CommitOf(FileId heap, uint64_t serial, Csn csn) const {
  const auto* version = VersionAt(FindOrEmpty(FindOrEmpty(heaps_, heap), serial), csn);
  return version == nullptr ? Csn::kNone : version->first;
}

Csn Model::NewestCommit(FileId heap, Csn csn) const {
  Csn newest = Csn::kNone;
  for (const auto& [serial, versions] : FindOrEmpty(heaps_, heap)) {
    const auto* version = VersionAt(versions, csn);
    // A row that its own inserter deleted has made no difference to anyone.
    if (version != nullptr && versions.begin()->second) newest = std::max(newest, version->first);
  }
  return newest;
}

bool Model::KeyWasTaken(FileId heap, uint32_t key, Csn csn) const {
  for (const auto& [serial, versions] : FindOrEmpty(heaps_, heap)) {
    for (auto version = versions.rbegin(); version != versions.rend(); ++version) {
      if (version->second && version->second->key == key) return true;
      if (version->first <= csn) break;
    }
  }
  return false;
}

std::optional<Csn> Model::NextCommit(Csn csn) const {
  const auto next = commits_.upper_bound(csn);
  return next == commits_.end() ? std::nullopt : std::optional(*next);
}

}  // namespace throngdb::simulation
