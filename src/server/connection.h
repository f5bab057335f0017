#pragma once

#include <memory>

#include "runtime/fibers/timer.h"
#include "server/listener.h"
#include "server/message_socket.h"
#include "server/wire_client.h"
#include "session/session.h"

namespace throngdb::inline server_layer {

class MessageReader;
class Server;

// One client: reads its messages, and has its session act on them.
//
// It lives on one worker. Only Terminate may be called from elsewhere.
class Connection final : public MessageSocket {
 public:
  Connection(Server& server, int worker, Descriptor socket, bool is_reserved);
  ~Connection() override;

  bool Serve() override;
  void Terminate();
  int worker() const { return worker_; }
  bool has_reserved_socket() const { return has_reserved_socket_; }

 private:
  void Converse();
  void EndSession();
  void FlushBetweenStatements();
  void StartSession();
  void Answer(const Message& message);
  void Dispatch(const Message& message);
  void Parse(MessageReader& reader);
  void Bind(MessageReader& reader);
  void Describe(MessageReader& reader);
  void Close(MessageReader& reader);

  Server& server_;
  int worker_;
  bool has_reserved_socket_;
  bool finished_ = false;
  bool skipping_to_sync_ = false;  // After an error in the extended protocol.

  WireClient client_;
  std::unique_ptr<Session> session_;
};

}  // namespace throngdb::inline server_layer
