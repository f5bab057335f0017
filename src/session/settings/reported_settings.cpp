#include "session/settings/reported_settings.h"

#include <string_view>
#include <utility>

namespace throngdb::inline session_layer {

void ReportedSettings::Compare(const Settings& settings, ClientOutput& output) {
  version_ = settings.version();
  std::string_view before = told_;
  std::string now;
  for (const SettingDefinition& definition : SettingDefinitions()) {
    if (!definition.Has(SettingDefinition::kReported)) continue;
    const std::string_view value = settings.Get(definition.name);
    const size_t end = before.find('\0');
    if (told_.empty() || before.substr(0, end) != value) output.SendSetting(definition.name, value);
    if (!told_.empty()) before.remove_prefix(end + 1);
    now.append(value).push_back('\0');
  }
  now.shrink_to_fit();
  told_ = std::move(now);
}

}  // namespace throngdb::inline session_layer
