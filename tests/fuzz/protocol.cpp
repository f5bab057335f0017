// One byte picks the stage: the startup packet, SCRAM, or the messages of a session.
#include <fcntl.h>
#include <sys/socket.h>

#include <cstdlib>
#include <filesystem>

#include "base/bytes.h"
#include "fuzz/rig.h"
#include "server/scram.h"
#include "server/server.h"
#include "server/startup.h"
#include "server/wire.h"

namespace throngdb {
namespace {

void Exchange(Server& server, std::string_view user, std::string_view messages) {
  std::string bytes;
  const std::string parameters =
      fmt::format("user{0}{1}{0}database{0}postgres{0}statement_timeout{0}500{0}{0}", '\0', user);
  AppendBigEndian<uint32_t>(bytes, 2 * sizeof(uint32_t) + parameters.size());
  AppendBigEndian(bytes, kProtocolVersion);
  bytes.append(parameters).append(messages);

  int ends[2];
  THRONG_CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  const Descriptor own(ends[0]);
  fcntl(ends[1], F_SETFL, O_NONBLOCK);
  send(own.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  shutdown(own.get(), SHUT_WR);
  server.Admit(Descriptor(ends[1]));
  while (read(own.get(), bytes.data(), bytes.size()) > 0) {
  }
}

// As a role without privileges, so that no input can touch a file.
void Converse(std::string_view messages) {
  static Server* const kServer = [] {
    std::string folder = std::filesystem::temp_directory_path() / "fuzz-XXXXXX";
    THRONG_CHECK(mkdtemp(folder.data()) != nullptr);
    Settings settings = SmallSettings(folder + "/data");
    settings.Set("authentication", "trust", SettingScope::kDefault);
    settings.Set("listen_addresses", "", SettingScope::kDefault);
    settings.Set("unix_socket_directories", folder, SettingScope::kDefault);
    auto* server = new Server(settings);
    std::string query;
    MessageWriter(query, 'Q')
        .String("create user guest; create table t (a int); grant all on t to guest")
        .Finish();
    Exchange(*server, "postgres", query);
    return server;
  }();
  Exchange(*kServer, "guest", messages);
}

void Fuzz(std::string_view input) {
  const int stage = input[0] & 3;
  input.remove_prefix(1);
  if (stage >= 2) return Converse(input);
  try {
    if (stage == 0) {
      ParseStartupPacket(input);
      return;
    }
    const size_t cut = std::min(input.find('|'), input.size() - 1);
    ScramExchange exchange({.salt = "salt"}, "");
    exchange.Challenge("SCRAM-SHA-256", input.substr(0, cut));
    THRONG_CHECK(!exchange.Conclude(input.substr(cut + 1)));
  } catch (const Error&) {
    return;
  }
}

}  // namespace

}  // namespace throngdb

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size >= 2) throngdb::Fuzz(throngdb::InputOf(data, size));
  return 0;
}
