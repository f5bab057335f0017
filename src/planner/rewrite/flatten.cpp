// Makes a block of a FROM clause: merges simple subqueries into it, turns EXISTS and IN into joins,
// and outer joins into inner ones where the conditions allow.
#include <algorithm>

#include "planner/joins/join_order.h"
#include "planner/paths/chooser.h"
#include "planner/paths/nodes.h"
#include "planner/rewrite/folding.h"
#include "planner/rewrite/implied_equalities.h"
#include "planner/rewrite/push_down.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::planner {
namespace {

bool Contains(const Source& tree, const Source* source) {
  CheckStack();
  return &tree == source || (tree.kind == SourceKind::kJoin &&
                             (Contains(*tree.left, source) || Contains(*tree.right, source)));
}

// Whether its rows must be chosen before any condition from outside is tested.
bool IsFenced(const Query& query) {
  return query.limit != nullptr || query.offset != nullptr || query.is_barrier;
}

// An item of the FROM clause that has a part in each of the query's rows, or null.
Source* FindWitness(const Query& query) {
  for (Source* source : query.from) {
    while (source->kind == SourceKind::kJoin && source->join != JoinKind::kFull) {
      source = source->join == JoinKind::kRight ? source->right : source->left;
    }
    if (source->kind != SourceKind::kJoin) return source;
  }
  return nullptr;
}

bool IsOwnColumn(const Workspace& work, const Query& query, Expr* value) {
  value = StripRelabels(value);
  return value->kind == ExprKind::kSlot && std::ranges::any_of(query.from, [&](const Source* item) {
           return Contains(*item, work.OriginOf(value->slot).source);
         });
}

// An outer join makes only slots null. Any other column must be told whether the row is there.
bool NeedsWitness(const Workspace& work, const Source& source, const Query& query) {
  return source.present != kNoSlot || std::ranges::any_of(query.targets, [&](const Target& target) {
           const bool is_null = IsConstant(target.value) && target.value->value.is_null();
           return !is_null && !IsOwnColumn(work, query, target.value);
         });
}

Expr* NullUnless(Workspace& work, Slot present, Expr* value) {
  Expr* choice =
      work.NewExpr(ExprKind::kCase, value->type,
                   {work.Read(present), value, work.Constant(value->type, Value::Null())});
  choice->typmod = value->typmod;
  choice->collation = value->collation;
  return choice;
}

}  // namespace

bool IsInlined(const Workspace& work, const Cte& cte) {
  return work.Allows(Rewrite::kInlineCtes) && cte.references == 1 && !cte.recursive &&
         cte.materialize != Cte::Materialize::kAlways &&
         cte.query->command == CommandKind::kSelect && cte.query->locking.empty() &&
         !IsVolatile(*cte.query);
}

Query* InlineQueryOf(const Source& source) {
  if (source.kind != SourceKind::kCte) return source.query;
  return source.cte->has_own_plan ? nullptr : source.cte->query;
}

Block& Chooser::MakeBlock(Query& query) {
  Block& block = *work_.New<Block>();
  AddQuery(block, query, {}, false);
  Prepare(block, block, {});
  return block;
}

void Chooser::AddQuery(Block& block, Query& query, std::vector<Expr*> above, bool nullable) {
  if (query.where != nullptr) above.push_back(query.where);
  if (query.from.empty()) block.relations.push_back({.plan = NewNode(work_, NodeKind::kOneRow)});
  for (Source* source : query.from) AddSource(block, *source, above, nullable);
  AddConditions(block, query.where, nullable);
}

bool Chooser::CanMerge(const Source& source, const Query& query, bool nullable) {
  if (!work_.Allows(Rewrite::kMergeSubqueries) || source.keeps_slots || query.is_grouped() ||
      query.returns_sets || !query.window_calls.empty() || IsFenced(query) ||
      !query.distinct.empty() || !query.order_by.empty() || !query.ctes.empty() ||
      !query.locking.empty() || IsVolatile(query)) {
    return false;
  }
  return !nullable || !NeedsWitness(work_, source, query) || FindWitness(query) != nullptr;
}

// A slot that is true wherever the item has a row.
Slot Chooser::PresenceOf(Source& item) {
  if (item.present == kNoSlot) item.present = work_.NewSlot({oid::kBool});
  if (item.kind == SourceKind::kTable && item.row.table->relation_kind != RelationKind::kSequence) {
    work_.SystemSlot(item, kCtidColumn);
  }
  return item.present;
}

