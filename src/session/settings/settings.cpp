#include "session/settings/settings.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/edit_distance.h"
#include "base/error.h"
#include "catalog/object.h"
#include "types/core/unsupported.h"

namespace throngdb::inline session_layer {
namespace {

using enum SettingDefinition::Flag;

std::string KeyOf(std::string_view name) { return absl::AsciiStrToLower(std::string(name)); }

void CheckCustomName(std::string_view name) {
  if (name.find('.') == std::string_view::npos) throw UnknownSetting(name);
  bool at_word_start = true;
  bool valid = true;
  for (const char byte : name) {
    const bool letter = absl::ascii_isalpha(byte) || byte == '_' || !absl::ascii_isascii(byte);
    valid &=
        letter || (!at_word_start && (absl::ascii_isdigit(byte) || byte == '$' || byte == '.'));
    at_word_start = byte == '.';
  }
  if (!valid || at_word_start) {
    throw Error(sqlstate::kInvalidName, "invalid configuration parameter name \"{}\"", name)
        .Detail("Custom parameter names must be two or more simple identifiers separated by dots.");
  }
}

}  // namespace

Settings::Settings() {
  for (const SettingDefinition& definition : SettingDefinitions()) {
    Entry& entry = entries_[KeyOf(definition.name)];
    entry.definition = &definition;
    Assign(entry, std::string(definition.initial), SettingScope::kDefault);
  }
}

const Settings::Entry* Settings::FindEntry(std::string_view name) const {
  const std::string key = KeyOf(name);
  for (const Settings* level = this; level != nullptr; level = level->server_.get()) {
    const auto found = level->entries_.find(key);
    if (found != level->entries_.end()) return &found->second;
  }
  return nullptr;
}

Settings::Entry& Settings::OwnEntry(std::string_view name) {
  const Entry* known = FindEntry(name);
  if (known == nullptr) CheckCustomName(name);
  return entries_.try_emplace(KeyOf(name), known != nullptr ? *known : Entry{}).first->second;
}

std::optional<std::string_view> Settings::Find(std::string_view name) const {
  const Entry* entry = FindEntry(name);
  if (entry == nullptr) return std::nullopt;
  return entry->current;
}

std::string_view Settings::Get(std::string_view name) const {
  if (const std::optional<std::string_view> value = Find(name)) return *value;
  throw UnknownSetting(name);
}

int64_t Settings::Bytes(std::string_view name) const {
  return Number(name) * UnitSize(*FindSettingDefinition(name));
}

std::chrono::milliseconds Settings::Time(std::string_view name) const {
  return std::chrono::milliseconds(Number(name) * UnitSize(*FindSettingDefinition(name)) / 1000);
}

std::string_view Settings::ResetValue(std::string_view name) const {
  const Entry* entry = FindEntry(name);
  return entry != nullptr ? std::string_view(entry->reset) : std::string_view();
}

void Settings::Set(std::string_view name, std::optional<std::string_view> text,
                   SettingScope scope) {
  Entry& entry = OwnEntry(name);
  const SettingDefinition* definition = entry.definition;
  if (definition == nullptr) return Assign(entry, std::string(text.value_or(entry.reset)), scope);
  if (definition->Has(kInternal)) {
    throw Error(sqlstate::kCantChangeRuntimeParam, "parameter \"{}\" cannot be changed",
                definition->name);
  }
  if (definition->Has(kAtStart) && server_ != nullptr) {
    throw Error(sqlstate::kCantChangeRuntimeParam,
                "parameter \"{}\" cannot be changed without restarting the server",
                definition->name);
  }
  if (definition->Has(kAtReload) && server_ != nullptr) {
    throw Error(sqlstate::kCantChangeRuntimeParam, "parameter \"{}\" cannot be changed now",
                definition->name);
  }
  std::string value = text ? NormalizeSetting(*definition, *text) : entry.reset;
  if (definition->Has(kOnlyDefault) && value != definition->initial) {
    throw Unsupported(fmt::format("setting {} to \"{}\"", definition->name, value));
  }
  Assign(entry, std::move(value), scope);
}

void Settings::SetInternal(std::string_view name, std::string_view value, SettingScope scope) {
  Assign(OwnEntry(name), std::string(value), scope);
}

void Settings::Assign(Entry& entry, std::string value, SettingScope scope) {
  const SettingDefinition* definition = entry.definition;
  if (definition != nullptr && definition->apply != nullptr && !definition->apply(value, values_)) {
    throw InvalidSettingValue(definition->name, value);
  }
  if (scope == SettingScope::kDefault) {
    entry.reset = value;
    entry.has_own_reset = server_ != nullptr;
  } else {
    undo_.push_back({&entry, entry.current, entry.after_commit});
  }
  if (scope != SettingScope::kTransaction) entry.after_commit = value;
  entry.current = std::move(value);
  ++version_;
}

void Settings::Rebase(std::shared_ptr<const Settings> server) {
  server_ = std::move(server);
  values_ = server_->values_;
  for (auto& [name, entry] : entries_) {
    if (!entry.has_own_reset) {
      const bool follows = entry.current == entry.reset;
      entry.reset = server_->ResetValue(name);
      if (follows) entry.current = entry.after_commit = entry.reset;
    }
    if (entry.definition != nullptr && entry.definition->apply != nullptr)
      entry.definition->apply(entry.current, values_);
  }
  ++version_;
}

void Settings::ResetAll() {
  for (auto& [name, entry] : entries_) {
    if (entry.definition != nullptr && entry.definition->Has(kIdentity)) continue;
    if (entry.current != entry.reset || entry.after_commit != entry.reset) {
      Assign(entry, entry.reset, SettingScope::kSession);
    }
  }
}

void Settings::Restore(Entry& entry, std::string value) {
  if (value == entry.current) return;
  if (entry.definition != nullptr && entry.definition->apply != nullptr) {
    entry.definition->apply(value, values_);
  }
  entry.current = std::move(value);
  ++version_;
}

void Settings::RollbackTo(size_t savepoint) {
  for (; undo_.size() > savepoint; undo_.pop_back()) {
    Undo& undo = undo_.back();
    Restore(*undo.entry, std::move(undo.current));
    undo.entry->after_commit = std::move(undo.after_commit);
  }
}

void Settings::EndLocalChanges(size_t savepoint) {
  for (size_t i = undo_.size(); i-- > savepoint;) {
    Entry& entry = *undo_[i].entry;
    if (entry.after_commit != undo_[i].after_commit) {
      Restore(entry, entry.after_commit);
      continue;
    }
    Restore(entry, std::move(undo_[i].current));
    undo_.erase(undo_.begin() + static_cast<ptrdiff_t>(i));
  }
}

void Settings::KeepSessionValues() {
  for (const Undo& undo : undo_) Restore(*undo.entry, undo.entry->after_commit);
  undo_.clear();
}

Error UnknownSetting(std::string_view name) {
  const std::string key = KeyOf(name.substr(0, kMaxNameBytes));
  if (IsUnsupportedSetting(key)) return Unsupported(fmt::format("the setting \"{}\"", key));
  const auto distance = [&](const SettingDefinition& known) {
    return EditDistance(KeyOf(known.name), key);
  };
  const SettingDefinition& nearest = *std::ranges::min_element(SettingDefinitions(), {}, distance);
  return Error(sqlstate::kUndefinedObject, "unrecognized configuration parameter \"{}\"", name)
      .Hint(distance(nearest) <= key.size() / 2
                ? fmt::format("Perhaps you meant \"{}\".", nearest.name)
                : "");
}

}  // namespace throngdb::inline session_layer
