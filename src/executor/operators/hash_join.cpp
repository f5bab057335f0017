// Joins on equal keys: through a hash table of the inner rows while memory holds them, and else by
// sorting both sides, which no skew can defeat.

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "executor/expression/key_encoder.h"
#include "executor/operators/builders.h"
#include "executor/operators/join.h"
#include "executor/spill/key_table.h"
#include "executor/spill/row_store.h"
#include "executor/spill/sorter.h"

namespace throngdb::inline executor_layer {
namespace {

// One input, as keys and packed rows.
class Side {
 public:
  // Rows with a null in their key get `null_key`, which the other side never has.
  Side(PlanFrame& frame, Operator& input, std::span<Expr* const> keys, char null_key)
      : frame_(frame),
        input_(input),
        encoder_(frame, keys),
        scratch_(frame.arena),
        null_key_(null_key) {}

  void Start() {
    input_.Start();
    peeked_ = false;
  }

  // Whether there is a row, which the next call of Next then gives.
  bool Peek() { return peeked_ = input_.Next(); }

  bool Next() {
    if (!std::exchange(peeked_, false) && !input_.Next()) return false;
    scratch_.Reset();
    key_ = encoder_.Encode(scratch_);
    if (encoder_.has_null()) key_ = {&null_key_, 1};
    return true;
  }

  std::string_view key() const { return key_; }
  bool can_match() const { return !encoder_.has_null(); }
  std::string_view Save() { return frame_.Save(input_.node().outputs, packing_); }
  void Restore(const char* row) const { frame_.Restore(input_.node().outputs, row); }

 private:
  PlanFrame& frame_;
  Operator& input_;
  KeyEncoder encoder_;
  RowArena scratch_;
  std::string packing_;
  std::string_view key_;
  char null_key_;
  bool peeked_ = false;
};

class HashedRows final : public JoinMethod {
 public:
  HashedRows(Side& outer, Side& inner) : outer_(outer), inner_(inner), table_(sizeof(Chain)) {}

  void Add(std::string_view key, std::string_view packed_row) {
    bool inserted = false;
    Chain& chain = ChainOf(table_.FindOrInsert(key, inserted));
    auto* row = new (table_.arena().Allocate(sizeof(Row) + packed_row.size()))
        Row{.size = static_cast<uint32_t>(packed_row.size())};
    std::ranges::copy(packed_row, row->bytes());
    (inserted ? chain.first : chain.last->next) = row;
    chain.last = row;
  }

  void MoveTo(Sorter& sorter) {
    for (KeyTable::Entry* entry = table_.first(); entry != nullptr; entry = entry->next()) {
      for (Row* row = ChainOf(entry).first; row != nullptr; row = row->next) {
        sorter.Add(table_.KeyOf(entry), {row->bytes(), row->size});
      }
    }
    table_.Clear();
  }

  void Clear() { table_.Clear(); }
  bool empty() const { return table_.size() == 0; }
  size_t memory_bytes() const { return table_.memory_bytes(); }

  void Start() {
    ++pass_;
    unvisited_ = table_.first();
  }

  bool NextOuter() override {
    next_ = nullptr;
    if (!outer_.Next()) return false;
    if (KeyTable::Entry* entry = table_.Find(outer_.key())) next_ = ChainOf(entry).first;
    return true;
  }

  bool NextCandidate() override {
    if (next_ == nullptr) return false;
    YieldPoint();
    current_ = std::exchange(next_, next_->next);
    inner_.Restore(current_->bytes());
    return true;
  }

  void MarkMatched() override { current_->matched_in_pass = pass_; }

  bool NextUnmatched() override {
    while (true) {
      while (NextCandidate()) {
        if (current_->matched_in_pass != pass_) return true;
      }
      if (unvisited_ == nullptr) return false;
      next_ = ChainOf(std::exchange(unvisited_, unvisited_->next())).first;
    }
  }

 private:
  struct Row {
    char* bytes() { return reinterpret_cast<char*>(this + 1); }

    Row* next = nullptr;
    uint32_t size = 0;
    uint32_t matched_in_pass = 0;
  };
  struct Chain {
    Row* first;
    Row* last;
  };

  static Chain& ChainOf(KeyTable::Entry* entry) {
    return *reinterpret_cast<Chain*>(entry->payload());
  }

  Side& outer_;
  Side& inner_;
  KeyTable table_;
  uint32_t pass_ = 0;
  Row* current_ = nullptr;
  Row* next_ = nullptr;
  KeyTable::Entry* unvisited_ = nullptr;
};

class SortedRows final : public JoinMethod {
 public:
  SortedRows(Side& outer, Side& inner, const SpillSpace& space)
      : outer_(outer), inner_(inner), outer_rows_(space), inner_rows_(space), group_(space) {}

  Sorter& inner_rows() { return inner_rows_; }