// The columns are computed where they are read, and so only for the rows that get that far.
void Chooser::DefineColumns(const Source& source, const Query& query, bool nullable) {
  const Slot present =
      nullable && NeedsWitness(work_, source, query) ? PresenceOf(*FindWitness(query)) : kNoSlot;
  if (present != kNoSlot && source.present != kNoSlot) {
    work_.Define(source.present, work_.Read(present));
  }
  for (size_t i = 0; i < source.columns.size(); ++i) {
    Expr* value = query.targets[i].value;
    const bool is_guarded = present != kNoSlot && !IsOwnColumn(work_, query, value);
    work_.Define(source.columns[i].slot, is_guarded ? NullUnless(work_, present, value) : value);
  }
}

void Chooser::AddSource(Block& block, Source& source, const std::vector<Expr*>& above,
                        bool nullable) {
  CheckStack();
  if (source.kind == SourceKind::kJoin) {
    AddJoin(block, source, above, nullable);
    return;
  }
  for (const SourceColumn& column : source.columns) {
    if (!nullable || source.kind != SourceKind::kTable) break;
    // A virtual column is null with the rest of its row.
    if (Expr* expression = work_.OriginOf(column.slot).definition)
      work_.Define(column.slot, NullUnless(work_, PresenceOf(source), expression));
  }
  if (source.present != kNoSlot && !nullable) {
    work_.Define(source.present, work_.True());
  } else if (source.present != kNoSlot && source.row.row_id != kNoSlot) {
    work_.Define(source.present,
                 work_.NewExpr(ExprKind::kIsNotNull, oid::kBool, {work_.Read(source.row.row_id)}));
  }
  Query* query = InlineQueryOf(source);
  if (query == nullptr || !CanMerge(source, *query, nullable)) {
    block.relations.push_back({.source = &source});
    return;
  }
  const auto value_of = [&](size_t column) { return query->targets[column].value; };
  DefineColumns(source, *query, nullable);
  std::vector<Expr*> inner_above;
  if (std::ranges::count(query->from, SourceKind::kJoin, &Source::kind) > 0) {
    for (Expr* test : above) inner_above.push_back(ReplaceColumns(work_, test, source, value_of));
  }
  AddQuery(block, *query, std::move(inner_above), nullable);
}

void Chooser::AddJoin(Block& block, Source& join, std::vector<Expr*> above, bool nullable) {
  const auto needs_row = [&](const Source& side) {
    const auto is_null = [&](Slot slot) { return Contains(side, work_.OriginOf(slot).source); };
    return work_.Allows(Rewrite::kReduceOuterJoins) &&
           std::ranges::any_of(above, [&](Expr* test) { return RejectsNulls(test, is_null); });
  };
  const bool is_full = join.join == JoinKind::kFull;
  const bool pads_right = (is_full || join.join == JoinKind::kLeft) && !needs_row(*join.right);
  const bool pads_left = (is_full || join.join == JoinKind::kRight) && !needs_row(*join.left);
  if (!pads_left && !pads_right) {
    if (join.on != nullptr) above.push_back(join.on);
    AddSource(block, *join.left, above, nullable);
    AddSource(block, *join.right, above, nullable);
    AddConditions(block, join.on, nullable);
    return;
  }
  Relation padded{.inner = work_.New<Block>()};
  if (pads_left && pads_right) {
    padded.outer = work_.New<Block>();
    AddSource(*padded.outer, *join.left, {}, true);
    AddSource(*padded.inner, *join.right, {}, true);
    SplitConjuncts(join.on, padded.on);
  } else {
    padded.join = JoinKind::kLeft;
    AddSource(block, pads_right ? *join.left : *join.right, above, nullable);
    std::vector<Expr*> on;
    SplitConjuncts(join.on, on);
    AddSource(*padded.inner, pads_right ? *join.right : *join.left, on, true);
    AddConditions(*padded.inner, join.on, true);
  }
  block.relations.push_back(std::move(padded));
}

void Chooser::AddConditions(Block& block, Expr* condition, bool nullable) {
  std::vector<Expr*> conjuncts;
  SplitConjuncts(condition, conjuncts);
  for (Expr* conjunct : conjuncts) {
    if (!AddSemiJoin(block, conjunct, nullable)) block.conditions.push_back(conjunct);
  }
}

