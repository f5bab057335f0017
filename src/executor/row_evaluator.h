// Evaluates expressions and index keys over single rows, outside any query.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "base/function_ref.h"
#include "binder/definitions.h"
#include "compiler/expressions.h"
#include "table/table.h"

namespace throngdb::inline executor_layer {

class StatementContext;
struct PlanFrame;

// What the table layer needs to know of a stored table. It refers to `table` and `arena`.
TableRef TableRefOf(const Table& table, Arena& arena);

class RowEvaluator {
 public:
  RowEvaluator(StatementContext& session, ExpressionPlan expressions);
  RowEvaluator(const RowEvaluator&) = delete;
  RowEvaluator& operator=(const RowEvaluator&) = delete;

  // Takes the row that the expressions will read, and frees the results for the one before.
  void SetRow(std::span<const Value> row);

  // The value of expression number `index`. It may borrow from the row.
  Value Evaluate(size_t index = 0);

 private:
  ExpressionPlan expressions_;
  Arena arena_;
  Arena results_;
  Snapshot no_snapshot_;
  PlanFrame* frame_;
};

// Computes the keys that one index has for rows of its table.
class IndexKeyMaker {
 public:
  IndexKeyMaker(StatementContext& session, const Table& table, const Index& index);

  // For RowTarget::wanted: the columns that the keys and the predicate read.
  std::span<const uint8_t> wanted_columns() const { return wanted_columns_; }

  // False if the index, being partial, leaves the row out.
  bool Compute(std::span<const Value> row);

  // The rest are about the row last computed.
  std::string_view key() const { return key_; }
  // The one key, or all those of a `KeyScheme`, in order.
  void ForEachKey(FunctionRef<void(std::string_view)> visit) const;
  bool HasKey(std::string_view sought) const;
  // Whether another row with the same key would break a unique index.
  bool must_be_unique() const { return index_.unique && (index_.nulls_not_distinct || !has_null_); }
  // "(a, lower(b))=(1, x)", while the row's bytes are still valid.
  std::string Describe();

 private:
  IndexKeyMaker(StatementContext& session, const Table& table, const Index& index,
                ExpressionPlan expressions);

  StatementContext& session_;
  const Table& table_;
  const Index& index_;
  std::vector<uint8_t> wanted_columns_;
  RowEvaluator evaluator_;
  std::string key_;
  std::vector<Value> values_;
  std::vector<std::string> listed_keys_;
  bool has_null_ = false;
};

// Throws 23503 if an existing row breaks the foreign key, which must be in the session's catalog.
void ValidateForeignKey(StatementContext& session, const Constraint& foreign_key);

}  // namespace throngdb::inline executor_layer
