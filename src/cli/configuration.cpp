#include "cli/configuration.h"

#include <algorithm>
#include <system_error>

#include "base/log.h"
#include "runtime/machine.h"
#include "runtime/memory_account.h"
#include "server/listener.h"

namespace throngdb::inline cli_layer {
namespace {

using enum SettingDefinition::Flag;

void Apply(Settings& settings, const SettingAssignment& assignment, std::string_view source) {
  try {
    const SettingDefinition* definition = FindSettingDefinition(assignment.name);
    if (definition != nullptr && definition->Has(kIdentity | kOfTransaction)) {
      throw Error(sqlstate::kCantChangeRuntimeParam, "{} can be set only in a session",
                  assignment.name);
    }
    const bool is_path =
        definition != nullptr && definition->Has(kPath) && !assignment.value.empty();
    settings.Set(assignment.name,
                 is_path ? std::filesystem::absolute(assignment.base / assignment.value).string()
                         : assignment.value,
                 SettingScope::kDefault);
    settings.SetOrigin(assignment.name, {source});
  } catch (Error& error) {
    error.diagnostic().message.insert(0, assignment.place + ": ");
    throw;
  }
}

void FillInDefaults(Settings& settings) {
  const auto fill = [&](std::string_view name, const std::string& value) {
    if (settings.OriginOf(name).source == "default")
      settings.Set(name, value, SettingScope::kDefault);
  };
  const auto fill_size = [&](std::string_view name, int64_t bytes) {
    constexpr int64_t kMegabyte = 1 << 20;
    const SettingDefinition& definition = *FindSettingDefinition(name);
    fill(name, std::to_string(std::clamp(bytes / kMegabyte * kMegabyte / UnitSize(definition),
                                         definition.minimum, definition.maximum)));
  };
  const Capacity capacity = AvailableCapacity();
  const auto memory = static_cast<int64_t>(capacity.memory_bytes);
  fill("workers", std::to_string(capacity.cores));
  fill("unix_socket_directories", DefaultSocketDirectory());
  fill("superuser_reserved_connections",
       std::to_string(std::min(settings.Number("superuser_reserved_connections"),
                               settings.Number("max_connections") - 1)));
  fill_size("shared_buffers", memory / 4);
  const int64_t pool = settings.Bytes("shared_buffers");
  fill_size("total_memory_limit", std::max(memory - pool, memory / 4) / 2);
  fill_size("query_memory_limit", settings.Bytes("total_memory_limit") / 2);
  fill_size("work_mem",
            std::min(settings.Bytes("work_mem"), settings.Bytes("query_memory_limit") / 8));
  // A checkpoint may write all of memory, so it should not come after less log than that.
  fill_size("max_wal_size", std::max(pool, settings.Bytes("max_wal_size")));
}

}  // namespace

Settings Configuration::Load() const {
  const auto apply_given = [&](Settings& settings) {
    for (const SettingAssignment& assignment : given_) Apply(settings, assignment, "command line");
  };
  Settings settings;
  apply_given(settings);
  std::string file(settings.Get("config_file"));
  const std::string usual = fmt::format("{}/throngdb.conf", settings.Get("data_directory"));
  if (std::error_code ignored; file.empty() && std::filesystem::exists(usual, ignored))
    file = usual;
  if (!file.empty()) {
    for (const SettingAssignment& assignment : ReadConfigurationFile(file))
      Apply(settings, assignment, "configuration file");
    apply_given(settings);
    settings.Set("config_file", file, SettingScope::kDefault);
  }
  if (settings.Get("data_directory").empty())
    throw Error(sqlstate::kInvalidParameterValue, "--data must name a folder");
  FillInDefaults(settings);
  settings.SetInternal("ssl", settings.Get("ssl_cert_file").empty() ? "off" : "on",
                       SettingScope::kDefault);
  return settings;
}

Settings AsFarAsReloadable(Settings fresh, const Settings& first, const Settings& running) {
  for (const SettingDefinition& definition : SettingDefinitions()) {
    const std::string_view name = definition.name;
    if (!definition.Has(kAtStart) || name == "config_file") continue;
    const bool changed = fresh.Get(name) != first.Get(name);
    if (changed)
      Log(LogLevel::kWarning, "parameter \"{}\" cannot be changed without restarting the server",
          name);
    fresh.Set(name, running.Get(name), SettingScope::kDefault);
    fresh.SetOrigin(name, {running.OriginOf(name).source, changed});
  }
  return fresh;
}

void ConfigureProcess(const Settings& settings) {
  constexpr std::string_view kLevels[] = {"debug", "info", "warning", "error"};
  ConfigureLog(
      static_cast<LogLevel>(std::ranges::find(kLevels, settings.Get("log_min_messages")) - kLevels),
      settings.Get("log_format") == "json" ? LogFormat::kJson : LogFormat::kText);
  MemoryAccount::SetProcessLimit(settings.Bytes("total_memory_limit"));
}

}  // namespace throngdb::inline cli_layer
