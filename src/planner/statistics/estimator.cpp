#include "planner/statistics/estimator.h"

#include <algorithm>

#include "catalog/computed_rows.h"
#include "catalog/partitions.h"
#include "planner/paths/nodes.h"
#include "planner/statistics/distribution.h"
#include "runtime/fibers/fiber.h"
#include "types/arrays/array.h"

namespace throngdb::planner {
namespace {

// Smaller tables are planned as if they had this many rows, since they may be about to grow.
constexpr double kMinAssumedRows = 100;
constexpr double kRowsOfSystemRelation = 1000;

// For when nothing better is known.
constexpr double kDefaultDistinctValues = 200;
constexpr double kDefaultShare = 0.3;
constexpr double kDefaultNarrowShare = 0.01;

// However few values a column has, one that is not known may be rare, and worth an index.
constexpr double kMaxShareOfUnknownValue = 0.25;

bool IsUniqueColumn(const Table& table, int column) {
  return std::ranges::any_of(table.indexes, [&](const auto& index) {
    return index->unique && index->predicate.empty() && index->keys.size() == 1 &&
           index->keys[0].column == column;
  });
}

bool IsIndexedColumn(const Table& table, int column) {
  return std::ranges::any_of(table.indexes, [&](const auto& index) {
    return std::ranges::count(index->keys, column, &KeyColumn::column) > 0;
  });
}

bool IsLowerBound(Comparison op) {
  return op == Comparison::kGreater || op == Comparison::kGreaterOrEqual;
}

bool IsUpperBound(Comparison op) {
  return op == Comparison::kLess || op == Comparison::kLessOrEqual;
}

// Counting rows reads pages, and a plan checks its observations as it runs. So only the largest
// partitions are counted, and only the last are watched.
double RowsOfPartitions(const Statistics& statistics, std::span<const Table* const> family,
                        std::vector<Observation>& watched) {
  constexpr size_t kFew = 4;
  std::vector<Observation> sizes;
  for (const Table* member : family) {
    if (member->is_stored()) sizes.push_back(statistics.Observe(member->file, /*is_locked=*/false));
  }
  const auto few = static_cast<ptrdiff_t>(std::min(kFew, sizes.size()));
  watched.insert(watched.end(), sizes.end() - few, sizes.end());
  std::ranges::partial_sort(sizes, sizes.begin() + few, std::greater(), &Observation::pages);
  double rows = 0;
  double counted_pages = 0;
  double pages = 0;
  for (ptrdiff_t i = 0; i < std::ssize(sizes); ++i) {
    pages += sizes[i].pages;
    if (i >= few) continue;
    rows += static_cast<double>(statistics.EstimatedRows(sizes[i].heap));
    counted_pages += sizes[i].pages;
  }
  return counted_pages > 0 ? rows * pages / counted_pages : 0;
}

}  // namespace

double ElementsOf(const Expr& array) {
  constexpr double kDefaultElements = 5;
  if (array.kind == ExprKind::kArray) return ClampRows(static_cast<double>(array.args.size()));
  if (array.kind != ExprKind::kConst || array.value.is_null()) return kDefaultElements;
  return ClampRows(static_cast<double>(ArrayView(array.value).size()));
}

double Estimator::RowsOf(const Table& table) {
  if (!table.holds_rows()) return table.computed != nullptr ? kRowsOfSystemRelation : 1;
  double& rows = rows_[&table];
  if (rows > 0) return rows;
  const Statistics& statistics = work_.statistics();
  if (table.is_partitioned()) {
    rows =
        RowsOfPartitions(statistics, FamilyOf(work_.catalog(), table), work_.plan().observations);
  } else {
    work_.plan().observations.push_back(statistics.Observe(table.file, /*is_locked=*/true));
    rows = static_cast<double>(statistics.EstimatedRows(table.file));
  }
  rows = std::max(rows, kMinAssumedRows);
  return rows;
}

Estimator::TableColumn Estimator::ColumnOf(Expr* expr) const {
  expr = StripRelabels(expr);
  if (expr->kind != ExprKind::kSlot) return {};
  const SlotOrigin& origin = work_.OriginOf(expr->slot);
  if (origin.source == nullptr || origin.source->kind != SourceKind::kTable || origin.column < 0) {
    return {};
  }
  return {origin.source->row.table, origin.column};
}

// Null if there is none, or the table is too small for it to matter.
std::shared_ptr<const Distribution> Estimator::DistributionOf(TableColumn column) {
  if (column.table == nullptr || !column.table->is_stored()) return nullptr;
  const Type& type = work_.BaseTypeOf(column.table->columns[column.position].type);
  // Comparing two containers may fail on their contents.
  if (type.ordering == nullptr || type.is_array() || type.is_row() ||
      RowsOf(*column.table) <= kMinAssumedRows) {
    return nullptr;
  }
  return work_.statistics().DistributionOf(*column.table, column.position, type);
}

double Estimator::DistinctValues(Expr* expr) {
  if (FindPart(expr, [](const Expr& part) { return part.kind == ExprKind::kSlot; }) == nullptr) {
    return 1;
  }
  if (expr->type == oid::kBool) return 2;
  const TableColumn column = ColumnOf(expr);
  if (column.table == nullptr) return kDefaultDistinctValues;
  const Table& table = *column.table;
  if (table.computed != nullptr) {
    if (table.computed->LooksUpBy(column.position)) return kRowsOfSystemRelation;
    return expr->type == oid::kChar ? 3 : kDefaultDistinctValues;
  }
  if (IsUniqueColumn(table, column.position)) return RowsOf(table);
  const auto distribution = DistributionOf(column);
  return distribution != nullptr ? distribution->distinct_values() : RowsOf(table) / 2;
}

double Estimator::NullShare(Expr* expr) {
  const TableColumn column = ColumnOf(expr);
  if (column.table == nullptr) return kDefaultNarrowShare;
  if (work_.OriginOf(StripRelabels(expr)->slot).source->nullable) return kDefaultShare;
  if (column.table->columns[column.position].not_null) return 0;
  const auto distribution = DistributionOf(column);
  return distribution != nullptr ? distribution->null_share() : kDefaultNarrowShare;
}

double Estimator::Groups(std::span<Expr* const> keys, double rows) {
  double groups = 1;
  for (Expr* key : keys) groups = std::min(rows, groups * DistinctValues(key));
  return ClampRows(groups);
}

double Estimator::Count(Expr* count) {
  constexpr double kDefaultCount = 20;
  // A literal is at most cast, so its own value will do.
  while (count->args.size() == 1 &&
         (count->kind == ExprKind::kConst || count->syntax == Syntax::kImplicitCast) &&
         work_.OrderingOf(count->args[0]->type) == work_.OrderingOf(oid::kInt8)) {
    count = count->args[0];
  }
  Guess guess{.kind = Guess::Kind::kCount, .first = count};
  guess.rows = guess.RowsFor(parameters_).value_or(kDefaultCount);
  work_.plan().guesses.push_back(guess);
  return guess.rows;
}

std::optional<bool> Estimator::IsNull(const Expr& parameter) {
  Guess guess{.kind = Guess::Kind::kIsNull, .first = &parameter};
  const std::optional<double> nulls = guess.RowsFor(parameters_);
  guess.rows = nulls.value_or(-1);
  work_.plan().guesses.push_back(guess);
  return nulls ? std::optional(*nulls > 0) : std::nullopt;
}

// The share of rows whose `key` is as the guess says.
double Estimator::Share(Expr* key, const Ordering* ordering, Guess guess, double otherwise) {
  for (const Expr* operand : {guess.first, guess.second}) {
    if (operand != nullptr && operand->kind != ExprKind::kConst &&
        operand->kind != ExprKind::kParameter) {
      return otherwise;
    }
  }
  const TableColumn column = ColumnOf(key);
  if (work_.OrderingOf(StripRelabels(key)->type) == ordering) {
    guess.distribution = DistributionOf(column);
  }
  if (guess.distribution == nullptr) return otherwise;
  guess.table_rows = RowsOf(*column.table);
  guess.rows = guess.RowsFor(parameters_).value_or(otherwise * guess.table_rows);
  std::vector<Guess>& guesses = work_.plan().guesses;
  const auto is_same = [&](const Guess& other) {
    return other.first == guess.first && other.second == guess.second;
  };
  if (IsIndexedColumn(*column.table, column.position) &&
      (guess.kind != Guess::Kind::kEqual || guess.distribution->has_common_values()) &&
      std::ranges::none_of(guesses, is_same)) {
    guesses.push_back(guess);
  }
  return std::max(guess.rows, 1.0) / guess.table_rows;
}

double Estimator::EqualShare(const Compared& compared) {
  const double distinct = std::max(DistinctValues(compared.left), DistinctValues(compared.right));
  const double average = std::min(1 / distinct, kMaxShareOfUnknownValue);
  const TableColumn column = ColumnOf(compared.left);
  if (ColumnOf(compared.right).table != nullptr) return 1 / distinct;
  if (column.table == nullptr || IsUniqueColumn(*column.table, column.position)) return average;
  return Share(compared.left, compared.order.ordering(), {Guess::Kind::kEqual, compared.right},
               average);
}

// `other`, if there is one, bounds the same column from the other side.
double Estimator::RangeShare(const Compared& one, const Compared* other) {
  Guess guess{Guess::Kind::kRange, one.right, other != nullptr ? other->right : nullptr};
  if (IsUpperBound(one.op)) std::swap(guess.first, guess.second);
  return Share(one.left, one.order.ordering(), guess,
               other != nullptr ? kDefaultNarrowShare : kDefaultShare);
}

// With a table's column on the left, if it has one.
std::optional<Compared> Estimator::AgainstColumn(Expr* condition) {
  const std::optional<Compared> compared = AsComparison(work_, condition);
  return compared && ColumnOf(compared->left).table == nullptr ? compared->Flipped() : compared;
}

double Estimator::Estimate(Expr* condition) {
  if (const std::optional<Compared> compared = AgainstColumn(condition)) {
    if (compared->op == Comparison::kEqual) return EqualShare(*compared);
    if (compared->op == Comparison::kNotEqual) return 1 - EqualShare(*compared);
    return RangeShare(*compared, nullptr);
  }
  const std::vector<Expr*>& args = condition->args;
  switch (condition->kind) {
    case ExprKind::kAnd:
      return Selectivity(args);
    case ExprKind::kOr: {
      double none = 1;
      for (Expr* alternative : args) none *= 1 - Selectivity(alternative);
      return 1 - none;
    }
    case ExprKind::kNot:
      return 1 - Selectivity(args[0]);
    case ExprKind::kIsNull:
      return NullShare(args[0]);
    case ExprKind::kIsNotNull:
      return 1 - NullShare(args[0]);
    case ExprKind::kAll:
      return 1 - kDefaultNarrowShare;
    case ExprKind::kAny:
      if (condition->function->comparison != Comparison::kEqual) break;
      return Share(args[0], work_.OrderingOf(args[0]->type), {Guess::Kind::kAnyOf, args[1]},
                   std::min(ElementsOf(*args[1]) / DistinctValues(args[0]), 1.0));
    case ExprKind::kCall:
      if (condition->function->index_test == IndexTest::kNone) break;
      if (condition->function->index_test != IndexTest::kLike) return kDefaultNarrowShare;
      return std::min(kDefaultShare, Share(args[0], work_.OrderingOf(oid::kText),
                                           {Guess::Kind::kLike, args[1]}, kDefaultNarrowShare));
    default:
      break;
  }
  return kDefaultShare;
}

double Estimator::Selectivity(Expr* condition) {
  CheckStack();
  if (const auto known = selectivities_.find(condition); known != selectivities_.end()) {
    return known->second;
  }
  const double selectivity = Estimate(condition);
  selectivities_[condition] = selectivity;
  return selectivity;
}

// Conditions are taken to be independent, except for the two ends of a range.
double Estimator::Selectivity(std::span<Expr* const> conditions) {
  double product = 1;
  std::vector<Compared> bounds;
  for (Expr* condition : conditions) {
    const std::optional<Compared> bound = AgainstColumn(condition);
    if (!bound || bound->left->kind != ExprKind::kSlot ||
        !(IsLowerBound(bound->op) || IsUpperBound(bound->op))) {
      product *= Selectivity(condition);
      continue;
    }
    const auto other = std::ranges::find_if(bounds, [&](const Compared& earlier) {
      return earlier.left->slot == bound->left->slot && earlier.order == bound->order &&
             IsLowerBound(earlier.op) != IsLowerBound(bound->op);
    });
    if (other == bounds.end()) {
      bounds.push_back(*bound);
    } else {
      product *= RangeShare(*bound, &*other);
      bounds.erase(other);
    }
  }
  for (const Compared& bound : bounds) product *= RangeShare(bound, nullptr);
  return product;
}

}  // namespace throngdb::planner
