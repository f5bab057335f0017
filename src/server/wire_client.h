#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "runtime/fibers/timer.h"
#include "server/message_socket.h"
#include "session/forward.h"
#include "session/protocol/client.h"
#include "session/transaction/transaction_block.h"

namespace throngdb::inline server_layer {

class MessageWriter;

// Spells what a session says as protocol messages, and decides when they are sent.
//
// Messages gather until the requests that have arrived are all answered, or they grow large. They
// then leave together, once the log holds all that they reveal.
class WireClient final : public Client {
 public:
  explicit WireClient(MessageSocket& socket);

  // The session whose encoding and durability apply, or null.
  void set_session(Session* session) { session_ = session; }

  // Checks a client's text, and gives it as UTF-8. The result lasts as long as its message.
  std::string_view Decode(std::string_view text) { return text.empty() ? text : DecodeSome(text); }

  // A message that has only a type.
  void SendBare(char type);
  void SendFatal(const Diagnostic& error) { SendDiagnostic('E', "FATAL", error); }
  void SendReady(TransactionBlock::State state);

  // Parks until all is sent. An interrupt may cut it short, and nothing is then lost.
  void Flush();
  bool has_large_output() const { return out().size() >= kLargeOutputBytes; }
  // Sees to it that what has gathered so far is sent shortly, even if a later request waits long.
  void FlushSoon();
  // Sends what fits without waiting for the client. For the last words on a connection.
  void FlushLast();

  void DescribeParameters(std::span<const Oid> types) override;
  void DescribeNoRows() override { SendBare('n'); }
  void DescribeRows(const RowShape& shape, Formats formats) override;
  void SendRow(const RowShape& shape, Formats formats, std::span<const Value> row) override;
  void SendCompletion(const CommandResult& result) override;
  void SendEmptyQuery() override { SendBare('I'); }
  void SendSuspension() override { SendBare('s'); }
  void SendError(const Diagnostic& error) override;
  void SendNotice(NoticeLevel level, const Diagnostic& notice) override;
  void SendSetting(std::string_view name, std::string_view value) override;
  void SendNotification(int32_t pid, std::string_view channel, std::string_view payload) override;
  void Wake() override { socket_.Wake(); }

  void BeginCopyIn(bool binary, size_t columns) override;
  std::string_view ReadCopyData() override;
  void BeginCopyOut(bool binary, size_t columns) override;
  void WriteCopyData(std::string_view bytes) override;
  void EndCopyOut() override { SendBare('c'); }

 private:
  static constexpr size_t kLargeOutputBytes = size_t{64} << 10;

  std::string& out() const { return socket_.buffers().output; }
  void FlushIfLarge() {
    if (has_large_output()) Flush();
  }
  Encoding encoding() const;
  std::string_view DecodeSome(std::string_view text);
  void AddText(MessageWriter& message, std::string_view text);
  void AddValue(const Type& type, Value value, bool binary, Context& context);
  void SendDiagnostic(char type, std::string_view severity, const Diagnostic& diagnostic);
  void SendCopyResponse(char type, bool binary, size_t columns);
  void SendPromised();

  MessageSocket& socket_;
  Session* session_ = nullptr;
  bool copying_in_ = false;
  size_t promised_ = 0;  // How much of the output FlushSoon has to send.
  Timer flush_timer_;
};

}  // namespace throngdb::inline server_layer
