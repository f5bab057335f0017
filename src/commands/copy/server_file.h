#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "commands/command_context.h"

namespace throngdb::inline commands_layer {

// A file on the server's machine, in place of the client. Its system calls run on helper threads.
class ServerFile final : public CopyStream {
 public:
  explicit ServerFile(std::string_view path) : path_(path) {}
  ServerFile(const ServerFile&) = delete;
  ServerFile& operator=(const ServerFile&) = delete;
  ~ServerFile();

  void BeginCopyIn(bool binary, size_t columns) override;
  std::string_view ReadCopyData() override;

  void BeginCopyOut(bool binary, size_t columns) override;
  void WriteCopyData(std::string_view bytes) override;
  void EndCopyOut() override;

 private:
  void Open(int flags, std::string_view purpose, std::string_view hint);
  void Flush();

  std::string path_;
  std::string buffer_;
  int descriptor_ = -1;
  int64_t unread_bytes_ = 0;  // Going by its size when it was opened.
};

}  // namespace throngdb::inline commands_layer
