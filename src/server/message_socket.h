#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "base/pool.h"
#include "runtime/io/socket.h"
#include "server/tls.h"

namespace throngdb::inline server_layer {

// The memory that a connection borrows while it has something to read or to send.
struct Buffers {
  Buffers();
  void Clear();

  std::vector<char> input;
  size_t input_begin = 0;  // What has arrived and is yet to be taken.
  size_t input_end = 0;
  std::string output;
  size_t output_sent = 0;
  Arena scratch;  // For printing one row.
  Arena decoded;  // The text of one message, if it had to be converted to UTF-8.
};

struct Message {
  char type;
  std::string_view body;  // Valid until the next Receive.
};

// A socket that cuts what arrives into messages, and gathers what is to be sent.
class MessageSocket : public Socket, private TlsStream::Transport {
 public:
  using Socket::closed;
  using Socket::descriptor;

  // The rest may be called only between these two. Buffers are kept if they hold half a message.
  void BorrowBuffers(Pool<Buffers>& pool) {
    if (buffers_ == nullptr) buffers_ = pool.Borrow();
  }
  void ReturnBuffers() {
    if (!has_input()) buffers_.reset();
  }
  void DropBuffers() { buffers_.reset(); }
  Buffers& buffers() const { return *buffers_; }

  // Takes what has arrived, with at most one system call. False if there was nothing.
  bool Receive();
  // Waits until more has arrived. Throws 08006 if the client has gone, and 57014 at the deadline,
  // which only a client that is logging in has.
  void AwaitInput(Instant deadline = kNever);
  // All later bytes are encrypted. It waits and throws as AwaitInput does.
  void StartTls(const TlsIdentity& identity, Instant deadline);
  TlsStream* tls() const { return tls_.get(); }
  bool has_input() const { return buffers_->input_begin != buffers_->input_end; }

  // Nothing if a whole one has not arrived. They throw 08P01 for an impossible type or length.
  std::optional<Message> NextMessage();
  std::optional<std::string_view> NextStartupPacket();
  std::optional<std::string_view> NextPasswordMessage();

  // Sends as much of the output up to `end` as fits without waiting. True if that was all of it.
  bool TrySendUpTo(size_t end);
  // Sends the rest, waiting for the client to make room. Throws 08006 if it has gone.
  void SendAll(Instant deadline = kNever);

 protected:
  using Socket::Socket;

 private:
  size_t ReceiveRaw(std::span<char> buffer) final { return TryReceive(buffer); }
  size_t SendRaw(std::string_view bytes) final { return TrySend(bytes); }
  size_t ReceiveDecrypted(std::span<char> buffer);
  std::optional<std::string_view> Take(size_t header_bytes, size_t body_bytes);

  Pool<Buffers>::Loan buffers_;
  std::unique_ptr<TlsStream> tls_;
};

}  // namespace throngdb::inline server_layer
