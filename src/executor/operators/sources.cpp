// Operators whose rows come from neither a stored table nor a function.

#include <string>
#include <vector>

#include "catalog/computed_rows.h"
#include "catalog/sequences.h"
#include "executor/operators/builders.h"
#include "executor/spill/row_store.h"

namespace throngdb::inline executor_layer {
namespace {

class OneRow : public Operator {
 public:
  using Operator::Operator;

 protected:
  void Restart() override { given_ = false; }
  bool Produce() override { return !std::exchange(given_, true); }

 private:
  bool given_ = false;
};

class SequenceScan final : public OneRow {
 public:
  SequenceScan(PlanFrame& frame, const PlanNode& node, const TableRow& row)
      : OneRow(frame, node), row_(row) {}

 private:
  bool Produce() override {
    if (!OneRow::Produce()) return false;
    const SequencePosition position = GetSequencePosition(frame().transaction, *row_.table);
    const std::span<Value> columns = frame().ColumnsOf(row_);
    columns[0] = Value::Int(position.last_value);
    columns[1] = Value::Int(0);
    columns[2] = Value::Bool(position.is_called);
    return true;
  }

  const TableRow& row_;
};

class Values final : public Operator {
 public:
  Values(PlanFrame& frame, const ValuesNode& node) : Operator(frame, node), values_(node) {}

 private:
  void Restart() override { next_ = 0; }

  bool Produce() override {
    if (next_ == values_.values.size()) return false;
    YieldPoint();
    const std::vector<Expr*>& row = values_.values[next_++];
    for (size_t i = 0; i < row.size(); ++i) {
      frame().slots[values_.columns[i]] = Evaluate(frame(), *row[i], scratch());
    }
    return true;
  }

  const ValuesNode& values_;
  size_t next_ = 0;
};

// A system relation pushes its rows, so they are kept until they are pulled.
class ComputedScan final : public Operator {
 public:
  ComputedScan(PlanFrame& frame, const ComputedScanNode& node)
      : Operator(frame, node), scan_(node), rows_(frame.session.spill_space()), reader_(rows_) {
    for (const int column : node.columns) slots_.push_back(node.row.first + column);
  }

 private:
  void Restart() override {
    next_ = 0;
    const bool varies = scan_.correlated && !scan_.equalities.empty();
    if (std::exchange(computed_, true) && !varies) return;
    rows_.Clear();
    hints_.clear();
    for (const ComputedScanNode::Equality& equality : scan_.equalities) {
      const Value value = Evaluate(frame(), *equality.value, scratch());
      if (value.is_null()) return;
      hints_.push_back({equality.column, value});
    }
    frame().context.arena = &scratch();
    scan_.row.table->computed->Scan(frame().session.catalog(), frame().context, hints_,
                                    scan_.columns,
                                    [this](std::span<const Value> row) { Keep(row); });
  }

  void Keep(std::span<const Value> row) {
    const std::span<Value> columns = frame().ColumnsOf(scan_.row);
    for (const int column : scan_.columns) columns[column] = row[column];
    rows_.AppendPacked(frame().Save(slots_, packing_));
  }

  bool Produce() override {
    if (next_ == rows_.size()) return false;
    YieldPoint();
    frame().Restore(slots_, reader_.ReadPacked(next_++));
    frame().SetId(scan_.row, RowId{next_});
    return true;
  }

  const ComputedScanNode& scan_;
  std::vector<Slot> slots_;
  std::vector<EqualityHint> hints_;
  RowStore rows_;
  RowStore::Reader reader_;
  std::string packing_;
  uint64_t next_ = 0;
  bool computed_ = false;
};

}  // namespace

Operator* BuildOneRow(PlanFrame& frame, const PlanNode& node) {
  return frame.arena.New<OneRow>(frame, node);
}

Operator* BuildSequenceScan(PlanFrame& frame, const PlanNode& node, const TableRow& row) {
  return frame.arena.New<SequenceScan>(frame, node, row);
}

Operator* BuildValues(PlanFrame& frame, const ValuesNode& node) {
  return frame.arena.New<Values>(frame, node);
}

Operator* BuildComputedScan(PlanFrame& frame, const ComputedScanNode& node) {
  return frame.arena.New<ComputedScan>(frame, node);
}

}  // namespace throngdb::inline executor_layer
