#include "planner/rewrite/single_evaluation.h"

#include <algorithm>

#include "runtime/fibers/fiber.h"

namespace throngdb::planner {
namespace {

Expr* HoldThen(Workspace& work, const Assignment& held, Expr* body) {
  Expr* let = work.NewExpr(ExprKind::kLet, body->type, {held.value, body});
  let->typmod = body->typmod;
  let->collation = body->collation;
  let->slot = held.slot;
  return let;
}

// Gives the value, and leaves it in the slot.
Expr* HoldAndGive(Workspace& work, const Assignment& held) {
  return HoldThen(work, held, work.Read(held.slot));
}

bool HasOwnPart(Expr* expr, const Expr* wanted) {
  return FindOwnPart(expr, [&](const Expr& part) { return &part == wanted; }) != nullptr;
}

// The parts that do not contain `from` keep their identity.
Expr* Substitute(Workspace& work, Expr* expr, const Expr* from, Expr* to) {
  return work.Rewrite(expr, [&](Expr& part) -> Expr* {
    if (&part == from) return to;
    return HasOwnPart(&part, from) ? nullptr : &part;
  });
}

// `step` is: decided by this field, OR (tied on it AND the rest).
Expr* CompareFromField(Workspace& work, Expr* step) {
  if (step->kind != ExprKind::kOr) return step;
  CheckStack();
  Expr* decides = work.New<Expr>(*step->args[0]);
  Expr* ties = work.New<Expr>(*step->args[1]->args[0]);
  Expr* result = work.NewExpr(ExprKind::kCase, oid::kBool,
                              {ties, CompareFromField(work, step->args[1]->args[1]), decides});
  for (const int side : {1, 0}) {
    const Assignment held{work.NewSlotFor(*decides->args[side]), decides->args[side]};
    result = HoldThen(work, held, result);
    decides->args[side] = ties->args[side] = work.Read(held.slot);
  }
  return result;
}

// Replaces whatever equals a value that is already in a slot by a read of that.
class HeldValues {
 public:
  explicit HeldValues(Workspace& work) : work_(work) {}

  const std::vector<Assignment>& all() const { return held_; }
  void Add(const Assignment& held) { held_.push_back(held); }

  const Assignment* Find(const Expr& value) const {
    const auto found = std::ranges::find_if(
        held_, [&](const Assignment& held) { return work_.Equal(held.value, &value); });
    return found != held_.end() ? &*found : nullptr;
  }

  void ReadIn(Expr*& expr) const {
    expr = work_.Rewrite(expr, [&](Expr& part) -> Expr* {
      if (const Assignment* held = Find(part)) return work_.Read(held->slot);
      const bool is_computed_apart =
          part.kind == ExprKind::kAggregate || part.kind == ExprKind::kWindow;
      return is_computed_apart || part.kind == ExprKind::kConst ? &part : nullptr;
    });
  }

  void ReadInWindows(Query& query) const {
    for (Expr* call : query.window_calls) {
      for (Expr*& arg : call->args) ReadIn(arg);
      ReadIn(call->details->filter);
    }
    for (WindowSpec* window : query.windows) {
      for (Expr*& key : window->partition) ReadIn(key);
      for (SortKey& key : window->order) ReadIn(key.value);
      for (FrameBound* bound : {&window->frame.start, &window->frame.end}) {
        ReadIn(bound->edge);
        ReadIn(bound->position);
      }
    }
  }

 private:
  Workspace& work_;
  std::vector<Assignment> held_;
};

void ShareRangeOffset(Workspace& work, FrameBound& bound) {
  if (bound.edge == nullptr || !IsVolatile(bound.offset)) return;
  const Assignment held{work.NewSlotFor(*bound.offset), bound.offset};
  for (Expr** user : {&bound.edge, &bound.negative}) {
    *user = Substitute(work, *user, held.value, work.Read(held.slot));
  }
  bound.offset = HoldAndGive(work, held);
}

}  // namespace

Expr* CompareFieldsOnce(Workspace& work, const Expr& comparison) {
  return CompareFromField(work, comparison.args[0]);
}

Expr* AssignPartOnce(Workspace& work, const Expr& assignment) {
  for (size_t i = 0; i + 1 < assignment.args.size(); ++i) {
    Expr* operand = assignment.args[i];
    if (!IsVolatile(operand) || !HasOwnPart(assignment.args.back(), operand)) continue;
    const Assignment held{work.NewSlotFor(*operand), operand};
    Expr* rest = work.New<Expr>(assignment);
    rest->args[i] = work.Read(held.slot);
    rest->args.back() = Substitute(work, rest->args.back(), operand, rest->args[i]);
    return HoldThen(work, held, rest);
  }
  return nullptr;
}

// The executor evaluates the arguments first.
void ShareSortedArguments(Workspace& work, Expr& aggregate) {
  const std::span<Expr*> arguments =
      std::span(aggregate.args).subspan(aggregate.function->direct_arguments.value_or(0));
  HeldValues held(work);
  for (SortKey& key : aggregate.details->order) {
    Expr* sorted = StripRelabels(key.value);
    if (!IsVolatile(sorted)) continue;
    for (Expr*& argument : arguments) {
      Expr* given = StripRelabels(argument);
      if (held.Find(*sorted) != nullptr || !work.Equal(given, sorted)) continue;
      held.Add({work.NewSlotFor(*given), given});
      argument = Substitute(work, argument, given, HoldAndGive(work, held.all().back()));
    }
    if (const Assignment* found = held.Find(*sorted)) {
      key.value = Substitute(work, key.value, sorted, work.Read(found->slot));
    }
  }
}

void ShareGroupKeys(Workspace& work, Query& query, std::span<Slot> slots) {
  HeldValues keys(work);
  for (const size_t target : query.group_by) {
    Expr* key = query.targets[target].value;
    if (!IsVolatile(key) && !ReturnsSet(key)) continue;
    if (slots[target] == kNoSlot) slots[target] = work.NewSlotFor(*key);
    keys.Add({slots[target], key});
  }
  if (keys.all().empty()) return;
  for (size_t target = 0; target < query.targets.size(); ++target) {
    if (std::ranges::count(query.group_by, target) == 0) keys.ReadIn(query.targets[target].value);
  }
  keys.ReadIn(query.having);
  keys.ReadInWindows(query);
}

std::vector<Assignment> ShareWindowKeys(Workspace& work, Query& query) {
  HeldValues keys(work);
  const auto hold = [&](Expr* key) {
    if (IsVolatile(key) && keys.Find(*key) == nullptr) keys.Add({work.NewSlotFor(*key), key});
  };
  for (WindowSpec* window : query.windows) {
    const auto uses_it = [&](const Expr* call) { return call->details->window == window; };
    if (std::ranges::none_of(query.window_calls, uses_it)) continue;
    std::ranges::for_each(window->partition, hold);
    std::ranges::for_each(window->order, hold, &SortKey::value);
    ShareRangeOffset(work, window->frame.start);
    ShareRangeOffset(work, window->frame.end);
  }
  if (keys.all().empty()) return {};
  for (size_t target = 0; target < query.targets.size(); ++target) {
    if (std::ranges::count(query.group_by, target) == 0) keys.ReadIn(query.targets[target].value);
  }
  keys.ReadInWindows(query);
  return keys.all();
}

}  // namespace throngdb::planner
