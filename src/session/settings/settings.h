#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "session/settings/setting_definitions.h"

namespace throngdb::inline session_layer {

// How long a new value lasts.
enum class SettingScope : uint8_t {
  kDefault,      // It is also what RESET goes back to, and no rollback undoes it.
  kSession,      // SET
  kTransaction,  // SET LOCAL
};

// The server's settings, or a session's on top of them. A name with a dot is a custom setting.
//
// A session holds only what differs from the server's. Those never change once they are shared: a
// reload makes new ones.
class Settings {
 public:
  Settings();
  explicit Settings(std::shared_ptr<const Settings> server)
      : server_(std::move(server)), values_(server_->values_) {}

  const std::shared_ptr<const Settings>& server() const { return server_; }
  // Follows a reload, but for the values that the session has chosen. No transaction may be open.
  void Rebase(std::shared_ptr<const Settings> server);

  const SettingValues& values() const { return values_; }
  // Grows with every change.
  uint64_t version() const { return version_; }

  // The kept form of the value. Nothing if there is no such setting.
  std::optional<std::string_view> Find(std::string_view name) const;
  std::string_view Get(std::string_view name) const;
  int64_t Number(std::string_view name) const { return SettingNumber(Get(name)); }
  // Of a setting with a unit, whichever that is.
  int64_t Bytes(std::string_view name) const;
  std::chrono::milliseconds Time(std::string_view name) const;
  // What RESET would give.
  std::string_view ResetValue(std::string_view name) const;

  // No text stands for the value that RESET gives. Throws if it may not be set so.
  void Set(std::string_view name, std::optional<std::string_view> text, SettingScope scope);
  // As Set, for a value that the server works out and a client may not give.
  void SetInternal(std::string_view name, std::string_view value, SettingScope scope);
  void ResetAll();

  // Where one of the server's values came from, for pg_settings.
  struct Origin {
    std::string_view source = "default";
    bool awaits_restart = false;
  };
  Origin OriginOf(std::string_view name) const { return FindEntry(name)->origin; }
  void SetOrigin(std::string_view name, Origin origin) { OwnEntry(name).origin = origin; }

  size_t TakeSavepoint() const { return undo_.size(); }
  void RollbackTo(size_t savepoint);
  // Undoes SET LOCAL since the savepoint, and keeps SET.
  void EndLocalChanges(size_t savepoint);
  void Commit() {
    if (!undo_.empty()) KeepSessionValues();
  }

 private:
  struct Entry {
    const SettingDefinition* definition = nullptr;  // Null for a custom setting.
    std::string current;
    std::string after_commit;
    std::string reset;
    Origin origin;
    bool has_own_reset = false;
  };
  struct Undo {
    Entry* entry;
    std::string current;
    std::string after_commit;
  };

  const Entry* FindEntry(std::string_view name) const;
  Entry& OwnEntry(std::string_view name);
  void Assign(Entry& entry, std::string value, SettingScope scope);
  void Restore(Entry& entry, std::string value);
  void KeepSessionValues();

  std::shared_ptr<const Settings> server_;
  SettingValues values_;
  std::map<std::string, Entry, std::less<>> entries_;  // By lower-case name.
  std::vector<Undo> undo_;
  uint64_t version_ = 1;
};

Error UnknownSetting(std::string_view name);

}  // namespace throngdb::inline session_layer
