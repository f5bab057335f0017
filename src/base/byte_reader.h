#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/error.h"

namespace throngdb::inline base_layer {

// Takes little-endian fields off the front of stored bytes. Running out of them is XX001.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  bool empty() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }

  std::string_view Bytes(size_t count) {
    if (count > rest_.size()) [[unlikely]] {
      throw Error(sqlstate::kDataCorrupted, "a stored record ends too early");
    }
    const std::string_view taken(rest_.data(), count);
    rest_.remove_prefix(count);
    return taken;
  }

  template <typename T>
  T Read() {
    return Load<T>(Bytes(sizeof(T)).data());
  }

  // What AppendSized wrote.
  std::string_view Sized() { return Bytes(Read<uint32_t>()); }

 private:
  std::string_view rest_;
};

inline void AppendSized(std::string& out, std::string_view bytes) {
  out.append(BytesOf(static_cast<uint32_t>(bytes.size()))).append(bytes);
}

}  // namespace throngdb::inline base_layer
