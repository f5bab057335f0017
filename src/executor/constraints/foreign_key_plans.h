#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <utility>

#include "executor/statement_context.h"

namespace throngdb::inline executor_layer {

// The plans that one session has made for foreign keys, under one version of the catalog.
class ForeignKeyPlans {
 public:
  explicit ForeignKeyPlans(StatementContext& session) : session_(session) {}

  // A current plan, whose locks are taken.
  std::shared_ptr<const Plan> Prepare(const Constraint& foreign_key, ForeignKeyStep step);

 private:
  StatementContext& session_;
  CatalogView catalog_;
  std::map<std::pair<Oid, ForeignKeyStep>, std::shared_ptr<const Plan>> plans_;
};

}  // namespace throngdb::inline executor_layer
