#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "session/protocol/query_parts.h"

namespace throngdb::inline session_layer {

// The simple query protocol. A lone statement is matched to a cached plan by its text with the
// literals lifted out, and is parsed only if that fails.
class SimpleQuery {
 public:
  explicit SimpleQuery(const QueryParts& parts) : parts_(parts) {}

  void Run(std::string_view sql);

 private:
  bool RunCached(const std::shared_ptr<Query>& pattern, std::span<const Literal> literals);
  bool RunLifted(const std::shared_ptr<Query>& pattern, std::shared_ptr<CachedPlan> plan,
                 std::span<const Literal> literals);
  void RunOnce(const std::shared_ptr<Query>& query, bool last);
  void RunWhole(Portal& portal, bool last);

  const QueryParts& parts_;
};

}  // namespace throngdb::inline session_layer
