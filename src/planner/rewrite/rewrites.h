// The rewrites that the planner may make. None changes a result, so a test can turn each one off.
//
// What a result or the number of calls depends on is not listed: see single_evaluation.h.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace throngdb::inline planner_layer {

enum class Rewrite : uint8_t {
  kCopyRepeatedCtes,
  kDropUnreadColumns,
  kInlineCtes,
  kFilterBeforeGrouping,
  kMergeSubqueries,
  kReduceOuterJoins,
  kReduceToExistence,
  kMakeSemiJoins,
  kFoldConstants,
  kImplyEqualities,
  kPushDownConditions,
  kReadExtremes,
};

struct NamedRewrite {
  Rewrite rewrite;
  std::string_view name;
};

// In the order in which they come to a query. The first two pass over the whole statement, and the
// rest over each query level as it is planned.
inline constexpr auto kRewrites = std::to_array<NamedRewrite>({
    {Rewrite::kCopyRepeatedCtes, "copy_repeated_ctes"},
    {Rewrite::kDropUnreadColumns, "drop_unread_columns"},
    {Rewrite::kInlineCtes, "inline_ctes"},
    {Rewrite::kFilterBeforeGrouping, "filter_before_grouping"},
    {Rewrite::kMergeSubqueries, "merge_subqueries"},
    {Rewrite::kReduceOuterJoins, "reduce_outer_joins"},
    {Rewrite::kReduceToExistence, "reduce_to_existence"},
    {Rewrite::kMakeSemiJoins, "make_semi_joins"},
    {Rewrite::kFoldConstants, "fold_constants"},
    {Rewrite::kImplyEqualities, "imply_equalities"},
    {Rewrite::kPushDownConditions, "push_down_conditions"},
    {Rewrite::kReadExtremes, "read_extremes"},
});

class RewriteSet {
 public:
  constexpr RewriteSet() = default;
  constexpr RewriteSet(std::initializer_list<Rewrite> rewrites) {
    for (const Rewrite rewrite : rewrites) Add(rewrite);
  }

  constexpr void Add(Rewrite rewrite) { bits_ |= BitOf(rewrite); }
  constexpr bool Has(Rewrite rewrite) const { return (bits_ & BitOf(rewrite)) != 0; }

 private:
  static constexpr uint32_t BitOf(Rewrite rewrite) { return 1U << static_cast<uint32_t>(rewrite); }

  uint32_t bits_ = 0;
};

}  // namespace throngdb::inline planner_layer
