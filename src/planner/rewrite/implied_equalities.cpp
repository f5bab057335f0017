#include "planner/rewrite/implied_equalities.h"

#include <algorithm>
#include <unordered_set>

#include "runtime/fibers/fiber.h"

namespace throngdb::planner {
namespace {

bool EquatesSlot(const Expr* condition) {
  return condition->kind == ExprKind::kCall &&
         condition->function->comparison == Comparison::kEqual &&
         condition->args[0]->kind == ExprKind::kSlot;
}

bool FixesSlot(const Expr* condition) {
  return EquatesSlot(condition) && (condition->args[1]->kind == ExprKind::kConst ||
                                    condition->args[1]->kind == ExprKind::kParameter);
}

bool LinksSlots(const Expr* condition) {
  return EquatesSlot(condition) && condition->args[1]->kind == ExprKind::kSlot &&
         condition->args[0]->type == condition->args[1]->type;
}

}  // namespace

std::vector<Expr*> ImplyEqualities(Workspace& work, std::span<Expr* const> conditions,
                                   std::vector<Expr*>& fixed) {
  std::ranges::copy_if(conditions, std::back_inserter(fixed), FixesSlot);
  std::vector<Expr*> links;
  std::ranges::copy_if(conditions, std::back_inserter(links), LinksSlots);
  if (links.empty()) return {};
  std::unordered_set<Slot> settled;
  for (const Expr* equality : fixed) settled.insert(equality->args[0]->slot);
  const auto given = std::ssize(fixed);
  for (size_t next = 0; next < fixed.size(); ++next) {
    YieldPoint();
    for (const Expr* link : links) {
      for (const int side : {0, 1}) {
        Expr* other = link->args[1 - side];
        if (link->args[side]->slot != fixed[next]->args[0]->slot) continue;
        if (!settled.insert(other->slot).second) continue;
        fixed.push_back(work.New<Expr>(*fixed[next]));
        fixed.back()->args[0] = other;
      }
    }
  }
  return {fixed.begin() + given, fixed.end()};
}

bool SparesRiskyTest(const Workspace& work, const Block& block, const Expr& equality) {
  const Source* table = work.OriginOf(equality.args[0]->slot).source;
  if (table == nullptr || table->kind != SourceKind::kTable ||
      std::ranges::count(block.relations, table, &Relation::source) == 0) {
    return false;
  }
  return std::ranges::any_of(block.conditions, [&](Expr* condition) {
    bool reads_table = false;
    bool reads_other = false;
    ForEachRead(condition, [&](Slot slot) {
      (work.OriginOf(slot).source == table ? reads_table : reads_other) = true;
    });
    return reads_table && !reads_other && !IsLeakproof(condition);
  });
}

}  // namespace throngdb::planner
