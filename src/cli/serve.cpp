#include <csignal>

#include "cli/configuration.h"
#include "server/first_password.h"

#ifdef THRONGDB_MIMALLOC
#include <mimalloc.h>
#endif

#include "base/log.h"
#include "base/log_output.h"
#include "cli/commands.h"
#include "runtime/io/disk.h"
#include "server/server.h"
#include "storage/recovery/control_file.h"

namespace throngdb::inline cli_layer {
namespace {

std::string_view FirstOf(std::string_view list) { return list.substr(0, list.find(',')); }

void Announce(const Settings& settings) {
  const std::string_view port = settings.Get("port");
  const std::string_view hosts = settings.Get("listen_addresses");
  const std::string_view directories = settings.Get("unix_socket_directories");
  if (!directories.empty())
    Log(LogLevel::kInfo, "Unix socket .s.PGSQL.{} is in {}", port, directories);
  // Over the Unix socket the folder's owner needs no password.
  const bool trusts = settings.Get("authentication") == "trust";
  const bool by_socket = hosts.empty() || (!trusts && !directories.empty());
  std::string_view host = FirstOf(by_socket ? directories : hosts);
  if (host == "*") host = "localhost";
  const std::string given(settings.Get("password_file"));
  const std::string password_file = given.empty() ? FirstPasswordPath(settings) : given;
  const bool has_password = !trusts && !by_socket && std::filesystem::exists(password_file);
  Log(LogLevel::kInfo, "ready; connect with: {}psql -h {} -p {} -U postgres",
      has_password ? fmt::format("PGPASSWORD=$(head -1 '{}') ", password_file) : "", host, port);
}

void WarnIfArchiveIsLeftOut(const Settings& settings) {
  if (!settings.Get("archive_directory").empty() ||
      !PeekControl(*MakePosixDisk(), std::string(settings.Get("data_directory"))).backlog.is_kept())
    return;
  Log(LogLevel::kWarning,
      "the log is not being archived, though it was before; up to max_wal_size of it is kept for "
      "the next start with --archive");
}

void Reload(Server& server, const Configuration& configuration, const Settings& first) {
  try {
    const Settings fresh =
        AsFarAsReloadable(configuration.Load(), first, server.instance().settings());
    server.Reconfigure(fresh);
    ConfigureProcess(fresh);
    Log(LogLevel::kInfo, "reloaded the configuration");
  } catch (const std::exception& error) {
    const auto* ours = dynamic_cast<const Error*>(&error);
    Log(LogLevel::kError, "the configuration stays as it was: {}. {}", error.what(),
        ours != nullptr ? ours->diagnostic().hint : "");
  }
}

}  // namespace

int Serve(const Configuration& configuration) {
  const Settings settings = configuration.Load();
  ConfigureProcess(settings);
  // Blocked before any thread starts, so that only sigwait sees them.
  sigset_t awaited;
  sigemptyset(&awaited);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&awaited, signal);
  pthread_sigmask(SIG_BLOCK, &awaited, nullptr);
  // A shell starts background jobs with SIGINT ignored, and nohup with SIGHUP.
  for (const int signal : {SIGINT, SIGHUP}) std::signal(signal, SIG_DFL);
  for (const int harmless : {SIGPIPE, SIGXFSZ}) std::signal(harmless, SIG_IGN);
  const BackgroundLogOutput log_output;

#ifdef THRONGDB_MIMALLOC
  mi_option_enable(mi_option_large_os_pages);  // Fewer page faults and TLB misses.
#endif

  Server server(settings);
  WarnIfArchiveIsLeftOut(settings);
  Announce(server.instance().settings());
  for (int received = 0; sigwait(&awaited, &received) == 0 && received == SIGHUP;)
    Reload(server, configuration, settings);
  Log(LogLevel::kInfo, "stopping");
  server.Stop();
  Log(LogLevel::kInfo, "stopped");
  return 0;
}

}  // namespace throngdb::inline cli_layer
