// The framing of PostgreSQL's protocol 3: a type byte, a length that counts itself, and a body.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/bytes.h"

namespace throngdb::inline server_layer {

inline constexpr size_t kLengthBytes = 4;
inline constexpr size_t kMessageHeaderBytes = 1 + kLengthBytes;

// Takes the fields of a message body in turn. A body that ends too soon throws 08P01.
class MessageReader {
 public:
  explicit MessageReader(std::string_view body) : rest_(body) {}

  template <std::integral T>
  T Number() {
    return LoadBigEndian<T>(Bytes(sizeof(T)).data());
  }

  std::string_view Bytes(size_t count) {
    if (count > rest_.size()) Fail("insufficient data left in message");
    const std::string_view bytes(rest_.data(), count);
    rest_.remove_prefix(count);
    return bytes;
  }

  // The view leaves out the terminating zero, which follows it in memory.
  std::string_view String() {
    const size_t size = rest_.starts_with('\0') ? 0 : rest_.find('\0');  // Most names are empty.
    if (size == std::string_view::npos) Fail("invalid string in message");
    return {Bytes(size + 1).data(), size};
  }

  void ExpectEnd() const {
    if (!rest_.empty()) Fail("invalid message format");
  }

 private:
  [[noreturn]] static void Fail(const char* reason);

  std::string_view rest_;
};

// Appends one message to a buffer. Unless it is finished, it is taken back, so that an error
// raised halfway leaves the stream well formed.
class MessageWriter {
 public:
  MessageWriter(std::string& out, char type) : out_(out), start_(out.size()) {
    const char header[kMessageHeaderBytes] = {type};
    out.append(header, sizeof header);
  }
  MessageWriter(const MessageWriter&) = delete;
  MessageWriter& operator=(const MessageWriter&) = delete;
  ~MessageWriter() {
    if (!finished_) out_.resize(start_);
  }

  template <std::integral T>
  MessageWriter& Number(T value) {
    AppendBigEndian(out_, value);
    return *this;
  }

  MessageWriter& Bytes(std::string_view bytes) {
    out_.append(bytes);
    return *this;
  }

  MessageWriter& String(std::string_view text) {
    out_.append(text.substr(0, text.find('\0')));
    out_.push_back('\0');
    return *this;
  }

  // Throws 54000 if the message is too long for its length field.
  void CheckLength() const {
    if (out_.size() - start_ > INT32_MAX) FailTooLong();
  }

  void Finish() {
    CheckLength();
    const size_t length = out_.size() - start_ - 1;
    Put(&out_[start_ + 1], SwapBytes(static_cast<int32_t>(length)));
    finished_ = true;
  }

 private:
  [[noreturn]] static void FailTooLong();

  std::string& out_;
  size_t start_;
  bool finished_ = false;
};

// The longest body that a client may send in a message of this type, or 0 for an unknown type.
size_t MaxBodyBytes(char type);

}  // namespace throngdb::inline server_layer
