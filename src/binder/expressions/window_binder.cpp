#include "binder/expressions/window_binder.h"

#include <algorithm>
#include <vector>

#include "base/override.h"
#include "binder/names/position.h"
#include "binder/tree/walk.h"
#include "types/resolution/resolution.h"

namespace throngdb::binder {

WindowSpec* WindowBinder::FindWindow(std::string_view name, int offset) {
  for (WindowSpec* window : scopes_.current().query->windows) {
    if (window->name == name) return window;
  }
  throw Error(sqlstate::kUndefinedObject, R"(window "{}" does not exist)", name).At(offset);
}

WindowSpec* WindowBinder::BindWindow(const ast::Window& syntax) {
  const Override in_window(scopes_.current().clause, clause::kWindow);
  std::vector<WindowSpec*>& windows = scopes_.current().query->windows;
  const auto refuse = [&](std::string_view what, std::string_view name, std::string_view why = "") {
    return Error(sqlstate::kWindowingError, R"({} "{}"{})", what, name, why).At(syntax.offset);
  };
  if (!syntax.name.empty() &&
      std::ranges::find(windows, syntax.name, &WindowSpec::name) != windows.end()) {
    throw refuse("window", syntax.name, " is already defined");
  }
  auto* window = work_.New<WindowSpec>();
  window->name = work_.Copy(syntax.name);
  window->base = work_.Copy(syntax.base);
  window->order = operands_.BindSortKeys(syntax.order_by);
  for (const ast::Expr* key : syntax.partition_by) {
    window->partition.push_back(coercer_.ResolveUnknown(expressions_.Bind(*key)));
    coercer_.RequireOrdering(*window->partition.back(), "equality");
  }
  if (!syntax.base.empty()) {
    const WindowSpec& base = *FindWindow(syntax.base, syntax.offset);
    if (!window->partition.empty()) {
      throw refuse("cannot override PARTITION BY clause of window", base.name);
    }
    if (!window->order.empty() && !base.order.empty()) {
      throw refuse("cannot override ORDER BY clause of window", base.name);
    }
    if (base.frame_written) {
      throw refuse("cannot copy window", base.name, " because it has a frame clause");
    }
    window->partition = base.partition;
    window->inherits_order = window->order.empty();
    if (window->inherits_order) window->order = base.order;
  }
  window->frame_written = syntax.frame.written;
  WindowFrame& frame = window->frame;
  frame.unit = static_cast<WindowFrame::Unit>(syntax.frame.unit);
  frame.exclusion = static_cast<WindowFrame::Exclusion>(syntax.frame.exclusion);
  if (frame.unit == WindowFrame::Unit::kGroups && window->order.empty()) {
    throw Error(sqlstate::kWindowingError, "GROUPS mode requires an ORDER BY clause")
        .At(syntax.offset);
  }
  WithPosition(syntax.offset, [&] {
    frame.start = BindFrameBound(syntax.frame.start, *window);
    frame.end = BindFrameBound(syntax.frame.end, *window);
  });

  const auto same_bound = [&](const FrameBound& left, const FrameBound& right) {
    return left.kind == right.kind && work_.Equal(left.offset, right.offset);
  };
  for (WindowSpec* other : windows) {
    if (window->name.empty() && other->base == window->base && other->frame.unit == frame.unit &&
        other->frame.exclusion == frame.exclusion && same_bound(other->frame.start, frame.start) &&
        same_bound(other->frame.end, frame.end) &&
        work_.Equal(other->partition, window->partition) &&
        work_.Equal(other->order, window->order)) {
      return other;
    }
  }
  windows.push_back(window);
  return window;
}

FrameBound WindowBinder::BindFrameBound(const ast::FrameBound& syntax, const WindowSpec& window) {
  static constexpr std::string_view kClauses[] = {"window RANGE", "window ROWS", "window GROUPS"};
  FrameBound bound{.kind = static_cast<FrameBound::Kind>(syntax.type)};
  if (syntax.distance == nullptr) return bound;
  const std::string_view clause = kClauses[static_cast<size_t>(window.frame.unit)];
  const std::string_view unit = clause.substr(clause.find(' ') + 1);
  bound.offset = operands_.BindIn({clause}, *syntax.distance);
  if (const Expr* column = scopes_.FindLocalColumn(bound.offset)) {
    throw Error(sqlstate::kInvalidColumnReference, "argument of {} must not contain variables",
                unit)
        .At(column->offset);
  }
  if (window.frame.unit != WindowFrame::Unit::kRange) {
    bound.offset = coercer_.CoerceArgument(bound.offset, oid::kInt8, unit);
  } else if (window.order.size() == 1) {
    BindRangeOffset(bound, window.order[0]);
  } else {
    throw Error(sqlstate::kWindowingError,
                "RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column");
  }
  return bound;
}

void WindowBinder::BindRangeOffset(FrameBound& bound, const SortKey& key) {
  struct Arithmetic {
    Oid key;
    Oid position;  // Wide enough that adding an offset neither overflows nor wraps around.
    Oid offset;
  };
  static constexpr Arithmetic kArithmetic[] = {
      {oid::kInt2, oid::kNumeric, oid::kInt8},
      {oid::kInt4, oid::kNumeric, oid::kInt8},
      {oid::kInt8, oid::kNumeric, oid::kInt8},
      {oid::kNumeric, oid::kNumeric, oid::kNumeric},
      {oid::kFloat4, oid::kFloat8, oid::kFloat8},
      {oid::kFloat8, oid::kFloat8, oid::kFloat8},
      {oid::kDate, oid::kTimestamp, oid::kInterval},
      {oid::kTime, oid::kInterval, oid::kInterval},
      {oid::kTimestamp, oid::kTimestamp, oid::kInterval},
      {oid::kTimestampTz, oid::kTimestampTz, oid::kInterval},
      {oid::kInterval, oid::kInterval, oid::kInterval},
  };
  const Type& type = work_.BaseTypeOf(key.value->type);
  const auto* found = std::ranges::find(kArithmetic, type.oid, &Arithmetic::key);
  const auto refuse = [&](std::string_view more) {
    return Error(sqlstate::kFeatureNotSupported,
                 "RANGE with offset PRECEDING/FOLLOWING is not supported for column type {}{}",
                 type.sql_name, more)
        .At(StartOf(bound.offset));
  };
  if (found == std::end(kArithmetic)) throw refuse("");
  Expr* offset = coercer_.TryCoerce(bound.offset, found->offset, kNoTypmod, CastContext::kImplicit);
  if (offset == nullptr) {
    throw refuse(" and offset type " + work_.NameOf(bound.offset->type))
        .Hint("Cast the offset value to an appropriate type.");
  }
  const bool subtracts = (bound.kind == FrameBound::Kind::kPreceding) != key.descending;
  bound.offset = offset;
  bound.position = coercer_.Coerce(key.value, found->position);
  bound.edge = calls_.MakeOperator(subtracts ? "-" : "+", bound.position, offset);
  bound.negative =
      calls_.MakeOperator("<", offset, work_.Constant(oid::kUnknown, Value::Bytes("0")));
}

}  // namespace throngdb::binder
