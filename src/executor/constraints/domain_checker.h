#pragma once

#include <map>
#include <memory>

#include "executor/row_evaluator.h"
#include "executor/statement_context.h"

namespace throngdb::inline executor_layer {

// Checks values that become domains outside any plan: in parameters, COPY, arrays and composites.
class DomainChecker {
 public:
  explicit DomainChecker(StatementContext& session) : session_(session) {}

  // Against the constraints that this domain itself declares.
  void Check(const Type& domain, Value value);

 private:
  std::shared_ptr<RowEvaluator> EvaluatorOf(const UserType& domain, const Constraint& constraint);

  StatementContext& session_;
  CatalogView catalog_;
  std::map<Oid, std::shared_ptr<RowEvaluator>> evaluators_;  // By constraint.
};

}  // namespace throngdb::inline executor_layer
