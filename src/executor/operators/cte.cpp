// WITH queries, each of which runs once, and only as far as it is read.

#include <string>

#include "executor/operators/builders.h"
#include "executor/spill/row_store.h"

namespace throngdb::inline executor_layer {

class CteRows {
 public:
  CteRows(PlanFrame& frame, const CtePlan& cte)
      : frame_(frame),
        cte_(cte),
        root_(BuildOperator(frame, *cte.plan)),
        rows_(frame.session.spill_space()) {}

  static CteRows& Of(PlanFrame& frame, const CtePlan& cte) {
    CteRows*& rows = frame.ctes[cte.id];
    if (rows == nullptr) rows = frame.arena.New<CteRows>(frame, cte);
    return *rows;
  }

  const RowStore& rows() const { return rows_; }

  // False if there are no more.
  bool AddRow() {
    if (!Advance()) return false;
    rows_.AppendPacked(frame_.Save(cte_.columns, packing_));
    return true;
  }

  bool Advance() {
    if (!std::exchange(started_, true)) root_.Start();
    return root_.Next();
  }

  void Forget() {
    started_ = false;
    rows_.Clear();
  }

 private:
  PlanFrame& frame_;
  const CtePlan& cte_;
  Operator& root_;
  RowStore rows_;
  std::string packing_;
  bool started_ = false;
};

namespace {

class With final : public Operator {
 public:
  With(PlanFrame& frame, const WithNode& node)
      : Operator(frame, node), ctes_(node.ctes), input_(BuildInput()) {}

 private:
  void Restart() override {
    for (const CtePlan* cte : ctes_) CteRows::Of(frame(), *cte).Forget();
    input_.Start();
  }

  bool Produce() override { return input_.Next(); }

  std::span<const CtePlan* const> ctes_;
  Operator& input_;
};

class CteScan final : public Operator {
 public:
  CteScan(PlanFrame& frame, const CteScanNode& node)
      : Operator(frame, node),
        columns_(node.columns),
        cte_(CteRows::Of(frame, *node.cte)),
        reader_(cte_.rows()) {}

 private:
  void Restart() override { next_ = 0; }

  bool Produce() override {
    if (next_ == cte_.rows().size() && !cte_.AddRow()) return false;
    YieldPoint();
    frame().Restore(columns_, reader_.ReadPacked(next_++));
    return true;
  }

  std::span<const Slot> columns_;
  CteRows& cte_;
  RowStore::Reader reader_;
  uint64_t next_ = 0;
};

}  // namespace

Operator* BuildWith(PlanFrame& frame, const WithNode& node) {
  return frame.arena.New<With>(frame, node);
}

Operator* BuildCteScan(PlanFrame& frame, const CteScanNode& node) {
  return frame.arena.New<CteScan>(frame, node);
}

void FinishCte(PlanFrame& frame, const CtePlan& cte) {
  CteRows& rows = CteRows::Of(frame, cte);
  while (rows.Advance()) {
  }
}

}  // namespace throngdb::inline executor_layer
