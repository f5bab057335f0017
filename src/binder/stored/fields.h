// The parts of a bound tree that are stored just as they are: one list for the writer and the
// reader.
//
// Every name here is on disk. A field that is absent is zero, false or empty, unless the list gives
// another default, so a field can be added. One whose name starts with ~ has no bearing on results.
#pragma once

#include <array>
#include <string_view>
#include <utility>
#include <vector>

#include "binder/tree/query.h"

namespace throngdb::binder::stored {

// These tell an Io what a number stands for.
struct SlotField {
  Slot& slot;
};
struct SlotsField {
  std::vector<Slot>& slots;
};
struct CollationField {
  Oid& collation;
};

template <typename Enum>
struct Named {
  Enum value;
  std::string_view name;
};

// The first name of each enumeration is that of an absent field.
template <typename Enum>
inline constexpr bool kNames = false;

template <>
inline constexpr auto kNames<ExprKind> = std::to_array<Named<ExprKind>>({
    {ExprKind::kConst, "constant"},
    {ExprKind::kParameter, "parameter"},
    {ExprKind::kSlot, "read"},
    {ExprKind::kCall, "call"},
    {ExprKind::kAnd, "and"},
    {ExprKind::kOr, "or"},
    {ExprKind::kNot, "not"},
    {ExprKind::kIsNull, "is null"},
    {ExprKind::kIsNotNull, "is not null"},
    {ExprKind::kIsTrue, "is true"},
    {ExprKind::kIsFalse, "is false"},
    {ExprKind::kIsDistinct, "is distinct"},
    {ExprKind::kNullIf, "nullif"},
    {ExprKind::kCase, "case"},
    {ExprKind::kCoalesce, "coalesce"},
    {ExprKind::kGreatest, "greatest"},
    {ExprKind::kLeast, "least"},
    {ExprKind::kAny, "any"},
    {ExprKind::kAll, "all"},
    {ExprKind::kArray, "array"},
    {ExprKind::kRow, "row"},
    {ExprKind::kField, "field"},
    {ExprKind::kSubscript, "subscript"},
    {ExprKind::kRelabel, "relabel"},
    {ExprKind::kApplyTypmod, "fit"},
    {ExprKind::kCheckDomain, "domain"},
    {ExprKind::kLet, "let"},
    {ExprKind::kSubquery, "subquery"},
    {ExprKind::kDeferred, "deferred"},
    {ExprKind::kAggregate, "aggregate"},
    {ExprKind::kWindow, "window"},
    {ExprKind::kCollate, "collate"},
    {ExprKind::kRowCompare, "compare rows"},
});

template <>
inline constexpr auto kNames<Syntax> = std::to_array<Named<Syntax>>({
    {Syntax::kFunction, "function"},
    {Syntax::kOperator, "operator"},
    {Syntax::kImplicitCast, "implicit"},
    {Syntax::kExplicitCast, "explicit"},
    {Syntax::kSpecial, "special"},
});

template <>
inline constexpr auto kNames<SubqueryKind> = std::to_array<Named<SubqueryKind>>({
    {SubqueryKind::kExists, "exists"},
    {SubqueryKind::kScalar, "scalar"},
    {SubqueryKind::kRow, "row"},
    {SubqueryKind::kArray, "array"},
    {SubqueryKind::kAny, "any"},
    {SubqueryKind::kAll, "all"},
});

template <>
inline constexpr auto kNames<SourceKind> = std::to_array<Named<SourceKind>>({
    {SourceKind::kTable, "relation"},
    {SourceKind::kSubquery, "subquery"},
    {SourceKind::kValues, "values"},
    {SourceKind::kFunction, "function"},
    {SourceKind::kCte, "with"},
    {SourceKind::kWorkTable, "recursion"},
    {SourceKind::kSetOperation, "set"},
    {SourceKind::kJoin, "join"},
});

template <>
inline constexpr auto kNames<SetOperator> = std::to_array<Named<SetOperator>>({
    {SetOperator::kUnion, "union"},
    {SetOperator::kIntersect, "intersect"},
    {SetOperator::kExcept, "except"},
});

template <>
inline constexpr auto kNames<JoinKind> = std::to_array<Named<JoinKind>>({
    {JoinKind::kInner, "inner"},
    {JoinKind::kLeft, "left"},
    {JoinKind::kRight, "right"},
    {JoinKind::kFull, "full"},
});

template <>
inline constexpr auto kNames<Cte::Materialize> = std::to_array<Named<Cte::Materialize>>({
    {Cte::Materialize::kDefault, "default"},
    {Cte::Materialize::kAlways, "always"},
    {Cte::Materialize::kNever, "never"},
});

template <>
inline constexpr auto kNames<RowLockStrength> = std::to_array<Named<RowLockStrength>>({
    {RowLockStrength::kUpdate, "update"},
    {RowLockStrength::kNoKeyUpdate, "no key update"},
    {RowLockStrength::kShare, "share"},
    {RowLockStrength::kKeyShare, "key share"},
});

template <>
inline constexpr auto kNames<RowLockWait> = std::to_array<Named<RowLockWait>>({
    {RowLockWait::kWait, "wait"},
    {RowLockWait::kSkip, "skip"},
    {RowLockWait::kError, "error"},
});

template <>
inline constexpr auto kNames<FrameBound::Kind> = std::to_array<Named<FrameBound::Kind>>({
    {FrameBound::Kind::kCurrentRow, "current"},
    {FrameBound::Kind::kUnboundedPreceding, "first"},
    {FrameBound::Kind::kPreceding, "preceding"},
    {FrameBound::Kind::kFollowing, "following"},
    {FrameBound::Kind::kUnboundedFollowing, "last"},
});

template <>
inline constexpr auto kNames<WindowFrame::Unit> = std::to_array<Named<WindowFrame::Unit>>({
    {WindowFrame::Unit::kRange, "range"},
    {WindowFrame::Unit::kRows, "rows"},
    {WindowFrame::Unit::kGroups, "groups"},
});

template <>
inline constexpr auto kNames<WindowFrame::Exclusion> =
    std::to_array<Named<WindowFrame::Exclusion>>({
        {WindowFrame::Exclusion::kNone, "none"},
        {WindowFrame::Exclusion::kCurrentRow, "current"},
        {WindowFrame::Exclusion::kGroup, "group"},
        {WindowFrame::Exclusion::kTies, "ties"},
    });

template <typename Io>
void Fields(Io& io, SlotType& type) {
  io("type", type.type);
  io("typmod", type.typmod, kNoTypmod);
  io("collation", CollationField{type.collation});
}

template <typename Io>
void Fields(Io& io, Field& field) {
  io("name", field.name);
  io("type", field.type);
  io("typmod", field.typmod, kNoTypmod);
  io("collation", CollationField{field.collation});
}

template <typename Io>
void Fields(Io& io, SortKey& key) {
  io("value", key.value);
  io("descending", key.descending);
  io("nulls first", key.nulls_first);
}

// What every expression has, and what it shows of itself when it stands for something else.
template <typename Io>
void ResultFields(Io& io, Expr& expr) {
  io("type", expr.type);
  io("typmod", expr.typmod, kNoTypmod);
  io("collation", CollationField{expr.collation});
  io("explicit collation", expr.explicit_collation);
}

// All but its value, function, site and details.
template <typename Io>
void Fields(Io& io, Expr& expr) {
  io("kind", expr.kind);
  ResultFields(io, expr);
  io("input collation", CollationField{expr.input_collation});
  io("by field", expr.by_field);
  io("nested", expr.nested);
  io("slice", expr.slice);
  io("variadic", expr.variadic);
  io("index", expr.index);
  io("slot", SlotField{expr.slot});
  io("subquery", expr.subquery);
  io("args", expr.args);
  io("names", expr.names);
  // An explicit cast cuts short what an implicit one refuses.
  io(expr.kind == ExprKind::kApplyTypmod ? "syntax" : "~syntax", expr.syntax);
  io("~inner step", expr.inner_step);
  io("~name", expr.name);
}

template <typename Io>
void Fields(Io& io, CallDetails& details) {
  io("star", details.star);
  io("distinct", details.distinct);
  io("filter", details.filter);
  io("order", details.order);
  io("window", details.window);
  io("columns", details.columns);
  io("~positions", details.positions);
  io("~argument names", details.argument_names);
}

template <typename Io>
void Fields(Io& io, Subquery& subquery) {
  io("kind", subquery.kind);
  io("query", subquery.query);
  io("columns", SlotsField{subquery.columns});
}

template <typename Io>
void Fields(Io& io, FrameBound& bound) {
  io("kind", bound.kind);
  io("offset", bound.offset);
  io("edge", bound.edge);
  io("position", bound.position);
  io("negative", bound.negative);
}

template <typename Io>
void Fields(Io& io, WindowSpec& window) {
  io("partition", window.partition);
  io("order", window.order);
  io("unit", window.frame.unit);
  io("start", window.frame.start);
  io("end", window.frame.end);
  io("exclusion", window.frame.exclusion);
  io("~name", window.name);
  io("~base", window.base);
  io("~inherits order", window.inherits_order);
  io("~frame", window.frame_written);
}

template <typename Io>
void Fields(Io& io, SetBranch& branch) {
  io("query", branch.query);
  io("slots", SlotsField{branch.slots});
  io("values", branch.values);
}

// All but its kind, its columns, and what a relation, a function or a join has of its own.
template <typename Io>
void Fields(Io& io, Source& source) {
  io("lateral", source.lateral);
  io("only", source.only);
  io("with", source.cte);
  io("values", source.values);
  io("operator", source.set_operator);
  io("all", source.all);
  io("branches", source.branches);
  io("~aliased", source.aliased);
  io("~columns aliased", source.columns_aliased);
  io("~using alias", source.using_alias);
}

template <typename Io>
void Fields(Io& io, Cte& cte) {
  io("name", cte.name);
  io("column names", cte.column_names);
  io("column types", cte.column_types);
  io("materialize", cte.materialize);
  io("references", cte.references);
  io("recursive", cte.recursive);
  io("query", cte.query);
  io("~columns aliased", cte.columns_aliased);
}

template <typename Io>
void Fields(Io& io, Target& target) {
  io("value", target.value);
  io("name", target.name);
}

template <typename Io>
void Fields(Io& io, OrderItem& item) {
  io("target", item.target);
  io("descending", item.descending);
  io("nulls first", item.nulls_first);
}

template <typename Io>
void Fields(Io& io, LockingClause& clause) {
  io("strength", clause.locking.strength);
  io("wait", clause.locking.wait);
  io("source", clause.source);
}

// A source comes before all that reads it.
template <typename Io>
void Fields(Io& io, Query& query) {
  io("with", query.ctes);
  io("from", query.from);
  io("windows", query.windows);
  io("targets", query.targets);
  io("width", query.width);
  io("returns sets", query.returns_sets);
  io("where", query.where);
  io("group by", query.group_by);
  io("grouped", query.has_group_by);
  io("having", query.having);
  io("aggregates", query.aggregates);
  io("window calls", query.window_calls);
  io("distinct", query.distinct);
  io("distinct on", query.distinct_on);
  io("order by", query.order_by);
  io("limit", query.limit);
  io("offset", query.offset);
  io("with ties", query.with_ties);
  io("locking", query.locking);
  io("~recursive", query.with_recursive);
}

}  // namespace throngdb::binder::stored
