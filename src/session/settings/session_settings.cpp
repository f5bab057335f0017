#include "session/settings/session_settings.h"

#include <vector>

#include "parser/ast_utility.h"
#include "session/transaction/transaction_block.h"
#include "transaction/locks/locker.h"
#include "types/strings/encoding.h"
#include "types/strings/quoting.h"

namespace throngdb::inline session_layer {
namespace {

using enum SettingDefinition::Flag;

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
void SessionSettings::LogIn(const Role& role, Requested requested, bool is_server) {
  login_role_ = role.oid;
  stored_.SetInternal("session_authorization", role.name, SettingScope::kDefault);
  stored_.SetInternal("is_superuser", OnOff(role.superuser), SettingScope::kDefault);
  const Oid database = statement_.catalog().database();
  std::vector<ScopedSetting> stored = statement_.catalog().Get<Database>(database).settings;
  for (const Oid scope : {Oid{0}, database}) {
    for (const ScopedSetting& setting : role.settings) {
      if (setting.database == scope) stored.push_back(setting);
    }
  }
  if (is_server) {
    stored = {{.name = "statement_timeout", .value = "0"},
              {.name = "transaction_timeout", .value = "0"},
              {.name = "default_transaction_read_only", .value = "off"}};
  }
  for (const ScopedSetting& setting : stored) {
    try {
      // Whoever stored it had the right to.
      if (MaySet(setting.name)) {
        Set(setting.name, setting.value, SettingScope::kDefault);
      } else {
        stored_.Set(setting.name, setting.value, SettingScope::kDefault);
      }
    } catch (const Error& error) {
      statement_.notices().SendNotice(NoticeLevel::kWarning, error.diagnostic());
    }
  }
  for (const auto& [name, value] : requested) Set(name, value, SettingScope::kDefault);
  ApplyChanges();
}

void SessionSettings::Set(std::string_view name, std::optional<std::string_view> text,
                          SettingScope scope) {
  const SettingDefinition* definition = FindSettingDefinition(name);
  if (definition != nullptr) name = definition->name;
  if (definition != nullptr && definition->Has(kOfTransaction)) {
    return SetTransactionSetting(*definition, text);
  }
  RequireMaySet(name);
  if (name == "default_tablespace" && text && !text->empty() &&
      statement_.catalog_session().Refresh().FindTablespace(*text) == nullptr) {
    throw InvalidSettingValue(name, *text)
        .Detail(fmt::format("Tablespace \"{}\" does not exist.", *text));
  }
  if (name == "application_name" && scope != SettingScope::kDefault && text &&
      text->size() > kMaxNameBytes) {
    const std::string_view kept = ClipToBytes(*text, kMaxNameBytes);
    statement_.notices().SendNotice(
        NoticeLevel::kNotice,
        Error(sqlstate::kNameTooLong, R"(identifier "{}" will be truncated to "{}")", *text, kept)
            .diagnostic());
    text = kept;
  }
  if (name == "role" || name == "session_authorization") {
    SetIdentity(name, text, scope);
  } else {
    stored_.Set(name, text, scope);
  }
  ApplyChanges();
}

bool SessionSettings::MaySet(std::string_view name) {
  const SettingDefinition* definition = FindSettingDefinition(name);
  return definition == nullptr || !definition->Has(kSuperuser) || statement_.access().superuser();
}

void SessionSettings::RequireMaySet(std::string_view name) {
  if (!MaySet(name))
    throw Error(sqlstate::kInsufficientPrivilege, "permission denied to set parameter \"{}\"",
                name);
}

bool SessionSettings::MaySee(const SettingDefinition& definition) {
  return !definition.Has(kPath) || statement_.access().HasPowersOf(kReadAllSettingsRole);
}

void SessionSettings::SetTransactionSetting(const SettingDefinition& definition,
                                            std::optional<std::string_view> text) {
  const std::string value = NormalizeSetting(definition, text.value_or(definition.initial));
  ast::TransactionModes modes;
  if (definition.name == "transaction_isolation") modes.isolation = IsolationNamed(value);
  if (definition.name == "transaction_read_only") modes.read_only = value == "on";
  if (definition.name == "transaction_deferrable") modes.deferrable = value == "on";
  if (block_.in_transaction()) block_.SetModes(modes);
}

void SessionSettings::RollbackTo(size_t savepoint) {
  stored_.RollbackTo(savepoint);
  ApplyChanges();
}

void SessionSettings::SetIdentity(std::string_view name, std::optional<std::string_view> text,
                                  SettingScope scope) {
  const CatalogView& view = statement_.catalog_session().Refresh();
  statement_.RequireUnrestricted(fmt::format("set parameter \"{}\"", name));
  if (statement_.is_acting())
    throw Error(sqlstate::kInsufficientPrivilege,
                "cannot set parameter \"{}\" within security-definer function", name);
  const std::string value(text.value_or(stored_.ResetValue(name)));
  Oid becomes = name == "role" ? statement_.session_role() : login_role_;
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
  stored_.Set(name, value, scope);
  if (name != "role") stored_.Set("role", "none", scope);
  stored_.SetInternal("is_superuser", OnOff(Access(view, becomes).superuser()), scope);
}

void SessionSettings::Apply() {
  applied_version_ = stored_.version();
  const SettingValues& values = stored_.values();
  statement_.context().settings = values.format;
  statement_.spill_quota().limit_bytes = values.temporary_file_bytes;
  statement_.transaction().locker().lock_timeout = values.lock_timeout;
  statement_.transaction().locker().deadlock_timeout = values.deadlock_timeout;
  block_.FollowTimeout();
  // A role that has been renamed or dropped meanwhile stays what it was.
  const auto resolve = [&](std::string_view setting, Oid otherwise) {
    const Role* role = statement_.catalog().FindRole(stored_.Get(setting));
    return role != nullptr ? role->oid : otherwise;
  };
  const Oid session = resolve("session_authorization", statement_.session_role());
  statement_.SetRoles(
      session, stored_.Get("role") == "none" ? session : resolve("role", statement_.chosen_role()));
}

std::optional<std::string_view> SessionSettings::KeptValue(std::string_view name) const {
  const TransactionBlock::Modes& modes = block_.modes();
  if (name == "transaction_isolation") return IsolationName(modes.isolation);
  if (name == "transaction_read_only") return OnOff(modes.read_only);
  if (name == "transaction_deferrable") return OnOff(modes.deferrable);
  if (name != "lc_collate" && name != "lc_ctype") return stored_.Find(name);
  const CatalogView& catalog = statement_.catalog();
  const Locale& locale = catalog.Get<Database>(catalog.database()).locale;
  return name == "lc_collate" ? locale.collate : locale.ctype;
}

std::optional<std::string> SessionSettings::Show(std::string_view name) {
  if (const SettingDefinition* definition = FindSettingDefinition(name)) {
    if (!MaySee(*definition)) {
      throw Error(sqlstate::kInsufficientPrivilege,
                  "must be superuser or have privileges of pg_read_all_settings to examine \"{}\"",
                  definition->name);
    }
    return DisplaySetting(*definition, *KeptValue(definition->name));
  }
  return std::optional<std::string>(stored_.Find(name));
}

ScopedSetting SessionSettings::CheckSetting(const ast::Set& statement) {
  const SettingDefinition* definition = FindSettingDefinition(statement.name);
  ScopedSetting setting{0, std::string(definition != nullptr ? definition->name : statement.name)};
  const std::optional<std::string> text = ValueGivenBy(statement);
  RequireMaySet(setting.name);
  Settings(stored_.server()).Set(setting.name, text, SettingScope::kSession);
  setting.value = text.value_or("");
  return setting;
}

std::optional<std::string> SessionSettings::ValueGivenBy(const ast::Set& statement) {
  if (statement.action == ast::Set::Action::kValue) return JoinArguments(statement);
  return statement.action == ast::Set::Action::kFromCurrent ? Show(statement.name) : std::nullopt;
}

void SessionSettings::ResetAll() {
  stored_.ResetAll();
  ApplyChanges();
}

void SessionSettings::Rebase(std::shared_ptr<const Settings> server) {
  stored_.Rebase(std::move(server));
  ApplyChanges();
}

void SessionSettings::RunWithSettingsOf(const Routine& routine, FunctionRef<void()> work) {
  const size_t outer = stored_.TakeSavepoint();
  for (const auto& [name, value] : routine.settings) Set(name, value, SettingScope::kTransaction);
  work();
  stored_.EndLocalChanges(outer);
  ApplyChanges();
}

}  // namespace throngdb::inline session_layer
