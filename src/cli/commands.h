// The commands of the `throngdb` program. Each returns the exit status, or throws.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "session/forward.h"

namespace throngdb::inline cli_layer {

class Configuration;

// Runs until SIGINT or SIGTERM, and reloads at SIGHUP.
int Serve(const Configuration& configuration);

// Verifies a data folder that no server is using, and prints each fault. Changes nothing.
int Check(Settings settings);

int Backup(const std::string& data, const std::string& target);

struct RestoreRequest {
  std::string backup;
  std::string archive;                   // Empty to restore the backup as it is.
  std::string time;                      // Empty for the end of the archive.
  std::optional<uint64_t> branch;        // Needed if the archive has more than one.
  std::vector<std::string> tablespaces;  // OLD=NEW
};
// `settings` name the new folders.
int Restore(const RestoreRequest& request, const Settings& settings);

struct LogInspection {
  std::string data;
  std::string log_directory;     // Empty for where the folder last had it.
  std::optional<uint64_t> from;  // Nothing for where a recovery would start.
  uint64_t limit = UINT64_MAX;   // Of records.
};
int InspectLog(const LogInspection& request);

struct PageInspection {
  std::string data;
  uint32_t file = 0;
  uint32_t page = 0;
};
int InspectPage(const PageInspection& request);

struct TopOptions {
  std::string host;  // Whatever is empty is left to libpq's environment.
  std::string port;
  std::string user;
  std::string database;
  double interval_seconds = 1;
  int frames = 0;  // 0 for no end.
};
int Top(const TopOptions& options);

}  // namespace throngdb::inline cli_layer
