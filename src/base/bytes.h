// Reads and writes numbers at any alignment. Files are little-endian; keys and the wire are not.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

namespace throngdb::inline base_layer {

static_assert(std::endian::native == std::endian::little);

template <typename T>
T Load(const char* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <typename T>
void Put(char* to, const T& value) {
  std::memcpy(to, &value, sizeof value);
}

template <typename T>
std::string_view BytesOf(const T& value) {
  static_assert(std::is_trivially_copyable_v<T>);
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <std::integral T>
constexpr T SwapBytes(T value) {
  const auto bits = static_cast<std::make_unsigned_t<T>>(value);
  return static_cast<T>(__builtin_bswap64(bits) >> (64 - 8 * sizeof(T)));
}

template <std::integral T>
T LoadBigEndian(const char* from) {
  return SwapBytes(Load<T>(from));
}

template <std::integral T>
void AppendBigEndian(std::string& out, T value) {
  out.append(BytesOf(SwapBytes(value)));
}

}  // namespace throngdb::inline base_layer
