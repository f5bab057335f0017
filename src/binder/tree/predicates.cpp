#include "binder/tree/predicates.h"

#include <algorithm>
#include <utility>

#include "binder/tree/walk.h"
#include "runtime/fibers/fiber.h"
#include "types/arrays/array.h"
#include "types/collations/collation.h"

namespace throngdb::binder {
namespace {

// Longer lists are not taken apart, since a proof tries every pair.
constexpr size_t kMaxListItems = 100;

bool Holds(int order, Comparison op) {
  switch (op) {
    case Comparison::kEqual:
      return order == 0;
    case Comparison::kNotEqual:
      return order != 0;
    case Comparison::kLess:
      return order < 0;
    case Comparison::kLessOrEqual:
      return order <= 0;
    case Comparison::kGreater:
      return order > 0;
    default:
      return order >= 0;
  }
}

// Whether `x known a` gives `x wanted b`, where `order` compares a with b.
bool ComparisonImplies(Comparison known, Comparison wanted, int order) {
  // x may lie below both, on either, between them or above both; doubling makes room for that.
  const int a = order < 0 ? -2 : order > 0 ? 2 : 0;
  for (int x = -3; x <= 3; ++x) {
    if (Holds(x - a, known) && !Holds(x, wanted)) return false;
  }
  return true;
}

class Prover {
 public:
  explicit Prover(Workspace& work) : work_(work) {}

  bool Proves(Expr* known, Expr* wanted) {
    CheckStack();
    YieldPoint();
    known = Expand(known);
    wanted = Expand(wanted);
    const auto from_part = [&](Expr* part) { return Proves(part, wanted); };
    const auto to_part = [&](Expr* part) { return Proves(known, part); };
    if (wanted->kind == ExprKind::kAnd) return std::ranges::all_of(wanted->args, to_part);
    if (known->kind == ExprKind::kOr) return std::ranges::all_of(known->args, from_part);
    if (known->kind == ExprKind::kAnd && std::ranges::any_of(known->args, from_part)) return true;
    if (wanted->kind == ExprKind::kOr) return std::ranges::any_of(wanted->args, to_part);
    return known->kind != ExprKind::kAnd && ProvesSimple(known, wanted);
  }

 private:
  // Turns ANY or ALL over a written array into OR or AND.
  Expr* Expand(Expr* test) {
    if (test->kind != ExprKind::kAny && test->kind != ExprKind::kAll) return test;
    Expr* array = StripRelabels(test->args[1]);
    const Oid element = test->site->argument_types[1];
    if (array->kind == ExprKind::kCall && array->syntax != Syntax::kFunction &&
        array->args.size() == 1 && array->args[0]->kind == ExprKind::kArray &&
        work_.OrderingOf(work_.TypeOf(array->args[0]->type).element) == work_.OrderingOf(element)) {
      array = array->args[0];
    }
    std::vector<Expr*> items;
    if (array->kind == ExprKind::kArray && !array->nested) items = array->args;
    if (array->kind == ExprKind::kConst && !array->value.is_null()) {
      work_.Bake(*array);
      const ArrayView view(array->value);
      for (size_t i = 0; i < std::min(view.size(), kMaxListItems + 1); ++i) {
        items.push_back(work_.Constant(element, view[i]));
      }
    }
    if (items.empty() || items.size() > kMaxListItems) return test;
    for (Expr*& item : items) {
      Expr* single = work_.New<Expr>(*test);
      single->kind = ExprKind::kCall;
      single->args[1] = std::exchange(item, single);
    }
    return test->kind == ExprKind::kAny ? work_.Or(items) : work_.And(items);
  }

  // With its constant on the right.
  std::optional<Compared> AgainstConstant(Expr* condition) {
    std::optional<Compared> compared = AsComparison(work_, condition);
    if (compared && compared->left->kind == ExprKind::kConst) compared = compared->Flipped();
    if (!compared || compared->right->kind != ExprKind::kConst ||
        compared->right->value.is_null()) {
      return std::nullopt;
    }
    return compared;
  }

  bool ProvesSimple(Expr* known, Expr* wanted) {
    if (wanted->kind == ExprKind::kIsNotNull && !wanted->by_field) {
      const Expr* operand = StripRelabels(wanted->args[0]);
      if (operand->kind == ExprKind::kSlot) {
        return RejectsNulls(known, [&](Slot slot) { return slot == operand->slot; });
      }
    }
    const std::optional<Compared> have = AgainstConstant(known);
    const std::optional<Compared> want = AgainstConstant(wanted);
    if (!have || !want) return work_.Equal(known, wanted);
    const ValueOrder& order = have->is_equality() ? want->order : have->order;
    if (have->order.ordering() != want->order.ordering() ||
        (!want->is_equality() && want->order != order) || !work_.Equal(have->left, want->left)) {
      return false;
    }
    work_.Bake(*have->right);
    work_.Bake(*want->right);
    return ComparisonImplies(have->op, want->op,
                             order.Compare(have->right->value, want->right->value));
  }

  Workspace& work_;
};

}  // namespace

Compared Compared::Flipped() const {
  Comparison mirrored = op;
  if (op == Comparison::kLess) mirrored = Comparison::kGreater;
  if (op == Comparison::kLessOrEqual) mirrored = Comparison::kGreaterOrEqual;
  if (op == Comparison::kGreater) mirrored = Comparison::kLess;
  if (op == Comparison::kGreaterOrEqual) mirrored = Comparison::kLessOrEqual;
  return {right, mirrored, left, order};
}

std::optional<Compared> AsComparison(Workspace& work, Expr* condition) {
  if (condition->kind == ExprKind::kCall && condition->function->comparison != Comparison::kNone) {
    const Oid type = condition->args[0]->type;
    if (condition->input_collation == kIndeterminateCollation || work.OrderingOf(type) == nullptr)
      return std::nullopt;
    Compared compared{StripRelabels(condition->args[0]), condition->function->comparison,
                      StripRelabels(condition->args[1]), ValueOrder(*work.OrderingOf(type))};
    if (!compared.is_equality())
      compared.order = ValueOrder(work.catalog(), type, condition->input_collation);
    return compared;
  }
  const bool is_negated =
      condition->kind == ExprKind::kNot || condition->kind == ExprKind::kIsFalse;
  Expr* operand =
      is_negated || condition->kind == ExprKind::kIsTrue ? condition->args[0] : condition;
  if (operand->kind != ExprKind::kSlot) return std::nullopt;
  return Compared{operand, Comparison::kEqual, work.Constant(oid::kBool, Value::Bool(!is_negated)),
                  ValueOrder(*work.OrderingOf(oid::kBool))};
}

bool Implies(Workspace& work, std::span<Expr* const> known, Expr* predicate) {
  return !known.empty() && Prover(work).Proves(work.And({known.begin(), known.end()}), predicate);
}

}  // namespace throngdb::binder
