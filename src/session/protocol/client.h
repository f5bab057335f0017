// What a session tells its client, apart from how the protocol spells it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "commands/copy/copy_stream.h"
#include "executor/notices.h"
#include "executor/portal/row_shape.h"
#include "runtime/fibers/interrupts.h"
#include "runtime/memory_account.h"

namespace throngdb::inline session_layer {

// The ends of a connection. The hosts are empty for a Unix socket.
struct Route {
  std::string server_host;
  std::string client_host;
  int client_port = -1;
  const char* tls_version = "";  // These are empty without TLS.
  const char* tls_cipher = "";
  std::string system_user;  // "method:name". Empty if the client proved nothing.
};

// Which values are binary, as a Bind message lists them: a big-endian 16-bit code for each, or one
// for all, or none if all are text.
class Formats {
 public:
  Formats() = default;
  explicit Formats(std::string_view codes) : codes_(codes) {}
  static Formats AllBinary() { return Formats({"\0\1", 2}); }

  size_t size() const { return codes_.size() / 2; }
  bool binary(size_t index) const {
    return !codes_.empty() && codes_[size() == 1 ? 1 : 2 * index + 1] != 0;
  }
  bool all_text() const { return codes_.find('\1') == std::string_view::npos; }
  std::string_view codes() const { return codes_; }

 private:
  std::string_view codes_;
};

// A session speaks to it only through its ClientOutput, which says when messages may leave.
//
// Called from the session's fiber, which it may park. Only Wake is for any thread.
class Client : public CopyStream {
 public:
  virtual void DescribeParameters(std::span<const Oid> types) = 0;
  virtual void DescribeNoRows() = 0;
  virtual void DescribeRows(const RowShape& shape, Formats formats) = 0;
  virtual void SendRow(const RowShape& shape, Formats formats, std::span<const Value> row) = 0;
  virtual void SendCompletion(const CommandResult& result) = 0;
  virtual void SendEmptyQuery() = 0;
  virtual void SendSuspension() = 0;
  virtual void SendError(const Diagnostic& error) = 0;
  virtual void SendNotice(NoticeLevel level, const Diagnostic& notice) = 0;
  virtual void SendSetting(std::string_view name, std::string_view value) = 0;
  virtual void SendNotification(int32_t pid, std::string_view channel,
                                std::string_view payload) = 0;

  // Has RequestCycle::Attend called soon, even if the client says nothing.
  virtual void Wake() = 0;

  Interrupts& interrupts() { return interrupts_; }
  MemoryAccount& memory() { return memory_; }

 protected:
  ~Client() = default;

 private:
  Interrupts interrupts_;
  MemoryAccount memory_;
};

}  // namespace throngdb::inline session_layer
