#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdio>
#include <filesystem>
#include <map>

#include "base/error.h"
#include "base/log.h"
#include "cli/commands.h"
#include "runtime/runtime.h"
#include "server/listener.h"
#include "session/settings.h"

namespace throngdb {
namespace {

// A flag is a short way to give a setting.
struct Flag {
  const char* name;
  const char* setting;
  const char* value_name;
  const char* help;
  bool only_for_serve;
};

constexpr Flag kFlags[] = {
    {"--data", "data_directory", "DIR", "The data folder", false},
    {"--wal-dir", "wal_directory", "DIR", "A folder of its own for the write-ahead log", false},
    {"--memory", "shared_buffers", "SIZE", "The size of the buffer pool [2GB]", false},
    {"--port", "port", "PORT", "The TCP port [5432]", true},
    {"--listen", "listen_addresses", "HOSTS", "Addresses, separated by commas [127.0.0.1]", true},
    {"--workers", "workers", "N", "Worker threads [one for each core]", true},
};

struct Arguments {
  std::map<const Flag*, std::string> flags;
  std::vector<std::string> assignments;
  std::string auth = "trust";
};

void AddOptions(CLI::App& command, bool serves, Arguments& arguments) {
  for (const Flag& flag : kFlags) {
    if (flag.only_for_serve && !serves) continue;
    command
        .add_option_function<std::string>(
            flag.name, [&](const std::string& value) { arguments.flags[&flag] = value; }, flag.help)
        ->type_name(flag.value_name)
        ->required(&flag == kFlags);
  }
  if (serves) {
    command.add_option("--auth", arguments.auth, "How clients are authenticated [trust]")
        ->type_name("METHOD");
  }
  command.add_option("-c", arguments.assignments, "Any setting; may be repeated")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
}

// Errors name `flag`.
void Assign(Settings& settings, std::string_view flag, std::string_view name,
            std::string_view value) {
  try {
    const SettingDefinition* definition = FindSettingDefinition(name);
    if (definition != nullptr &&
        definition->Has(SettingDefinition::kIdentity | SettingDefinition::kOfTransaction)) {
      throw Error(sqlstate::kCantChangeRuntimeParam, "{} can be set only in a session", name);
    }
    settings.Set(name, value, SettingScope::kDefault);
  } catch (Error& error) {
    error.diagnostic().message.insert(0, fmt::format("{}: ", flag));
    throw;
  }
}

Settings SettingsOf(const Arguments& arguments) {
  if (arguments.auth != "trust") {
    throw Unsupported(fmt::format("--auth {}", arguments.auth)).Hint("The only method is trust.");
  }
  Settings settings;
  settings.Set("workers", std::to_string(AvailableCores()), SettingScope::kDefault);
  settings.Set("unix_socket_directories", DefaultSocketDirectory(), SettingScope::kDefault);
  for (const auto& [flag, value] : arguments.flags) {
    Assign(settings, flag->name, flag->setting, value);
  }
  // A checkpoint may write all of memory, so it should not come after less log than that.
  const auto log_kilobytes =
      std::max(settings.Number("shared_buffers"), settings.Number("max_wal_size"));
  settings.Set("max_wal_size", std::to_string(log_kilobytes), SettingScope::kDefault);
  for (const std::string_view assignment : arguments.assignments) {
    const size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) {
      throw Error(sqlstate::kSyntaxError, "-c takes name=value, not \"{}\"", assignment);
    }
    Assign(settings, "-c", assignment.substr(0, equals), assignment.substr(equals + 1));
  }
  if (settings.Get("data_directory").empty()) {
    throw Error(sqlstate::kInvalidParameterValue, "--data must name a folder");
  }
  for (const std::string_view name : {"data_directory", "wal_directory"}) {
    if (settings.Get(name).empty()) continue;
    settings.Set(name, std::filesystem::absolute(settings.Get(name)).string(),
                 SettingScope::kDefault);
  }
  return settings;
}

LogLevel LogLevelNamed(std::string_view name) {
  if (name == "debug") return LogLevel::kDebug;
  if (name == "info") return LogLevel::kInfo;
  return name == "warning" ? LogLevel::kWarning : LogLevel::kError;
}

int Main(int argc, char** argv) {
  CLI::App app("A PostgreSQL-compatible transaction server.", "throngdb");
  app.set_version_flag("--version", "throngdb " THRONGDB_VERSION);
  app.require_subcommand(1);
  Arguments arguments;
  CLI::App* serve = app.add_subcommand("serve", "Serve a data folder, creating it if need be");
  AddOptions(*serve, /*serves=*/true, arguments);
  CLI::App* check = app.add_subcommand("check", "Verify a data folder that is not being served");
  AddOptions(*check, /*serves=*/false, arguments);
  CLI11_PARSE(app, argc, argv);

  Settings settings = SettingsOf(arguments);
  SetLogLevel(LogLevelNamed(settings.Get("log_min_messages")));
  return serve->parsed() ? Serve(std::move(settings)) : Check(std::move(settings));
}

}  // namespace
}  // namespace throngdb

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
