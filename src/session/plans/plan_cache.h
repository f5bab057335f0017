// The statements and plans that the sessions of one worker share. Nothing here is thread-safe.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "executor/portal/query.h"

namespace throngdb::inline session_layer {

// Queries by key. When they take too much memory, the least recently used go.
class QueryCache {
 public:
  std::shared_ptr<Query> Find(std::string_view key);
  // Does nothing if the key is taken, or the query is too large to be worth keeping.
  void Insert(std::string_view key, const std::shared_ptr<Query>& query);
  // Accounts for a change in the query's plans, if it is in this cache.
  void Reweigh(const Query& query);

 private:
  struct Entry {
    std::string key;
    std::shared_ptr<Query> query;
    size_t bytes = 0;
  };

  std::list<Entry> entries_;  // Most recently used first.
  std::unordered_map<std::string_view, std::list<Entry>::iterator> by_key_;
  size_t bytes_ = 0;
};

class PlanCache {
 public:
  QueryCache& by_text() { return by_text_; }
  // By LiteralLifter::key.
  QueryCache& by_pattern() { return by_pattern_; }

  // Offers a new plan to the other users of the query.
  void Share(Query& query, std::shared_ptr<CachedPlan> plan);

  // Equal ids mean equal databases and paths. Never 0.
  uint64_t PathId(Oid database, const SearchPath& path);

 private:
  QueryCache by_text_;
  QueryCache by_pattern_;
  std::map<std::vector<Oid>, uint64_t> path_ids_;
  uint64_t last_path_id_ = 0;
};

}  // namespace throngdb::inline session_layer
