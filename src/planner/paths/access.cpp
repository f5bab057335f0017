#include "planner/paths/access.h"

#include <algorithm>

#include "base/downcast.h"
#include "catalog/computed_rows.h"
#include "catalog/partitions.h"
#include "planner/paths/nodes.h"
#include "planner/rewrite/folding.h"
#include "types/strings/like.h"

namespace throngdb::planner {
namespace {

bool Narrows(const IndexProbe& probe) {
  return !probe.prefix.empty() || probe.lower.value != nullptr || probe.upper.value != nullptr ||
         !probe.searches.empty() || probe.index.predicate != nullptr;
}

}  // namespace

TableAccess::TableAccess(Workspace& work, Estimator& estimator, const Source& source,
                         std::vector<IndexKeys> indexes, std::vector<IndexKeys> partition_keys)
    : work_(work),
      estimator_(estimator),
      source_(source),
      indexes_(std::move(indexes)),
      partition_keys_(std::move(partition_keys)),
      table_rows_(estimator.RowsOf(*source.row.table)) {}

bool TableAccess::ReadsTable(Expr* expr) const {
  bool reads = false;
  work_.ForEachInput(expr,
                     [&](Slot slot) { reads = reads || work_.OriginOf(slot).source == &source_; });
  return reads;
}

void TableAccess::AddTerm(Term term, Terms& terms) const {
  if (!ReadsTable(term.key) || ReadsTable(term.value) || IsVolatile(term.value)) return;
  term.key = StripRelabels(term.key);
  terms.push_back(term);
}

// `comparison` is the condition itself, or the comparison of the first fields of two rows.
void TableAccess::AddComparison(Expr* condition, Expr* comparison, Terms& terms) {
  const std::optional<Compared> written = AsComparison(work_, comparison);
  if (!written || written->op == Comparison::kNotEqual) return;
  const auto [key, op, value, order] = ReadsTable(written->left) ? *written : written->Flipped();
  Term term{Term::Kind::kEqual, condition, key, order.ordering(), value};
  term.order = order;
  if (op != Comparison::kEqual) {
    const bool is_upper = op == Comparison::kLess || op == Comparison::kLessOrEqual;
    term.kind = is_upper ? Term::Kind::kUpper : Term::Kind::kLower;
  }
  term.exact = comparison == condition;
  term.inclusive =
      !term.exact || op == Comparison::kLessOrEqual || op == Comparison::kGreaterOrEqual;
  AddTerm(term, terms);
}

void TableAccess::AddLike(Expr* condition, Terms& terms) {
  Expr* pattern = condition->args[1];
  if (IsConstant(pattern) && LikePrefix(pattern->value.AsBytes()).empty()) {
    return;
  }
  for (const bool is_lower : {true, false}) {
    const Function& bound = is_lower ? Builtins().like_lower_bound : Builtins().like_upper_bound;
    AddTerm({is_lower ? Term::Kind::kLower : Term::Kind::kUpper, condition, condition->args[0],
             work_.OrderingOf(oid::kText), work_.Call(bound, oid::kText, {pattern}), is_lower,
             false, ValueOrder(*work_.OrderingOf(oid::kText))},
            terms);
  }
}

TableAccess::Terms TableAccess::TermsOf(std::span<Expr* const> conditions) {
  Terms terms;
  for (Expr* condition : conditions) {
    const std::vector<Expr*>& args = condition->args;
    if (condition->kind == ExprKind::kIsNull && !condition->by_field) {
      AddTerm({Term::Kind::kIsNull, condition, args[0], work_.OrderingOf(args[0]->type)}, terms);
    } else if (condition->kind == ExprKind::kAny &&
               condition->function->comparison == Comparison::kEqual) {
      AddTerm({Term::Kind::kAnyOf, condition, args[0], work_.OrderingOf(args[0]->type), args[1]},
              terms);
    } else if (condition->kind == ExprKind::kCall &&
               condition->function->index_test == IndexTest::kLike) {
      AddLike(condition, terms);
    } else if (condition->kind == ExprKind::kOr && !condition->name.empty()) {
      AddComparison(condition, args[0], terms);
    } else {
      AddComparison(condition, condition, terms);
    }
  }
  return terms;
}

const TableAccess::Term* TableAccess::FindTerm(const Terms& terms, Term::Kind kind,
                                               const IndexKeys& index, size_t column) {
  const ValueOrder& order = index.index->keys[column].order;
  const bool is_bound = kind == Term::Kind::kLower || kind == Term::Kind::kUpper;
  for (const Term& term : terms) {
    if (term.kind == kind && (is_bound ? term.order == order : term.ordering == order.ordering()) &&
        work_.Equal(term.key, StripRelabels(index.keys[column]))) {
      return &term;
    }
  }
  return nullptr;
}

// Nothing if the index may lack some of the rows.
std::optional<TableAccess::Path> TableAccess::Probe(const IndexKeys& index,
                                                    std::span<Expr* const> conditions,
                                                    const Terms& terms) {
  if (index.predicate != nullptr && !Implies(work_, conditions, index.predicate)) return {};
  if (!index.index->method->has_one_key()) return Search(index, conditions);
  Path path;
  IndexProbe& probe = path.probes.emplace_back(IndexProbe{.index = index});
  std::vector<Expr*> used;
  const auto take = [&](Term::Kind kind) {
    const Term* term = FindTerm(terms, kind, index, probe.prefix.size());
    if (term == nullptr) return term;
    if (std::ranges::count(used, term->condition) == 0) used.push_back(term->condition);
    if (term->exact) path.settled.push_back(term->condition);
    return term;
  };
  double seeks = 1;
  bool is_unique = index.index->unique;
  while (probe.prefix.size() < index.keys.size()) {
    if (const Term* equal = take(Term::Kind::kEqual)) {
      probe.prefix.push_back({KeyMatch::Kind::kEqual, equal->value});
    } else if (take(Term::Kind::kIsNull) != nullptr) {
      probe.prefix.push_back({KeyMatch::Kind::kIsNull});
      is_unique = false;
    } else if (const Term* any = take(Term::Kind::kAnyOf)) {
      probe.prefix.push_back({KeyMatch::Kind::kAnyOf, any->value});
      seeks *= ElementsOf(*any->value);
    } else {
      if (const Term* low = take(Term::Kind::kLower)) probe.lower = {low->value, low->inclusive};
      if (const Term* high = take(Term::Kind::kUpper)) probe.upper = {high->value, high->inclusive};
      is_unique = false;
      break;
    }
  }
  if (is_unique) {
    path.rows = seeks;
  } else {
    path.rows = table_rows_ * estimator_.Selectivity(used);
    if (index.predicate != nullptr) path.rows *= estimator_.Selectivity(index.predicate);
    // Among equals, prefer what is certain.
    path.rows = std::max(path.rows, 1.0) + 0.1 / static_cast<double>(used.size() + 1);
  }
  path.cost = seeks * cost::kIndexSeek + path.rows * cost::kIndexRow;
  return path;
}

std::optional<TableAccess::Path> TableAccess::Search(const IndexKeys& index,
                                                     std::span<Expr* const> conditions) {
  constexpr double kShareFound = 0.01;
  IndexProbe probe{.index = index};
  for (Expr* condition : conditions) {
    if (condition->kind != ExprKind::kCall || condition->args.size() != 2) continue;
    const bool on_left = ReadsTable(condition->args[0]);
    const IndexTest test = IndexTestOf(*condition->function, on_left);
    Expr* indexed = StripRelabels(condition->args[on_left ? 0 : 1]);
    Expr* operand = condition->args[on_left ? 1 : 0];
    if (test == IndexTest::kNone || ReadsTable(operand) || IsVolatile(operand)) continue;
    for (size_t key = 0; key < index.keys.size(); ++key) {
      if (index.index->keys[key].key_class->Find(test) == nullptr ||
          !work_.Equal(StripRelabels(index.keys[key]), indexed))
        continue;
      probe.searches.push_back({key, test, operand, condition->function->name, on_left});
      break;
    }
  }
  if (probe.searches.empty()) return {};
  // Among equals, prefer the index that has more terms to choose from.
  const double rows =
      std::max(table_rows_ * kShareFound, 2.0) + 0.1 / static_cast<double>(probe.searches.size());
  return Path{.probes = {std::move(probe)},
              .rows = rows,
              .cost = cost::kIndexSeek + rows * cost::kIndexRow};
}

std::optional<TableAccess::Path> TableAccess::BestProbe(std::span<const IndexKeys> indexes,
                                                        std::span<Expr* const> conditions) {
  const Terms terms = TermsOf(conditions);
  std::optional<Path> best;
  for (const IndexKeys& index : indexes) {
    std::optional<Path> path = Probe(index, conditions, terms);
    if (path && Narrows(path->probes[0]) && (!best || path->cost < best->cost)) {
      best = std::move(path);
    }
  }
  return best;
}

std::optional<TableAccess::Path> TableAccess::UnionOfProbes(std::span<const IndexKeys> indexes,
                                                            Expr* alternatives,
                                                            std::span<Expr* const> conditions) {
  Path all;
  for (Expr* alternative : alternatives->args) {
    std::vector<Expr*> known;
    SplitConjuncts(alternative, known);
    std::ranges::remove_copy(conditions, std::back_inserter(known), alternatives);
    std::optional<Path> path = BestProbe(indexes, known);
    if (!path) return {};
    all.probes.push_back(std::move(path->probes[0]));
    all.rows += path->rows;
    all.cost += path->cost + path->rows * cost::kHashLookUp;
  }
  return all;
}

PlanNode* TableAccess::MakeScan(Path path, std::span<Expr* const> conditions) {
  auto* scan = NewNode<ScanNode>(work_, NodeKind::kScan);
  scan->row = source_.row;
  scan->alias = source_.name;
  scan->probes = std::move(path.probes);
  scan->row_id = path.row_id;
  std::vector<Expr*> tests;
  for (Expr* condition : conditions) {
    if (std::ranges::count(path.settled, condition) == 0) tests.push_back(condition);
  }
  scan->rows = ClampRows(
      path.rows <= 1 ? 1 : std::min(path.rows, table_rows_ * estimator_.Selectivity(conditions)));
  scan->cost = path.cost + (tests.empty() ? 0 : path.rows * cost::kTest);
  scan->filter = Conjunction(work_, std::move(tests));
  return scan;
}

PlanNode* TableAccess::MakeComputedScan(std::span<Expr* const> conditions) {
  constexpr double kRowCost = 10;
  constexpr double kRowsOfLookUp = 2;
  auto* scan = NewNode<ComputedScanNode>(work_, NodeKind::kComputedScan);
  scan->row = source_.row;
  scan->alias = source_.name;
  const ComputedRows* computed = source_.row.table->computed.get();
  for (const Term& term : TermsOf(conditions)) {
    if (computed == nullptr || term.kind != Term::Kind::kEqual ||
        term.key->kind != ExprKind::kSlot || term.ordering != work_.OrderingOf(term.key->type)) {
      continue;
    }
    const int column = work_.OriginOf(term.key->slot).column;
    if (computed->LooksUpBy(column)) scan->equalities.push_back({column, term.value});
  }
  const double made = scan->equalities.empty() ? table_rows_ : kRowsOfLookUp;
  scan->rows = ClampRows(std::min(made, table_rows_ * estimator_.Selectivity(conditions)));
  scan->cost = made * kRowCost;
  scan->filter = Conjunction(work_, {conditions.begin(), conditions.end()});
  return scan;
}

// It will read this `share` of the rows, which lie in so many `tables`.
void TableAccess::ConsiderIndexes(Path& best, std::span<Expr* const> conditions, double share,
                                  double tables) {
  if (indexes_.empty() || conditions.empty()) return;
  const auto consider = [&](std::optional<Path> path) {
    if (!path) return;
    path->cost = path->cost * share + (tables - share) * cost::kIndexSeek;
    if (path->cost < best.cost) best = std::move(*path);
  };
  consider(BestProbe(indexes_, conditions));
  for (Expr* condition : conditions) {
    if (condition->kind == ExprKind::kOr) consider(UnionOfProbes(indexes_, condition, conditions));
  }
}

std::vector<Pruning> TableAccess::Prune(std::span<Expr* const> conditions) {
  std::vector<Pruning> all;
  for (const IndexKeys& key : partition_keys_) {
    std::optional<Path> path = BestProbe({&key, 1}, conditions);
    for (Expr* condition : conditions) {
      if (!path && condition->kind == ExprKind::kOr)
        path = UnionOfProbes({&key, 1}, condition, conditions);
    }
    if (path) all.push_back({std::move(path->probes)});
  }
  return all;
}

PlanNode* TableAccess::MakePartitionScan(std::span<Expr* const> conditions) {
  std::vector<Pruning> pruning = Prune(conditions);
  const double count =
      std::max<double>(1, PartitionsOf(work_.catalog(), *source_.row.table).all().size());
  const double share = pruning.empty() ? 1 : 1 / count;
  // As in any table, a few rows may be about to become many.
  constexpr double kFewestRows = 100;
  Path best{.rows = table_rows_, .cost = std::max(table_rows_, kFewestRows * count) * share};
  ConsiderIndexes(best, conditions, share, count * share);
  best.settled.clear();
  best.cost = std::max(best.cost, 1.0);
  const double cost = best.cost;
  auto* scan = &Downcast<ScanNode>(*MakeScan(std::move(best), conditions));
  scan->cost = cost;
  scan->pruning = std::move(pruning);
  scan->only = source_.only;
  return scan;
}

PlanNode* TableAccess::Cheapest(std::span<Expr* const> conditions) {
  if (source_.row.table->is_partitioned()) return MakePartitionScan(conditions);
  if (!source_.row.table->is_stored()) return MakeComputedScan(conditions);
  for (const Term& term : source_.row.row_id != kNoSlot ? TermsOf(conditions) : Terms()) {
    if (term.kind != Term::Kind::kEqual || term.key->kind != ExprKind::kSlot ||
        term.key->slot != source_.row.row_id)
      continue;
    return MakeScan(
        {.row_id = term.value, .settled = {term.condition}, .rows = 1, .cost = cost::kIndexRow},
        conditions);
  }
  Path best{.rows = table_rows_, .cost = table_rows_};
  ConsiderIndexes(best, conditions, 1, 1);
  return MakeScan(std::move(best), conditions);
}

bool TableAccess::GivesOrder(const IndexProbe& probe, const Terms& terms,
                             std::span<const SortKey> order, std::span<Expr* const> conditions) {
  const IndexKeys& index = probe.index;
  const auto is_fixed = [&](size_t column) {
    return column < probe.prefix.size() && probe.prefix[column].kind != KeyMatch::Kind::kAnyOf;
  };
  size_t column = 0;
  for (const SortKey& key : order) {
    Expr* value = StripRelabels(key.value);
    const Ordering* ordering = work_.OrderingOf(key.value->type);
    if (std::ranges::any_of(terms, [&](const Term& term) {
          return term.kind <= Term::Kind::kIsNull && term.ordering == ordering &&
                 work_.Equal(term.key, value);
        })) {
      continue;
    }
    while (is_fixed(column)) ++column;
    if (column == index.keys.size()) return false;
    const KeyColumn& part = index.index->keys[column];
    if (part.order != ValueOrder(work_.catalog(), key.value->type, key.value->collation) ||
        !work_.Equal(StripRelabels(index.keys[column]), value) ||
        (part.descending != probe.backward) != key.descending) {
      return false;
    }
    const auto rejects_null = [&](Expr* condition) {
      return RejectsNulls(condition, [&](Slot slot) { return slot == value->slot; });
    };
    const bool has_no_nulls =
        part.column >= 0 && (source_.row.table->columns[part.column].not_null ||
                             std::ranges::any_of(conditions, rejects_null));
    if (!has_no_nulls && (part.nulls_first != probe.backward) != key.nulls_first) return false;
    ++column;
  }
  return true;
}

PlanNode* TableAccess::Ordered(std::span<Expr* const> conditions, std::span<const SortKey> order) {
  if (source_.row.table->is_partitioned()) return nullptr;
  const Terms terms = TermsOf(conditions);
  std::optional<Path> best;
  for (const IndexKeys& index : indexes_) {
    if (!index.index->method->has_one_key()) continue;
    std::optional<Path> path = Probe(index, conditions, terms);
    if (!path || (best && best->cost <= path->cost)) continue;
    for (const bool backward : {false, true}) {
      path->probes[0].backward = backward;
      if (!GivesOrder(path->probes[0], terms, order, conditions)) continue;
      best = path;
      break;
    }
  }
  return best ? MakeScan(std::move(*best), conditions) : nullptr;
}

}  // namespace throngdb::planner