bool Chooser::AddSemiJoin(Block& block, Expr* condition, bool nullable) {
  const bool negated = condition->kind == ExprKind::kNot;
  Expr* test = negated ? condition->args[0] : condition;
  if (test->kind != ExprKind::kSubquery || !work_.Allows(Rewrite::kMakeSemiJoins)) return false;
  const Subquery& subquery = *test->subquery;
  Query& query = *subquery.query;
  const auto reads_parent = [&](const Expr& part) {
    const Source* source =
        part.kind == ExprKind::kSlot ? work_.OriginOf(part.slot).source : nullptr;
    return source != nullptr && source->level == query.level - 1;
  };
  Relation semi{.join = negated ? JoinKind::kAnti : JoinKind::kSemi, .inner = work_.New<Block>()};
  if (subquery.kind == SubqueryKind::kExists && ReduceToExistence(query) && !IsVolatile(query) &&
      FindPart(test, reads_parent) != nullptr) {
    AddQuery(*semi.inner, query, {}, nullable);
  } else if (subquery.kind == SubqueryKind::kAny && !negated && !IsVolatile(test->args[0]) &&
             FindPart(test->args[0], reads_parent) != nullptr) {
    auto* source = work_.New<Source>();
    source->kind = SourceKind::kSubquery;
    source->query = &query;
    for (const Slot column : subquery.columns) source->columns.push_back({.slot = column});
    AddSource(*semi.inner, *source, {}, false);
    SplitConjuncts(test->args[0], semi.inner->conditions);
  } else {
    return false;
  }
  block.relations.push_back(std::move(semi));
  return true;
}

void Chooser::PrepareRelation(const Block& whole, Relation& relation,
                              std::span<Expr* const> conditions, const std::vector<Expr*>& fixed) {
  const auto note_read = [&](Slot slot) { relation.reads.push_back(slot); };
  for (Block* side : {relation.outer, relation.inner}) {
    if (side == nullptr) continue;
    Prepare(whole, *side, relation.outer == nullptr ? fixed : std::vector<Expr*>());
    for (const Relation& part : side->relations) {
      relation.slots.insert(relation.slots.end(), part.slots.begin(), part.slots.end());
      std::ranges::for_each(part.reads, note_read);
      if (part.join == JoinKind::kInner) continue;
      for (Expr* condition : part.inner->conditions) work_.ForEachInput(condition, note_read);
    }
    if (relation.outer == nullptr) continue;
    for (Expr* condition : side->conditions) work_.ForEachInput(condition, note_read);
  }
  if (relation.outer != nullptr) {
    relation.on = SimplifyConditions(relation.on);
    for (Expr* condition : relation.on) work_.ForEachInput(condition, note_read);
    relation.plan = PlanFullJoin(work_, estimator_, relation);
  }
  if (relation.source == nullptr) return;

  Source& source = *relation.source;
  for (const SourceColumn& column : source.columns) relation.slots.push_back(column.slot);
  for (const Slot slot : {source.row.row_id, source.row.xmin, source.row.xmax, source.row.partition,
                          source.present}) {
    if (slot != kNoSlot) relation.slots.push_back(slot);
  }
  const bool marks =
      source.present != kNoSlot && work_.OriginOf(source.present).definition == nullptr;
  if (source.kind == SourceKind::kTable && !marks) {
    relation.access = NewAccess(source);
    return;
  }
  Visit(source, [&](Expr& part) {
    work_.ForEachInput(&part, note_read);
    return false;
  });
  if (work_.Allows(Rewrite::kPushDownConditions)) {
    for (Expr* condition : conditions) PushDown(work_, whole, source, condition);
  }
  relation.plan = PlanSource(source);
  if (marks) relation.plan = AddProjection(work_, relation.plan, {{source.present, work_.True()}});
}

// Runs once every merged subquery has its definitions.
void Chooser::Prepare(const Block& whole, Block& block, std::vector<Expr*> fixed) {
  CheckStack();
  block.conditions = SimplifyConditions(block.conditions);
  std::vector<Expr*> implied;
  if (work_.Allows(Rewrite::kImplyEqualities)) {
    implied = ImplyEqualities(work_, block.conditions, fixed);
  }
  std::vector<Expr*> known = block.conditions;
  known.insert(known.end(), implied.begin(), implied.end());
  for (Expr* equality : implied) {
    if (SparesRiskyTest(work_, block, *equality)) block.conditions.push_back(equality);
  }
  for (Relation& relation : block.relations) {
    PrepareRelation(whole, relation, known, fixed);
  }
}

}  // namespace throngdb::planner
