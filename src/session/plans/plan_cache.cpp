#include "session/plans/plan_cache.h"

#include <algorithm>

namespace throngdb::inline session_layer {
namespace {

constexpr size_t kMaxCacheBytes = size_t{16} << 20;
constexpr size_t kMaxCachedTextBytes = size_t{64} << 10;
constexpr size_t kMaxPlansOfQuery = 8;
constexpr size_t kMaxPathIds = 4096;

size_t WeightOf(const Query& query) {
  constexpr size_t kOverheadBytes = 1024;  // Of the containers around a tree or a plan.
  size_t bytes =
      kOverheadBytes + 2 * query.script->text.size() + query.script->arena.reserved_bytes();
  for (const auto& cached : query.plans) {
    bytes += kOverheadBytes + cached->plan->arena.reserved_bytes();
  }
  return bytes;
}

}  // namespace

std::shared_ptr<Query> QueryCache::Find(std::string_view key) {
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return found->second->query;
}

void QueryCache::Insert(std::string_view key, const std::shared_ptr<Query>& query) {
  if (key.empty() || key.size() > kMaxCachedTextBytes || by_key_.contains(key)) return;
  entries_.push_front({std::string(key), query});
  by_key_.emplace(entries_.front().key, entries_.begin());
  query->cache_key = entries_.front().key;
  Reweigh(*query);
}

void QueryCache::Reweigh(const Query& query) {
  const auto found = by_key_.find(query.cache_key);
  if (found == by_key_.end() || found->second->query.get() != &query) return;
  Entry& entry = *found->second;
  bytes_ -= std::exchange(entry.bytes, WeightOf(query));
  bytes_ += entry.bytes;
  while (bytes_ > kMaxCacheBytes) {
    Entry& oldest = entries_.back();
    bytes_ -= oldest.bytes;
    oldest.query->cache_key = {};
    by_key_.erase(oldest.key);
    entries_.pop_back();
  }
}

void PlanCache::Share(Query& query, std::shared_ptr<CachedPlan> plan) {
  // A plan keeps its whole catalog version alive, so those of older versions go at once.
  std::erase_if(query.plans, [&](const std::shared_ptr<CachedPlan>& other) {
    return other->expired || other->scope.catalog_version != plan->scope.catalog_version;
  });
  if (query.plans.size() == kMaxPlansOfQuery) query.plans.pop_back();
  query.plans.insert(query.plans.begin(), std::move(plan));
  by_text_.Reweigh(query);
  by_pattern_.Reweigh(query);
}

uint64_t PlanCache::PathId(Oid database, const SearchPath& path) {
  std::vector<Oid> key = {database, path.temporary};
  key.insert(key.end(), path.schemas.begin(), path.schemas.end());
  if (path_ids_.size() >= kMaxPathIds) path_ids_.clear();
  uint64_t& id = path_ids_[std::move(key)];
  if (id == 0) id = ++last_path_id_;
  return id;
}

}  // namespace throngdb::inline session_layer
