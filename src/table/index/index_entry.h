#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "base/bytes.h"
#include "base/error.h"
#include "table/table.h"

namespace throngdb::inline table_layer {

// What an index holds: a key, and then a row id in six bytes, most significant first.
class IndexEntry {
 public:
  static constexpr size_t kRowIdBytes = 6;

  static void CheckKeyLength(std::string_view key) {
    if (key.size() > kMaxKeyBytes) {
      throw Error(sqlstate::kProgramLimitExceeded, "index row size {} exceeds maximum {}",
                  key.size(), kMaxKeyBytes)
          .Hint("Index a hash or a prefix of the value instead.");
    }
  }
  static std::string_view KeyOf(std::string_view entry) {
    return entry.substr(0, entry.size() - kRowIdBytes);
  }
  static RowId RowOf(std::string_view entry) {
    if (entry.size() < kRowIdBytes) [[unlikely]] {
      throw Error(sqlstate::kDataCorrupted, "an index entry is malformed");
    }
    const char* id = entry.data() + entry.size() - kRowIdBytes;
    return MakeRowId(PageNo{LoadBigEndian<uint32_t>(id)}, LoadBigEndian<uint16_t>(id + 4));
  }

  IndexEntry(std::string_view key, RowId row) : size_(key.size() + kRowIdBytes) {
    CheckKeyLength(key);
    Put(std::ranges::copy(key, bytes_.data()).out, SwapBytes(Raw(row) << 16));
  }

  std::string_view view() const { return {bytes_.data(), size_}; }

 private:
  size_t size_;
  std::array<char, kMaxKeyBytes + sizeof(RowId)> bytes_;
};

}  // namespace throngdb::inline table_layer
