#include "planner/rewrite/literals.h"

#include <algorithm>

#include "planner/paths/plan_walk.h"
#include "planner/rewrite/folding.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::planner {
namespace {

void NoteLiteralTypes(Workspace& work, const Expr& constant) {
  CheckStack();
  for (const Expr* part : constant.args) NoteLiteralTypes(work, *part);
  if (constant.literal < 0) return;
  LiteralUse& use = work.plan().literals[constant.literal];
  if (use.type != oid::kNone && (use.type != constant.type || use.typmod != constant.typmod)) {
    work.Bake(constant);
  }
  use.type = constant.type;
  use.typmod = constant.typmod;
}

void MoveToPrelude(Workspace& work, Expr& expr, Expr* computation) {
  const Slot slot = work.NewSlotFor(expr);
  work.plan().prelude.push_back({slot, computation});
  expr = *work.Read(slot);
}

// Returns whether its value now comes with each execution.
bool MakeVariable(Workspace& work, Expr& constant) {
  CheckStack();
  if (!IsConstant(&constant)) return true;
  if (constant.literal >= 0 && !work.plan().literals[constant.literal].baked) {
    constant.kind = ExprKind::kParameter;
    constant.index = constant.literal;
    return true;
  }
  if (constant.args.empty()) return false;
  Expr* computation = constant.args[0];
  constant.args.clear();
  bool varies = false;
  for (Expr* operand : computation->args) varies = MakeVariable(work, *operand) || varies;
  if (varies) MoveToPrelude(work, constant, computation);
  return varies;
}

// As in `x IN ($1, $2)`. Making it cannot fail.
bool IsArrayOfParameters(const Expr& expr) {
  return expr.kind == ExprKind::kArray && !expr.nested &&
         std::ranges::all_of(
             expr.args, [](const Expr* element) { return element->kind == ExprKind::kParameter; });
}

}  // namespace

void ParameterizeLiterals(Workspace& work, std::span<Expr* const> evaluated, size_t literal_count) {
  Plan& plan = work.plan();
  plan.literals.resize(literal_count);
  const auto for_each_part = [&](FunctionRef<void(Expr&)> visit) {
    for (Expr* expr : evaluated) ForEachPart(expr, visit);
  };
  for_each_part([&](Expr& part) {
    if (IsConstant(&part)) NoteLiteralTypes(work, part);
  });
  for (int i = 0; i < std::ssize(plan.literals); ++i) {
    plan.literals[i].baked = plan.literals[i].type == oid::kNone || work.IsBaked(i);
  }
  for_each_part([&](Expr& part) {
    if (IsArrayOfParameters(part)) MoveToPrelude(work, part, work.New<Expr>(part));
    MakeVariable(work, part);
  });
  std::erase_if(plan.guesses, [](const Guess& guess) {
    const auto varies = [](const Expr* operand) {
      return operand != nullptr && operand->kind == ExprKind::kParameter;
    };
    return !varies(guess.first) && !varies(guess.second);
  });
  plan.session_dependent = std::ranges::any_of(work.session_literals(), [&](int literal) {
    return literal < 0 || plan.literals[literal].baked;
  });
}

}  // namespace throngdb::planner
