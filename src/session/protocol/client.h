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
#include "executor/statement_context.h"
#include "runtime/fibers/interrupts.h"
#include "runtime/memory_account.h"

namespace throngdb {

// The ends of a connection. The hosts are empty for a Unix socket.
struct Route {
  std::string server_host;
  std::string client_host;
  int client_port = -1;
  const char* tls_version = "";  // These are empty without TLS.
  const char* tls_cipher = "";
};

struct ResultField {
  std::string name;
  const Type* type = nullptr;  // Never a domain: clients see what is under it.
  int32_t typmod = kNoTypmod;
  Oid table = 0;
  int16_t column_number = 0;
  Oid collation = 0;
};

// The columns of a result. It is used on one worker only.
struct RowShape {
  std::vector<ResultField> fields;
  mutable std::string encoded;           // For the client to keep its description in.
  mutable std::vector<Field> as_fields;  // Likewise for a routine.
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

struct CommandResult {
  std::string_view tag;
  std::optional<uint64_t> rows;
};

// Called from the session's fiber, which it may park. Only Wake is for any thread.
class Client : public CopyStream {
 public:
  virtual void DescribeRows(const RowShape& shape, Formats formats) = 0;
  virtual void SendRow(const RowShape& shape, Formats formats, std::span<const Value> row) = 0;
  virtual void SendCompletion(const CommandResult& result) = 0;
  virtual void SendEmptyQuery() = 0;
  virtual void SendSuspension() = 0;
  virtual void SendNotice(NoticeLevel level, const Diagnostic& notice) = 0;
  virtual void SendSetting(std::string_view name, std::string_view value) = 0;
  virtual void SendNotification(int32_t pid, std::string_view channel,
                                std::string_view payload) = 0;

  // Has Session::Attend called soon, even if the client says nothing.
  virtual void Wake() = 0;

  Interrupts& interrupts() { return interrupts_; }
  MemoryAccount& memory() { return memory_; }

 protected:
  ~Client() = default;

 private:
  Interrupts interrupts_;
  MemoryAccount memory_;
};

}  // namespace throngdb
