// ORDER BY and DISTINCT.

#include <memory>
#include <string>

#include "base/bytes.h"
#include "executor/expression/key_encoder.h"
#include "executor/operators/builders.h"
#include "executor/spill/key_table.h"
#include "executor/spill/sorter.h"

namespace throngdb::inline executor_layer {
namespace {

class Sort final : public Operator {
 public:
  Sort(PlanFrame& frame, const SortNode& node)
      : Operator(frame, node),
        input_(BuildInput()),
        key_(frame, node.keys),
        sorter_(frame.session.spill_space()) {}

  void WillRead(uint64_t rows) override {
    if (node().filter == nullptr) wanted_ = rows;
  }

 private:
  void Restart() override {
    const uint64_t wanted = std::exchange(wanted_, UINT64_MAX);
    if (wanted > kept_ || node().correlated) {
      sorter_.Clear();
      sorter_.KeepOnly(wanted);
      kept_ = wanted;
      for (input_.Start(); input_.Next();) {
        const std::string_view key = key_.Encode(FreshScratch());
        if (!sorter_.Rejects(key)) sorter_.Add(key, frame().Save(input_.node().outputs, packing_));
      }
    }
    sorter_.Finish();
  }

  bool Produce() override {
    if (!sorter_.Next()) return false;
    frame().Restore(input_.node().outputs, sorter_.payload().data());
    return true;
  }

  Operator& input_;
  KeyEncoder key_;
  Sorter sorter_;
  std::string packing_;
  uint64_t wanted_ = UINT64_MAX;
  uint64_t kept_ = 0;
};

class AdjacentDistinct final : public Operator {
 public:
  AdjacentDistinct(PlanFrame& frame, const DistinctNode& node)
      : Operator(frame, node), input_(BuildInput()), key_(frame, node.keys) {}

 private:
  void Restart() override {
    input_.Start();
    has_last_ = false;
  }

  bool Produce() override {
    while (input_.Next()) {
      const std::string_view key = key_.Encode(FreshScratch());
      if (std::exchange(has_last_, true) && key == last_key_) continue;
      last_key_ = key;
      return true;
    }
    return false;
  }

  Operator& input_;
  KeyEncoder key_;
  std::string last_key_;
  bool has_last_ = false;
};

// Streams rows while their keys fit in memory. Later rows with new keys are sorted by key, to drop
// the repeats, and then back into the order in which they came.
class HashedDistinct final : public Operator {
 public:
  HashedDistinct(PlanFrame& frame, const DistinctNode& node)
      : Operator(frame, node),
        input_(BuildInput()),
        key_(frame, node.keys),
        space_(frame.session.spill_space()),
        late_rows_(space_) {}

 private:
  void Restart() override {
    input_.Start();
    seen_.Clear();
    overflowed_ = false;
  }

  bool Produce() override {
    while (!overflowed_) {
      if (!input_.Next()) return false;
      if (seen_.memory_bytes() > space_.memory_bytes) {
        SortRemainingRows();
      } else if (seen_.Insert(key_.Encode(FreshScratch()))) {
        return true;
      }
    }
    if (!late_rows_.Next()) return false;
    frame().Restore(input_.node().outputs, late_rows_.payload().data());
    return true;
  }

  void SortRemainingRows() {
    overflowed_ = true;
    Sorter by_key(space_);
    std::string key_and_place;
    std::string packing;
    uint64_t place = 0;
    for (bool has_row = true; has_row; has_row = input_.Next()) {
      key_and_place = key_.Encode(FreshScratch());
      if (seen_.Find(key_and_place) != nullptr) continue;
      AppendBigEndian(key_and_place, place++);
      by_key.Add(key_and_place, frame().Save(input_.node().outputs, packing));
    }
    seen_.Clear();

    late_rows_.Clear();
    std::string last_key;
    for (by_key.Finish(); by_key.Next();) {
      const std::string_view key = by_key.key().substr(0, by_key.key().size() - sizeof place);
      if (key == last_key) continue;
      last_key = key;
      late_rows_.Add(by_key.key().substr(key.size()), by_key.payload());
    }
    late_rows_.Finish();
  }

  Operator& input_;
  KeyEncoder key_;
  SpillSpace space_;
  KeyTable seen_;
  Sorter late_rows_;
  bool overflowed_ = false;
};

}  // namespace

Operator* BuildSort(PlanFrame& frame, const SortNode& node) {
  return frame.arena.New<Sort>(frame, node);
}

Operator* BuildDistinct(PlanFrame& frame, const DistinctNode& node) {
  if (node.sorted) return frame.arena.New<AdjacentDistinct>(frame, node);
  return frame.arena.New<HashedDistinct>(frame, node);
}

}  // namespace throngdb::inline executor_layer
