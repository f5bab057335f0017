// A key and a payload behind their two lengths: the form of a record in memory and in spill files.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/bytes.h"

namespace throngdb::record {

inline constexpr size_t kHeaderBytes = 2 * sizeof(uint32_t);

inline size_t Size(std::string_view key, std::string_view payload) {
  return kHeaderBytes + key.size() + payload.size();
}

inline size_t Size(const char* record) {
  return kHeaderBytes + Load<uint32_t>(record) + Load<uint32_t>(record + sizeof(uint32_t));
}

inline void Write(char* to, std::string_view key, std::string_view payload) {
  Put(to, static_cast<uint32_t>(key.size()));
  Put(to + sizeof(uint32_t), static_cast<uint32_t>(payload.size()));
  std::ranges::copy(payload, std::ranges::copy(key, to + kHeaderBytes).out);
}

inline std::string_view Key(const char* record) {
  return {record + kHeaderBytes, Load<uint32_t>(record)};
}

inline std::string_view Payload(const char* record) {
  return {record + kHeaderBytes + Load<uint32_t>(record),
          Load<uint32_t>(record + sizeof(uint32_t))};
}

}  // namespace throngdb::record
