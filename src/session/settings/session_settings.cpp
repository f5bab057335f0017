// SET, RESET and SHOW, and the settings that are more than a stored value.
#include <array>

#include "session/session.h"
#include "transaction/locks/locker.h"
#include "types/strings/encoding.h"
#include "types/strings/quoting.h"

namespace throngdb {
namespace {

using enum SettingDefinition::Flag;

std::string_view OnOff(bool truth) { return truth ? "on" : "off"; }

std::string JoinArguments(const ast::Set& statement) {
  const SettingDefinition* definition = FindSettingDefinition(statement.name);
  const auto has = [&](int flag) { return definition != nullptr && definition->Has(flag); };
  if (statement.arguments.size() > 1 && !has(kList)) {
    throw Error(sqlstate::kInvalidParameterValue, "SET {} takes only one argument", statement.name);
  }
  std::string text;
  for (const ast::Set::Argument& argument : statement.arguments) {
    if (&argument != statement.arguments.data()) text += ", ";
    text += has(kNameList) && !argument.is_number ? QuoteIdentifier(argument.text)
                                                  : std::string(argument.text);
  }
  return text;
}

}  // namespace

// Later sources win: the database, the role, the role in this database, and then the client.
void Session::ApplyStartupSettings(const Role& role, const SessionRequest& request) {
  own_settings.SetInternal("session_authorization", role.name, SettingScope::kDefault);
  own_settings.SetInternal("is_superuser", OnOff(role.superuser), SettingScope::kDefault);
  const Oid database = catalog().database();
  const Locale& locale = catalog().Get<Database>(database).locale;
  own_settings.SetInternal("lc_collate", locale.collate, SettingScope::kDefault);
  own_settings.SetInternal("lc_ctype", locale.ctype, SettingScope::kDefault);
  std::vector<ScopedSetting> stored = catalog().Get<Database>(database).settings;
  for (const Oid scope : {Oid{0}, database}) {
    for (const ScopedSetting& setting : role.settings) {
      if (setting.database == scope) stored.push_back(setting);
    }
  }
  if (request.is_server) {
    stored = {{.name = "statement_timeout", .value = "0"},
              {.name = "default_transaction_read_only", .value = "off"}};
  }
  for (const ScopedSetting& setting : stored) {
    try {
      // Whoever stored it had the right to.
      if (MaySet(setting.name)) {
        SetSetting(setting.name, setting.value, SettingScope::kDefault);
      } else {
        own_settings.Set(setting.name, setting.value, SettingScope::kDefault);
      }
    } catch (const Error& error) {
      SendNotice(NoticeLevel::kWarning, error.diagnostic());
    }
  }
  for (const auto& [name, value] : request.settings)
    SetSetting(name, value, SettingScope::kDefault);
  NoticeSettingChanges();
}

void Session::SetSetting(std::string_view name, std::optional<std::string_view> text,
                         SettingScope scope) {
  const SettingDefinition* definition = FindSettingDefinition(name);
  if (definition != nullptr) name = definition->name;
  if (definition != nullptr && definition->Has(kOfTransaction)) {
    return SetTransactionSetting(*definition, text);
  }
  RequireMaySet(name);
  if (name == "default_tablespace" && text && !text->empty() &&
      own_catalog.Refresh().FindTablespace(*text) == nullptr) {
    throw InvalidSettingValue(name, *text)
        .Detail(fmt::format("Tablespace \"{}\" does not exist.", *text));
  }
  if (name == "application_name" && scope != SettingScope::kDefault && text &&
      text->size() > kMaxNameBytes) {
    const std::string_view kept = ClipToBytes(*text, kMaxNameBytes);
    SendNotice(
        NoticeLevel::kNotice,
        Error(sqlstate::kNameTooLong, R"(identifier "{}" will be truncated to "{}")", *text, kept)
            .diagnostic());
    text = kept;
  }
  if (name == "role" || name == "session_authorization") {
    SetIdentity(name, text, scope);
  } else {
    own_settings.Set(name, text, scope);
  }
  NoticeSettingChanges();
}

bool Session::MaySet(std::string_view setting) {
  const SettingDefinition* definition = FindSettingDefinition(setting);
  return definition == nullptr || !definition->Has(kSuperuser) || access().superuser();
}

void Session::RequireMaySet(std::string_view name) {
  if (!MaySet(name))
    throw Error(sqlstate::kInsufficientPrivilege, "permission denied to set parameter \"{}\"",
                name);
}

bool Session::MaySee(const SettingDefinition& definition) {
  return !definition.Has(kPath) || access().HasPowersOf(kReadAllSettingsRole);
}

void Session::SetTransactionSetting(const SettingDefinition& definition,
                                    std::optional<std::string_view> text) {
  const std::string value = NormalizeSetting(definition, text.value_or(definition.initial));
  ast::TransactionModes modes;
  if (definition.name == "transaction_isolation") modes.isolation = IsolationNamed(value);
  if (definition.name == "transaction_read_only") modes.read_only = value == "on";
  if (definition.name == "transaction_deferrable") modes.deferrable = value == "on";
  if (in_transaction()) block_.SetModes(modes);
}

void Session::RollbackTo(size_t mark) {
  own_settings.RollbackTo(mark);
  NoticeSettingChanges();
}

void Session::SetIdentity(std::string_view name, std::optional<std::string_view> text,
                          SettingScope scope) {
  const CatalogView& view = own_catalog.Refresh();
  RequireUnrestricted(fmt::format("set parameter \"{}\"", name));
  if (is_acting())
    throw Error(sqlstate::kInsufficientPrivilege,
                "cannot set parameter \"{}\" within security-definer function", name);
  const std::string value(text.value_or(own_settings.ResetValue(name)));
  Oid becomes = name == "role" ? session_role() : login_role_;
  if (text && (name != "role" || value != "none")) {
    const Role* role = view.FindRole(value);
    if (role == nullptr) {
      throw Error(sqlstate::kInvalidParameterValue, "role \"{}\" does not exist", value);
    }
    const bool allowed =
        Access(view, becomes).superuser() ||
        (name == "role" ? MayBecome(view, becomes, role->oid) : role->oid == becomes);
    if (!allowed) {
      throw Error(sqlstate::kInsufficientPrivilege, "permission denied to set {} \"{}\"",
                  name == "role" ? name : "session authorization", value);
    }
    becomes = role->oid;
  }
  own_settings.Set(name, value, scope);
  if (name != "role") own_settings.Set("role", "none", scope);
  own_settings.SetInternal("is_superuser", OnOff(Access(view, becomes).superuser()), scope);
}

void Session::ApplySettings() {
  applied_settings_ = own_settings.version();
  const SettingValues& values = own_settings.values();
  context().settings = values.format;
  spill_quota().limit_bytes = values.temporary_file_bytes;
  own_transaction.locker().lock_timeout = values.lock_timeout;
  own_transaction.locker().deadlock_timeout = values.deadlock_timeout;
  // A role that has been renamed or dropped meanwhile stays what it was.
  const auto resolve = [&](std::string_view setting, Oid otherwise) {
    const Role* role = catalog().FindRole(own_settings.Get(setting));
    return role != nullptr ? role->oid : otherwise;
  };
  const Oid session = resolve("session_authorization", session_role());
  SetRoles(session, own_settings.Get("role") == "none" ? session : resolve("role", chosen_role()));
}

void Session::ReportSettings() {
  reported_settings_ = own_settings.version();
  size_t index = 0;
  for (const SettingDefinition& definition : SettingDefinitions()) {
    if (!definition.Has(kReported)) continue;
    const std::string_view value = own_settings.Get(definition.name);
    const bool first_report = index == reported_values_.size();
    if (first_report) reported_values_.emplace_back();
    std::string& reported = reported_values_[index++];
    if (!first_report && reported == value) continue;
    reported = value;
    client_.SendSetting(definition.name, value);
  }
}

std::optional<std::string_view> Session::KeptSetting(std::string_view name) const {
  const TransactionBlock::Modes& modes = block_.modes();
  if (name == "transaction_isolation") return IsolationName(modes.isolation);
  if (name == "transaction_read_only") return OnOff(modes.read_only);
  if (name == "transaction_deferrable") return OnOff(modes.deferrable);
  return own_settings.Find(name);
}

std::optional<std::string> Session::Show(std::string_view name) {
  if (const SettingDefinition* definition = FindSettingDefinition(name)) {
    if (!MaySee(*definition)) {
      throw Error(sqlstate::kInsufficientPrivilege,
                  "must be superuser or have privileges of pg_read_all_settings to examine \"{}\"",
                  definition->name);
    }
    return DisplaySetting(*definition, *KeptSetting(definition->name));
  }
  return std::optional<std::string>(own_settings.Find(name));
}

ScopedSetting Session::CheckSetting(const ast::Set& statement) {
  const SettingDefinition* definition = FindSettingDefinition(statement.name);
  ScopedSetting setting{0, std::string(definition != nullptr ? definition->name : statement.name)};
  std::optional<std::string> text;
  if (statement.action == ast::Set::Action::kValue) text = JoinArguments(statement);
  if (statement.action == ast::Set::Action::kFromCurrent) text = Show(statement.name);
  RequireMaySet(setting.name);
  Settings(own_settings.server()).Set(setting.name, text, SettingScope::kSession);
  setting.value = text.value_or("");
  return setting;
}

void Session::WarnOutsideBlock(std::string_view command) {
  if (in_transaction_block()) return;
  SendNotice(NoticeLevel::kWarning, OutsideTransactionBlock(command).diagnostic());
}

void Session::RunSet(const ast::Set& statement) {
  using enum ast::Set::Action;
  if (statement.local) WarnOutsideBlock("SET LOCAL");
  if (statement.action == kResetAll) return own_settings.ResetAll();
  std::optional<std::string> text;
  if (statement.action == kValue) text = JoinArguments(statement);
  if (statement.action == kFromCurrent) text = Show(statement.name);
  SetSetting(statement.name, text,
             statement.local ? SettingScope::kTransaction : SettingScope::kSession);
}

void Session::RunSetTransaction(const ast::SetTransaction& statement) {
  const ast::TransactionModes& modes = statement.modes;
  if (!statement.session_default) {
    WarnOutsideBlock("SET TRANSACTION");
    if (statement.snapshot) block_.ImportSnapshot(*statement.snapshot);
    return block_.SetModes(modes);
  }
  const auto set = [&](std::string_view name, std::string_view value) {
    own_settings.Set(name, value, SettingScope::kSession);
  };
  if (modes.isolation) set("default_transaction_isolation", IsolationName(*modes.isolation));
  if (modes.read_only) set("default_transaction_read_only", OnOff(*modes.read_only));
  if (modes.deferrable) set("default_transaction_deferrable", OnOff(*modes.deferrable));
}

void Session::RunShow(const ast::Show& statement, RowSink sink) {
  if (statement.name != "all") {
    const std::optional<std::string> value = Show(statement.name);
    if (!value) throw UnknownSetting(statement.name);
    return sink(std::array{Value::Bytes(*value)});
  }
  for (const SettingDefinition& definition : SettingDefinitions()) {
    if (definition.Has(kIdentity) || !MaySee(definition)) continue;
    sink(std::array{Value::Bytes(definition.name), Value::Bytes(*Show(definition.name)),
                    Value::Bytes(definition.description)});
  }
}

}  // namespace throngdb
