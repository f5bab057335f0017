#include "binder/clauses/row_locker.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "catalog/access.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::binder {
namespace {

void CheckLockable(const Query& query, RowLockStrength strength) {
  const std::pair<bool, std::string_view> obstacles[] = {
      {query.from.size() == 1 && query.from[0]->kind == SourceKind::kSetOperation,
       "UNION/INTERSECT/EXCEPT"},
      {!query.distinct.empty(), "DISTINCT clause"},
      {query.has_group_by, "GROUP BY clause"},
      {query.having != nullptr, "HAVING clause"},
      {!query.aggregates.empty(), "aggregate functions"},
      {!query.window_calls.empty(), "window functions"},
      {query.returns_sets, "set-returning functions in the target list"}};
  for (const auto& [present, name] : obstacles) {
    if (!present) continue;
    throw Error(sqlstate::kFeatureNotSupported, "{} is not allowed with {}", LockingName(strength),
                name);
  }
}

std::string_view DescribeUnlockable(SourceKind kind) {
  switch (kind) {
    case SourceKind::kJoin:
      return "a join";
    case SourceKind::kFunction:
      return "a function";
    case SourceKind::kCte:
    case SourceKind::kWorkTable:
      return "a WITH query";
    default:
      return {};
  }
}

}  // namespace

void RowLocker::LockSource(Source& source, RowLocking locking) {
  demands_.DemandOn(source, privilege::kUpdate, Demand::kAnyColumn);
  CheckStack();
  if (source.kind == SourceKind::kJoin) {
    LockSource(*source.left, locking);
    LockSource(*source.right, locking);
  } else if (source.kind == SourceKind::kSubquery) {
    CheckLockable(*source.query, locking.strength);
    for (Source* inner : source.query->from) LockSource(*inner, locking);
  } else if (source.kind == SourceKind::kTable && source.row.table->holds_rows()) {
    const RowLocking before = source.locking.value_or(locking);
    source.locking = {std::max(before.strength, locking.strength),
                      std::max(before.wait, locking.wait)};
    work_.SystemSlot(source, kCtidColumn);
    locks_.Lock(*source.row.table, PlanLockMode::kRowShare);
    work_.statement().writes = true;
  } else if (source.kind == SourceKind::kTable &&
             source.row.table->relation_kind == RelationKind::kSequence) {
    throw Error(sqlstate::kWrongObjectType, R"(cannot lock rows in sequence "{}")",
                source.row.table->name);
  }
}

void RowLocker::BindLocking(const ast::Locking& syntax) {
  Query& query = *scopes_.current().query;
  const RowLocking locking{static_cast<RowLockStrength>(syntax.strength),
                           static_cast<RowLockWait>(syntax.wait)};
  const std::string_view clause = LockingName(locking.strength);
  CheckLockable(query, locking.strength);
  for (const ast::QualifiedName& name : syntax.tables) {
    if (!name.schema.empty()) {
      throw Error(sqlstate::kSyntaxError, "{} must specify unqualified relation names", clause)
          .At(name.offset);
    }
    const auto found = std::ranges::find(scopes_.current().sources, name.name, &Source::name);
    if (found == scopes_.current().sources.end()) {
      throw Error(sqlstate::kUndefinedTable,
                  R"(relation "{}" in {} clause not found in FROM clause)", name.name, clause)
          .At(name.offset);
    }
    if (const std::string_view what = DescribeUnlockable((*found)->kind); !what.empty()) {
      throw Error(sqlstate::kFeatureNotSupported, "{} cannot be applied to {}", clause, what)
          .At(name.offset);
    }
    LockSource(**found, locking);
    query.locking.push_back({locking, *found});
  }
  if (!syntax.tables.empty()) return;
  for (Source* source : scopes_.current().sources) {
    if (source->kind == SourceKind::kJoin) continue;
    LockSource(*source, locking);
    if (DescribeUnlockable(source->kind).empty()) query.locking.push_back({locking, source});
  }
}

}  // namespace throngdb::binder
