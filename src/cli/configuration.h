#pragma once

#include "cli/configuration_file.h"
#include "session/settings/settings.h"

namespace throngdb::inline cli_layer {

// Gathers the server's settings. Later sources win: the defaults, the file, the command line.
class Configuration {
 public:
  // `flag` is named in errors.
  void Give(std::string flag, std::string name, std::string value) {
    given_.push_back({std::move(flag), std::move(name), std::move(value)});
  }

  // Reads the file, and throws at anything that is wrong.
  Settings Load() const;

 private:
  std::vector<SettingAssignment> given_;
};

// `fresh`, but with the values of `running` for what only a restart changes. `first` is what Load
// gave at the start.
Settings AsFarAsReloadable(Settings fresh, const Settings& first, const Settings& running);

// Applies the settings that are the whole process's: the log's, and the limit of memory.
void ConfigureProcess(const Settings& settings);

}  // namespace throngdb::inline cli_layer
