#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdio>
#include <filesystem>
#include <map>

#include "base/error.h"
#include "base/log.h"
#include "cli/commands.h"
#include "cli/configuration.h"
#include "runtime/runtime.h"
#include "server/listener.h"
#include "session/settings/settings.h"

namespace throngdb::inline cli_layer {
namespace {

// A flag is a short way to give a setting.
struct Flag {
  const char* name;
  const char* setting;
  const char* value_name;
  const char* help;
};

constexpr Flag kFolderFlags[] = {
    {"--data", "data_directory", "DIR", "The data folder"},
    {"--wal-dir", "wal_directory", "DIR", "A folder of its own for the write-ahead log"},
};
constexpr Flag kOpeningFlags[] = {
    {"--config", "config_file", "FILE",
     "The configuration file [throngdb.conf in the data folder]"},
    {"--memory", "shared_buffers", "SIZE", "The size of the buffer pool [a quarter of memory]"},
};
constexpr Flag kServingFlags[] = {
    {"--port", "port", "PORT", "The TCP port [5432]"},
    {"--listen", "listen_addresses", "HOSTS", "Addresses, separated by commas, or * [127.0.0.1]"},
    {"--workers", "workers", "N", "Worker threads [one for each core]"},
    {"--locale", "locale", "NAME", "For a new data folder, as in en_US.UTF-8 [C.UTF-8]"},
    {"--auth", "authentication", "METHOD", "scram-sha-256, or on loopback, trust [scram-sha-256]"},
    {"--password-file", "password_file", "FILE", "Holds the password of postgres [a random one]"},
    {"--hba-file", "hba_file", "FILE", "Rules in the format of pg_hba.conf"},
    {"--tls-cert", "ssl_cert_file", "FILE", "The certificate chain, which turns TLS on"},
    {"--tls-key", "ssl_key_file", "FILE", "The certificate's private key"},
    {"--archive", "archive_directory", "DIR", "Keeps a copy of all log here, for restores"},
    {"--metrics-port", "metrics_port", "PORT", "Serves Prometheus on this port [off]"},
};

void AddFlags(CLI::App& command, std::span<const Flag> flags, Configuration& configuration) {
  for (const Flag& flag : flags) {
    command
        .add_option_function<std::string>(
            flag.name,
            [&](const std::string& value) { configuration.Give(flag.name, flag.setting, value); },
            flag.help)
        ->type_name(flag.value_name);
  }
}

// For the commands that open a data folder.
void AddSettings(CLI::App& command, Configuration& configuration) {
  AddFlags(command, kFolderFlags, configuration);
  AddFlags(command, kOpeningFlags, configuration);
  const auto give = [&](const std::vector<std::string>& assignments) {
    for (const std::string& assignment : assignments) {
      const size_t equals = assignment.find('=');
      if (equals == std::string::npos)
        throw Error(sqlstate::kSyntaxError, "-c takes name=value, not \"{}\"", assignment);
      configuration.Give("-c", assignment.substr(0, equals), assignment.substr(equals + 1));
    }
  };
  command.add_option_function<std::vector<std::string>>("-c", give, "Any setting; may be repeated")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
}

void AddRestoreOptions(CLI::App& command, RestoreRequest& request) {
  command.add_option("--from", request.backup, "The backup")->type_name("DIR")->required();
  CLI::Option* archive =
      command.add_option("--archive", request.archive, "The archived log to go on through")
          ->type_name("DIR");
  command.add_option("--time", request.time, "Stops at this time, in UTC unless it has a zone")
      ->type_name("TIME")
      ->needs(archive);
  command
      .add_option("--branch", request.branch, "The branch to follow, if the archive has several")
      ->type_name("NUMBER")
      ->needs(archive);
  command
      .add_option("--tablespace", request.tablespaces,
                  "Puts a tablespace outside the data folder; may be repeated")
      ->type_name("OLD=NEW")
      ->allow_extra_args(false);
}

void AddLogOptions(CLI::App& command, LogInspection& request) {
  command.add_option("--data", request.data, "The data folder")->type_name("DIR")->required();
  command.add_option("--wal-dir", request.log_directory, "The log's folder, if it has been moved")
      ->type_name("DIR");
  command.add_option("--from", request.from, "Where a record starts [the last checkpoint]")
      ->type_name("POSITION");
  command.add_option("--limit", request.limit, "Stops after this many records")->type_name("N");
}

void AddPageOptions(CLI::App& command, PageInspection& request) {
  command.add_option("--data", request.data, "The data folder")->type_name("DIR")->required();
  command.add_option("file", request.file, "As pg_relation_filenode gives it")->required();
  command.add_option("page", request.page, "From 1")->required();
}

void AddTopOptions(CLI::App& command, TopOptions& options) {
  command.set_help_flag("--help", "Print this help message and exit");
  command.add_option("-h,--host", options.host, "A host, or the folder of the Unix socket");
  command.add_option("-p,--port", options.port, "The port");
  command.add_option("-U,--username", options.user, "A member of pg_monitor [postgres]");
  command.add_option("-d,--dbname", options.database,
                     "A database, or a connection string [postgres]");
  command.add_option("--interval", options.interval_seconds, "Seconds between frames [1]")
      ->check(CLI::Range(0.01, 3600.0));
  command.add_option("-n,--count", options.frames, "Stops after this many frames")
      ->check(CLI::PositiveNumber);
}

int Main(int argc, char** argv) {
  CLI::App app("A PostgreSQL-compatible transaction server.", "throngdb");
  app.set_version_flag("--version", "throngdb " THRONGDB_VERSION);
  app.require_subcommand(1);
  Configuration configuration;

  CLI::App* serve = app.add_subcommand("serve", "Serve a data folder, creating it if need be");
  AddFlags(*serve, kServingFlags, configuration);
  AddSettings(*serve, configuration);

  CLI::App* check = app.add_subcommand("check", "Verify a data folder that is not being served");
  AddSettings(*check, configuration);

  std::string source;
  std::string target;
  CLI::App* backup = app.add_subcommand("backup", "Copy a data folder, even while it is served");
  backup->add_option("--data", source, "The data folder")->type_name("DIR")->required();
  backup->add_option("--to", target, "An empty or new folder")->type_name("DIR")->required();

  RestoreRequest request;
  CLI::App* restore = app.add_subcommand("restore", "Make a new data folder from a backup");
  AddRestoreOptions(*restore, request);
  AddFlags(*restore, kFolderFlags, configuration);

  CLI::App* inspect = app.add_subcommand("inspect", "Print what the log or a page holds");
  inspect->require_subcommand(1);
  LogInspection log_request;
  CLI::App* log = inspect->add_subcommand("log", "Print the log's records");
  AddLogOptions(*log, log_request);
  PageInspection page_request;
  CLI::App* page = inspect->add_subcommand("page", "Print a page as it is in its file");
  AddPageOptions(*page, page_request);

  TopOptions top_options;
  CLI::App* top = app.add_subcommand("top", "Watch a running server");
  AddTopOptions(*top, top_options);

  CLI11_PARSE(app, argc, argv);
  if (serve->parsed()) return Serve(configuration);
  if (backup->parsed()) return Backup(source, target);
  if (log->parsed()) return InspectLog(log_request);
  if (page->parsed()) return InspectPage(page_request);
  if (top->parsed()) return Top(top_options);
  Settings settings = configuration.Load();
  ConfigureProcess(settings);
  return check->parsed() ? Check(std::move(settings)) : Restore(request, settings);
}

}  // namespace
}  // namespace throngdb::inline cli_layer

int main(int argc, char** argv) {
  try {
    return throngdb::Main(argc, argv);
  } catch (const throngdb::Error& error) {
    const throngdb::Diagnostic& diagnostic = error.diagnostic();
    fmt::print(stderr, "throngdb: {}\n", diagnostic.message);
    for (const std::string& line : {diagnostic.detail, diagnostic.hint}) {
      if (!line.empty()) fmt::print(stderr, "{}\n", line);
    }
  } catch (const std::exception& error) {
    fmt::print(stderr, "throngdb: {}\n", error.what());
  }
  return 1;
}
