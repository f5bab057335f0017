#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/override.h"
#include "executor/portal/query.h"

namespace throngdb::inline session_layer {

struct PreparedStatement {
  std::span<const Oid> parameter_types() const {
    return plan != nullptr ? plan->plan->parameter_types : declared_types;
  }

  std::string name;
  std::shared_ptr<Query> query;
  std::shared_ptr<CachedPlan> plan;  // Null if nothing is planned.
  std::vector<Oid> declared_types;   // Only if nothing is planned.
  int64_t prepare_time = 0;
  bool from_sql = false;
};

// A session's statements, by name. The empty name is the protocol's unnamed statement.
class PreparedStatements {
 public:
  // Throws 26000 if there is none.
  PreparedStatement& Get(std::string_view name);
  // Replaces the unnamed statement. Throws 42P05 if another name is taken.
  void Add(PreparedStatement statement);
  void Remove(std::string_view name);
  void RemoveNamed() { named_.clear(); }
  // Has each one planned again at its next use.
  void ExpirePlans();

  // A parameter's value may call a routine, which must not remove the statement that it is for.
  [[nodiscard]] Override<bool> BeginBinding() { return {is_binding_, true}; }
  bool is_binding() const { return is_binding_; }

  std::vector<const PreparedStatement*> ListNamed() const;

 private:
  struct Slot {
    size_t hash;
    std::unique_ptr<PreparedStatement> statement;
  };

  std::vector<Slot>::iterator Find(std::string_view name);

  // Sorted by hash: a session's memory is cold when its turn comes, and this reads the least of it.
  std::vector<Slot> named_;
  PreparedStatement unnamed_;
  bool is_binding_ = false;
};

}  // namespace throngdb::inline session_layer
