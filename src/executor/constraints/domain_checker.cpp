#include "executor/constraints/domain_checker.h"

#include "executor/constraints/violations.h"
#include "executor/expression/evaluate.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::inline executor_layer {

void DomainChecker::Check(const Type& domain, Value value) {
  CheckStack();
  const auto& definition = session_.catalog().Get<UserType>(domain.oid);
  if (definition.not_null && value.is_null()) throw DomainNullViolation(session_, domain.oid);
  for (const std::shared_ptr<const Constraint>& constraint : definition.constraints) {
    if (constraint->type != ConstraintKind::kCheck) continue;
    const std::shared_ptr<RowEvaluator> evaluator = EvaluatorOf(definition, *constraint);
    evaluator->SetRow({&value, 1});
    try {
      if (!IsFalse(evaluator->Evaluate())) continue;
    } catch (Error& error) {
      error.diagnostic().from_domain_check = true;
      throw;
    }
    throw DomainCheckViolation(session_, domain.oid, constraint->name);
  }
}

std::shared_ptr<RowEvaluator> DomainChecker::EvaluatorOf(const UserType& domain,
                                                         const Constraint& constraint) {
  if (catalog_.version() != session_.catalog().version()) {
    evaluators_.clear();
    catalog_ = session_.catalog();
  }
  // One that is in use belongs to a check that has led back to its own domain.
  const auto found = evaluators_.find(constraint.oid);
  if (found != evaluators_.end() && found->second.use_count() == 1) return found->second;
  const ExpressionScope scope{
      .use = ExpressionUse::kCheck, .type = domain.base, .typmod = domain.base_typmod};
  auto evaluator =
      std::make_shared<RowEvaluator>(session_, PlanExpression(session_, constraint.check, scope));
  evaluators_[constraint.oid] = evaluator;
  return evaluator;
}

}  // namespace throngdb::inline executor_layer
