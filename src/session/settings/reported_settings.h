#pragma once

#include <cstdint>
#include <string>

#include "session/protocol/client_output.h"
#include "session/settings/settings.h"

namespace throngdb::inline session_layer {

// Tells the client of changes to the settings that the protocol reports.
class ReportedSettings {
 public:
  // The first call sends them all.
  void SendChanges(const Settings& settings, ClientOutput& output) {
    if (version_ != settings.version()) Compare(settings, output);
  }

 private:
  void Compare(const Settings& settings, ClientOutput& output);

  uint64_t version_ = 0;
  std::string told_;  // The values in the order of their definitions, each ended by a zero byte.
};

}  // namespace throngdb::inline session_layer
