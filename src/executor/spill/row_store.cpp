#include "executor/spill/row_store.h"

#include "base/check.h"
#include "executor/spill/packed_row.h"

namespace throngdb::inline executor_layer {
namespace {

constexpr uint64_t kRowsPerLandmark = 32;

}  // namespace

void RowStore::Append(std::span<const Value> row) { AppendPacked(packed::WriteRow(row, packing_)); }

void RowStore::AppendPacked(std::string_view row) {
  if (file_ == nullptr) {
    if (held_bytes_.reserved_bytes() + held_.size() * sizeof(char*) < space_.memory_bytes) {
      held_.push_back(held_bytes_.Copy(row).data());
      ++size_;
      return;
    }
    file_ = std::make_unique<SpillFile>(space_);
  }
  const uint64_t position = file_->size();
  file_->Append({}, row);
  if ((size_ - held_.size()) % kRowsPerLandmark == 0) landmarks_.push_back(position);
  ++size_;
}

void RowStore::Clear() {
  size_ = 0;
  held_bytes_.Reset();
  held_.clear();
  if (file_ == nullptr) return;
  file_.reset();
  landmarks_.clear();
  ++generation_;
}

void RowStore::Reader::Read(uint64_t index, std::span<Value> row) {
  packed::ReadRow(ReadPacked(index), row);
}

const char* RowStore::Reader::ReadPacked(uint64_t index) {
  if (index < store_->held_.size()) return store_->held_[index];
  THRONG_CHECK(index < store_->size_);
  if (!spilled_.has_value() || generation_ != store_->generation_) {
    spilled_.emplace(*store_->file_);
    next_spilled_ = 0;
    generation_ = store_->generation_;
  }
  SpillReader& reader = *spilled_;
  const uint64_t wanted = index - store_->held_.size();
  if (wanted + 1 < next_spilled_ || wanted >= next_spilled_ + kRowsPerLandmark) {
    reader.Seek(store_->landmarks_[wanted / kRowsPerLandmark]);
    next_spilled_ = wanted - wanted % kRowsPerLandmark;
  }
  for (; next_spilled_ <= wanted; ++next_spilled_) reader.Next();
  return reader.payload().data();
}

}  // namespace throngdb::inline executor_layer
