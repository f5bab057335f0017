#include "session/settings/setting_statements.h"

#include <array>

#include "session/transaction/transaction_block.h"

namespace throngdb::inline session_layer {

void RunSet(const ast::Set& statement, SessionSettings& settings, TransactionBlock& block) {
  if (statement.local) block.WarnIfOutside("SET LOCAL");
  if (statement.action == ast::Set::Action::kResetAll) return settings.ResetAll();
  settings.Set(statement.name, settings.ValueGivenBy(statement),
               statement.local ? SettingScope::kTransaction : SettingScope::kSession);
}

void RunSetTransaction(const ast::SetTransaction& statement, SessionSettings& settings,
                       TransactionBlock& block) {
  const ast::TransactionModes& modes = statement.modes;
  if (!statement.session_default) {
    block.WarnIfOutside("SET TRANSACTION");
    if (statement.snapshot) block.ImportSnapshot(*statement.snapshot);
    return block.SetModes(modes);
  }
  const auto set = [&](std::string_view name, std::string_view value) {
    settings.Set(name, value, SettingScope::kSession);
  };
  if (modes.isolation) set("default_transaction_isolation", IsolationName(*modes.isolation));
  if (modes.read_only) set("default_transaction_read_only", OnOff(*modes.read_only));
  if (modes.deferrable) set("default_transaction_deferrable", OnOff(*modes.deferrable));
}

void RunShow(const ast::Show& statement, SessionSettings& settings, RowSink sink) {
  if (statement.name != "all") {
    const std::optional<std::string> value = settings.Show(statement.name);
    if (!value) throw UnknownSetting(statement.name);
    return sink(std::array{Value::Bytes(*value)});
  }
  for (const SettingDefinition& definition : SettingDefinitions()) {
    if (definition.Has(SettingDefinition::kIdentity) || !settings.MaySee(definition)) continue;
    sink(std::array{Value::Bytes(definition.name), Value::Bytes(*settings.Show(definition.name)),
                    Value::Bytes(definition.description)});
  }
}

}  // namespace throngdb::inline session_layer
