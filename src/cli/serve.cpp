#include <csignal>

#ifdef THRONGDB_MIMALLOC
#include <mimalloc.h>
#endif

#include "base/log.h"
#include "cli/commands.h"
#include "server/server.h"

namespace throngdb {
namespace {

std::string_view FirstOf(std::string_view list) { return list.substr(0, list.find(',')); }

void Announce(const Settings& settings) {
  const std::string_view port = settings.Get("port");
  const std::string_view hosts = settings.Get("listen_addresses");
  const std::string_view directories = settings.Get("unix_socket_directories");
  if (!directories.empty())
    Log(LogLevel::kInfo, "Unix socket .s.PGSQL.{} is in {}", port, directories);
  Log(LogLevel::kInfo, "ready; connect with: psql -h {} -p {} -U postgres",
      FirstOf(hosts.empty() ? directories : hosts), port);
}

}  // namespace

int Serve(Settings settings) {
  // Blocked before any thread starts, so that only sigwait sees them.
  sigset_t stop_signals;
  sigemptyset(&stop_signals);
  sigaddset(&stop_signals, SIGINT);
  sigaddset(&stop_signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);
  // A shell starts background jobs with SIGINT ignored.
  std::signal(SIGINT, SIG_DFL);
  for (const int harmless : {SIGHUP, SIGPIPE, SIGXFSZ}) std::signal(harmless, SIG_IGN);

#ifdef THRONGDB_MIMALLOC
  mi_option_enable(mi_option_large_os_pages);  // Fewer page faults and TLB misses.
#endif

  Server server(std::move(settings));
  Announce(server.instance().settings());
  int received = 0;
  sigwait(&stop_signals, &received);
  Log(LogLevel::kInfo, "stopping");
  server.Stop();
  Log(LogLevel::kInfo, "stopped");
  return 0;
}

}  // namespace throngdb
