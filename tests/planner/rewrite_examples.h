// For each rewrite, a query that it changes. They read `large` and `small`, of the integers `id`,
// `a` and `same`, where `id` has a unique index.
#pragma once

#include <string_view>

#include "planner/rewrite/rewrites.h"

namespace throngdb {

constexpr std::string_view ExampleOf(Rewrite rewrite) {
  switch (rewrite) {
    case Rewrite::kCopyRepeatedCtes:
      return "with c as not materialized (select * from large) "
             "select x.a, y.a from c x, c y where x.id = 1 and y.id = 2";
    case Rewrite::kDropUnreadColumns:
      return "select id from (select id, rank() over (order by a) from small) s";
    case Rewrite::kInlineCtes:
      return "with c as (select * from large) select a from c where id = 1";
    case Rewrite::kFilterBeforeGrouping:
      return "select id, count(*) from large group by id having id = 1";
    case Rewrite::kMergeSubqueries:
      return "select l.a from small s join (select id, a + 1 as a from large) l on l.id = s.a";
    case Rewrite::kReduceOuterJoins:
      return "select s.id from large l left join small s on l.id = s.a where s.id > 2";
    case Rewrite::kReduceToExistence:
      return "select exists (select distinct a from large order by a)";
    case Rewrite::kMakeSemiJoins:
      return "select id from small s where not exists (select from large where id = s.a + 5)";
    case Rewrite::kFoldConstants:
      return "select a from large where id = 1 + 2";
    case Rewrite::kImplyEqualities:
      return "select n from small s join (select id, count(*) as n from large group by id) g "
             "on g.id = s.id where s.id = 3";
    case Rewrite::kPushDownConditions:
      return "select * from (select distinct id, a from large) d where id = 1";
    case Rewrite::kReadExtremes:
      return "select max(id) from large";
  }
  return {};
}

}  // namespace throngdb
