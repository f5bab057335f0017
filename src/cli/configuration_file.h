#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace throngdb::inline cli_layer {

struct SettingAssignment {
  std::string place;  // A flag, or a file and line.
  std::string name;
  std::string value;
  std::filesystem::path base;  // What a relative path starts from, if not the working directory.
};

// Reads a file in postgresql.conf's syntax, and those that it includes.
std::vector<SettingAssignment> ReadConfigurationFile(const std::filesystem::path& path);

}  // namespace throngdb::inline cli_layer