  void Start() {
    outer_rows_.Clear();
    while (outer_.Next()) outer_rows_.Add(outer_.key(), outer_.Save());
    outer_rows_.Finish();
    matched_.clear();
    group_.Clear();
    RewindInner();
  }

  bool NextOuter() override {
    if (!outer_rows_.Next()) {
      RewindInner();
      return false;
    }
    outer_.Restore(outer_rows_.payload().data());
    if (group_.size() == 0 || group_key_ != outer_rows_.key()) LoadGroup(outer_rows_.key());
    next_in_group_ = 0;
    return true;
  }

  bool NextCandidate() override {
    if (next_in_group_ == group_.size()) return false;
    YieldPoint();
    inner_.Restore(group_reader_.ReadPacked(next_in_group_++));
    return true;
  }

  void MarkMatched() override {
    matched_.resize(inner_passed_);
    matched_[inner_passed_ - group_.size() + next_in_group_ - 1] = true;
  }

  bool NextUnmatched() override {
    for (; has_inner_; PassInner()) {
      if (inner_passed_ < matched_.size() && matched_[inner_passed_]) continue;
      unmatched_ = inner_rows_.payload();
      inner_.Restore(unmatched_.data());
      PassInner();
      return true;
    }
    return false;
  }

 private:
  void RewindInner() {
    inner_rows_.Finish();
    has_inner_ = inner_rows_.Next();
    inner_passed_ = 0;
  }

  void PassInner() {
    has_inner_ = inner_rows_.Next();
    ++inner_passed_;
  }

  void LoadGroup(std::string_view key) {
    group_.Clear();
    group_key_ = key;
    while (has_inner_ && inner_rows_.key() < key) PassInner();
    for (; has_inner_ && inner_rows_.key() == key; PassInner()) {
      group_.AppendPacked(inner_rows_.payload());
    }
  }

  Side& outer_;
  Side& inner_;
  Sorter outer_rows_;
  Sorter inner_rows_;
  bool has_inner_ = false;
  uint64_t inner_passed_ = 0;
  std::vector<bool> matched_;  // By place among the sorted inner rows.
  std::string unmatched_;

  RowStore group_;  // The inner rows last passed, all of which have `group_key_`.
  RowStore::Reader group_reader_{group_};
  std::string group_key_;
  uint64_t next_in_group_ = 0;
};

class HashJoin final : public Join {
 public:
  HashJoin(PlanFrame& frame, const JoinNode& node)
      : Join(frame, node),
        outer_side_(frame, outer(), node.outer_keys, KeyEncoder::kNullLast),
        inner_side_(frame, inner(), node.inner_keys, KeyEncoder::kNullLast + 1),
        hashed_(outer_side_, inner_side_) {}

 private:
  JoinMethod* Prepare() override {
    // The side that is sure to be read goes first. If it is empty, the other need not run.
    if (keeps_outer_rows()) {
      outer_side_.Start();
      if (!keeps_inner_rows() && !outer_side_.Peek()) return nullptr;
    }
    if (!std::exchange(built_, true) || InnerVaries()) Build();
    if (!keeps_outer_rows()) {
      if (sorted_ == nullptr && hashed_.empty()) return nullptr;
      outer_side_.Start();
    }
    if (sorted_ != nullptr) {
      sorted_->Start();
      return sorted_.get();
    }
    hashed_.Start();
    return &hashed_;
  }

  // A key that is more than a column of the inner side may read what the join's own caller sets.
  bool InnerVaries() const {
    const auto is_inner_column = [this](const Expr* key) {
      return key->kind == ExprKind::kSlot &&
             std::ranges::count(inner().node().outputs, key->slot) > 0;
    };
    return inner().node().correlated ||
           (join().correlated && !std::ranges::all_of(join().inner_keys, is_inner_column));
  }

  void Build() {
    const SpillSpace space = frame().session.spill_space();
    hashed_.Clear();
    sorted_.reset();
    for (inner_side_.Start(); inner_side_.Next();) {
      if (!inner_side_.can_match() && !keeps_inner_rows()) continue;
      if (sorted_ != nullptr) {
        sorted_->inner_rows().Add(inner_side_.key(), inner_side_.Save());
        continue;
      }
      hashed_.Add(inner_side_.key(), inner_side_.Save());
      if (hashed_.memory_bytes() > space.memory_bytes) {
        sorted_ = std::make_unique<SortedRows>(outer_side_, inner_side_, space);
        hashed_.MoveTo(sorted_->inner_rows());
      }
    }
  }

  Side outer_side_;
  Side inner_side_;
  HashedRows hashed_;
  std::unique_ptr<SortedRows> sorted_;
  bool built_ = false;
};

}  // namespace

Operator* BuildHashJoin(PlanFrame& frame, const JoinNode& node) {
  return frame.arena.New<HashJoin>(frame, node);
}

}  // namespace throngdb::inline executor_layer
