#include "binder/tree/walk.h"

#include <algorithm>

#include "runtime/fibers/fiber.h"

namespace throngdb::binder {
namespace {

// Joining a value to text is only stable, unless no setting bears on how that value is printed.
bool JoinsFixedText(const Expr& call) {
  constexpr Oid kFixedText[] = {oid::kText,    oid::kBool, oid::kInt2, oid::kInt4,  oid::kInt8,
                                oid::kNumeric, oid::kUuid, oid::kJson, oid::kJsonb, oid::kInet};
  return call.function->prints && std::ranges::all_of(call.args, [&](const Expr* arg) {
           return std::ranges::count(kFixedText, arg->type) > 0;
         });
}

void VisitKeys(const std::vector<SortKey>& keys, Visitor visitor) {
  for (const SortKey& key : keys) Visit(key.value, visitor);
}

void VisitOperands(Expr& expr, Visitor visitor) {
  for (Expr* arg : expr.args) Visit(arg, visitor);
  if (expr.details == nullptr) return;
  Visit(expr.details->filter, visitor);
  VisitKeys(expr.details->order, visitor);
}

void VisitAction(const WriteAction& action, Visitor visitor) {
  Visit(action.condition, visitor);
  for (const Assignment& assignment : action.assignments) Visit(assignment.value, visitor);
}

void VisitWindow(const WindowSpec& window, Visitor visitor) {
  for (Expr* key : window.partition) Visit(key, visitor);
  VisitKeys(window.order, visitor);
  for (const FrameBound* bound : {&window.frame.start, &window.frame.end}) {
    for (Expr* part : {bound->offset, bound->edge, bound->position}) Visit(part, visitor);
  }
}

bool CallsVolatile(const Expr& expr) {
  return expr.function != nullptr && expr.function->volatility == Volatility::kVolatile;
}

bool YieldsNull(Expr* expr, FunctionRef<bool(Slot)> is_null) {
  CheckStack();
  switch (expr->kind) {
    case ExprKind::kSlot:
      return is_null(expr->slot);
    case ExprKind::kCall:
      return expr->function->strict &&
             std::ranges::any_of(expr->args, [&](Expr* arg) { return YieldsNull(arg, is_null); });
    case ExprKind::kNot:
    case ExprKind::kRelabel:
    case ExprKind::kCollate:
    case ExprKind::kApplyTypmod:
      return YieldsNull(expr->args[0], is_null);
    default:
      return false;
  }
}

}  // namespace

void Visit(Expr* expr, Visitor visitor) {
  if (expr == nullptr) return;
  CheckStack();
  YieldPoint();
  if (!visitor(*expr)) return;
  VisitOperands(*expr, visitor);
  if (expr->subquery != nullptr && expr->subquery->query != nullptr) {
    Visit(*expr->subquery->query, visitor);
  }
}

void Visit(const Source& source, Visitor visitor) {
  CheckStack();
  if (source.query != nullptr) Visit(*source.query, visitor);
  for (const std::vector<Expr*>& row : source.values) {
    for (Expr* value : row) Visit(value, visitor);
  }
  for (const CallSource& call : source.calls) Visit(call.call, visitor);
  for (const SetBranch& branch : source.branches) Visit(*branch.query, visitor);
  if (source.kind != SourceKind::kJoin) return;
  Visit(*source.left, visitor);
  Visit(*source.right, visitor);
  Visit(source.on, visitor);
}

void Visit(const Query& query, Visitor visitor) {
  CheckStack();
  for (const Cte* cte : query.ctes) Visit(*cte->query, visitor);
  for (const Source* source : query.from) Visit(*source, visitor);
  for (const Target& target : query.targets) Visit(target.value, visitor);
  for (Expr* clause : {query.where, query.having, query.limit, query.offset}) {
    Visit(clause, visitor);
  }
  for (const WindowSpec* window : query.windows) VisitWindow(*window, visitor);
  for (const WriteAction& action : query.actions) VisitAction(action, visitor);
  if (query.on_conflict != nullptr) VisitAction(query.on_conflict->action, visitor);
}

Expr* FindPart(Expr* expr, FunctionRef<bool(const Expr&)> test) {
  Expr* found = nullptr;
  Visit(expr, [&](Expr& part) {
    if (found == nullptr && test(part)) found = &part;
    return found == nullptr;
  });
  return found;
}

Expr* FindOwnPart(Expr* expr, FunctionRef<bool(const Expr&)> test) {
  Expr* found = nullptr;
  Visit(expr, [&](Expr& part) {
    if (found == nullptr && test(part)) found = &part;
    if (found != nullptr || part.kind != ExprKind::kSubquery) return found == nullptr;
    if (!part.args.empty()) found = FindOwnPart(part.args[0], test);
    return false;
  });
  return found;
}

void ForEachRead(Expr* expr, FunctionRef<void(Slot)> read) {
  Visit(expr, [&](Expr& part) {
    if (part.kind == ExprKind::kSlot) read(part.slot);
    return true;
  });
}

bool IsVolatile(Expr* expr) {
  return FindPart(expr, [](const Expr& part) { return CallsVolatile(part); }) != nullptr;
}

bool IsVolatile(const Query& query) {
  bool found = false;
  Visit(query, [&](Expr& part) {
    found = found || CallsVolatile(part);
    return !found;
  });
  return found;
}

bool IsImmutable(Expr* expr) {
  return FindPart(expr, [](const Expr& part) {
           return part.function != nullptr && part.function->volatility != Volatility::kImmutable &&
                  !JoinsFixedText(part);
         }) == nullptr;
}

bool HasSubquery(Expr* expr) {
  return FindPart(expr, [](const Expr& part) { return part.subquery != nullptr; }) != nullptr;
}

bool IsSetCall(const Expr& expr) {
  return expr.kind == ExprKind::kCall && expr.function->set != nullptr;
}

bool ReturnsSet(Expr* expr) {
  return FindOwnPart(expr, [](const Expr& part) { return IsSetCall(part); }) != nullptr;
}

Expr* StripRelabels(Expr* expr) {
  while (expr->kind == ExprKind::kRelabel || expr->kind == ExprKind::kCollate) expr = expr->args[0];
  return expr;
}

const Expr* AsWritten(const Expr* expr) {
  while (expr->syntax == Syntax::kImplicitCast && expr->args.size() == 1) expr = expr->args[0];
  return expr;
}

void SplitConjuncts(Expr* condition, std::vector<Expr*>& conjuncts) {
  if (condition == nullptr) return;
  CheckStack();
  if (condition->kind != ExprKind::kAnd) {
    conjuncts.push_back(condition);
    return;
  }
  for (Expr* operand : condition->args) SplitConjuncts(operand, conjuncts);
}

int StartOf(const Expr* expr) {
  int start = -1;
  for (; expr != nullptr; expr = expr->args.empty() ? nullptr : expr->args[0]) {
    if (expr->offset >= 0 && (start < 0 || expr->offset < start)) start = expr->offset;
  }
  return start;
}

bool RejectsNulls(Expr* condition, FunctionRef<bool(Slot)> is_null) {
  CheckStack();
  const auto rejects = [&](Expr* operand) { return RejectsNulls(operand, is_null); };
  switch (condition->kind) {
    case ExprKind::kAnd:
      return std::ranges::any_of(condition->args, rejects);
    case ExprKind::kOr:
      return std::ranges::all_of(condition->args, rejects);
    case ExprKind::kAny:
      return condition->function->strict && YieldsNull(condition->args[0], is_null);
    case ExprKind::kIsNotNull:
    case ExprKind::kIsTrue:
    case ExprKind::kIsFalse:
      return YieldsNull(condition->args[0], is_null);
    default:
      return YieldsNull(condition, is_null);
  }
}

}  // namespace throngdb::binder
