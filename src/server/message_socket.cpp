#include "server/message_socket.h"

#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "runtime/fibers/fiber.h"
#include "server/wire.h"

namespace throngdb::inline server_layer {
namespace {

constexpr size_t kFirstInputBytes = size_t{16} << 10;
constexpr size_t kLargestKeptBytes = size_t{256} << 10;
constexpr size_t kMaxStartupBytes = 10'000;

Error ConnectionLost() { return Error(sqlstate::kConnectionFailure, "connection to client lost"); }

Error LoginTooSlow() {
  return Error(sqlstate::kQueryCanceled, "canceling authentication due to timeout");
}

}  // namespace

Buffers::Buffers() : input(kFirstInputBytes) {}

void Buffers::Clear() {
  input_begin = input_end = output_sent = 0;
  output.clear();
  scratch.Reset();
  if (input.size() > kLargestKeptBytes) input = std::vector<char>(kFirstInputBytes);
  if (output.capacity() > kLargestKeptBytes) output.shrink_to_fit();
}

bool MessageSocket::Receive() {
  std::vector<char>& input = buffers_->input;
  size_t& begin = buffers_->input_begin;
  size_t& end = buffers_->input_end;
  const bool was_full = end == input.size();
  if (begin != 0) {
    std::memmove(input.data(), input.data() + begin, end - begin);
    end -= std::exchange(begin, 0);
  }
  // The buffer grows with what arrives, never with what a length field promises.
  if (end == input.size() || (was_full && input.size() < kLargestKeptBytes)) {
    input.resize(2 * input.size());
  }
  const std::span<char> room = std::span(input).subspan(end);
  const size_t count = tls_ == nullptr ? TryReceive(room) : ReceiveDecrypted(room);
  end += count;
  return count != 0;
}

size_t MessageSocket::ReceiveDecrypted(std::span<char> buffer) {
  const size_t count = tls_->Read(buffer);
  if (tls_->ended()) Close();
  if (count == buffer.size() && tls_->has_buffered_input()) Wake();  // No event will announce it.
  return count;
}

void MessageSocket::AwaitInput(Instant deadline) {
  while (!Receive()) {
    if (closed()) throw ConnectionLost();
    if (!WaitReadable(deadline)) throw LoginTooSlow();
  }
}

void MessageSocket::StartTls(const TlsIdentity& identity, Instant deadline) {
  tls_ = std::make_unique<TlsStream>(identity, static_cast<Transport&>(*this));
  for (TlsStream::Step step; (step = tls_->Handshake()) != TlsStream::Step::kDone; YieldPoint()) {
    if (closed()) throw ConnectionLost();
    if (!(step == TlsStream::Step::kNeedsInput ? WaitReadable(deadline) : WaitWritable(deadline)))
      throw LoginTooSlow();
  }
}

std::optional<std::string_view> MessageSocket::Take(size_t header_bytes, size_t body_bytes) {
  size_t& begin = buffers_->input_begin;
  if (buffers_->input_end - begin < header_bytes + body_bytes) return std::nullopt;
  const std::string_view body(buffers_->input.data() + begin + header_bytes, body_bytes);
  begin += header_bytes + body_bytes;
  return body;
}

std::optional<Message> MessageSocket::NextMessage() {
  if (buffers_->input_end - buffers_->input_begin < kMessageHeaderBytes) return std::nullopt;
  const char* header = buffers_->input.data() + buffers_->input_begin;
  const size_t length = LoadBigEndian<uint32_t>(header + 1);
  const size_t limit = MaxBodyBytes(header[0]);
  if (limit == 0) {
    throw Error(sqlstate::kProtocolViolation, "invalid frontend message type {}",
                static_cast<int>(static_cast<uint8_t>(header[0])));
  }
  if (length < kLengthBytes || length - kLengthBytes > limit) {
    throw Error(sqlstate::kProtocolViolation, "invalid message length");
  }
  const std::optional<std::string_view> body = Take(kMessageHeaderBytes, length - kLengthBytes);
  if (!body) return std::nullopt;
  return Message{header[0], *body};
}

std::optional<std::string_view> MessageSocket::NextStartupPacket() {
  if (buffers_->input_end - buffers_->input_begin < kLengthBytes) return std::nullopt;
  const size_t length = LoadBigEndian<uint32_t>(buffers_->input.data() + buffers_->input_begin);
  if (length < kLengthBytes + sizeof(uint32_t) || length > kMaxStartupBytes) {
    throw Error(sqlstate::kProtocolViolation, "invalid length of startup packet");
  }
  return Take(kLengthBytes, length - kLengthBytes);
}

std::optional<std::string_view> MessageSocket::NextPasswordMessage() {
  if (buffers_->input_end - buffers_->input_begin < kMessageHeaderBytes) return std::nullopt;
  const char* header = buffers_->input.data() + buffers_->input_begin;
  if (header[0] == 'X') throw ConnectionLost();
  const size_t length = LoadBigEndian<uint32_t>(header + 1);
  if (header[0] != 'p' || length < kLengthBytes || length > kMaxStartupBytes)
    throw Error(sqlstate::kProtocolViolation, "expected a password response");
  return Take(kMessageHeaderBytes, length - kLengthBytes);
}

bool MessageSocket::TrySendUpTo(size_t end) {
  size_t& sent = buffers_->output_sent;
  if (sent >= end) return true;
  const char* rest = buffers_->output.data() + sent;
  if (tls_ == nullptr) {
    sent += TrySend({rest, end - sent});
  } else {
    sent += tls_->Write({rest, std::max(end - sent, tls_->committed_bytes())});
    if (tls_->ended()) Close();
  }
  return sent >= end;
}

void MessageSocket::SendAll(Instant deadline) {
  while (!TrySendUpTo(buffers_->output.size())) {
    if (closed()) throw ConnectionLost();
    if (!WaitWritable(deadline)) throw LoginTooSlow();
  }
  buffers_->output.clear();
  buffers_->output_sent = 0;
}

}  // namespace throngdb::inline server_layer
