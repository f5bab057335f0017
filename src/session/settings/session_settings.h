#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/function_ref.h"
#include "commands/command_context.h"
#include "session/settings/settings.h"

namespace throngdb::inline session_layer {

class TransactionBlock;

// A session's settings: who may see and set each, and what a change does beyond the stored value.
// Every change has taken effect by the time that its method returns.
class SessionSettings final : public SettingControl {
 public:
  using Requested = std::span<const std::pair<std::string, std::string>>;

  SessionSettings(std::shared_ptr<const Settings> server, StatementContext& statement,
                  TransactionBlock& block)
      : stored_(std::move(server)), statement_(statement), block_(block) {}

  // Takes the defaults of a login. Those of the role and the database do not apply to a session
  // that the server opens for itself.
  void LogIn(const Role& role, Requested requested, bool is_server);
  // Follows a reload. No transaction may be open.
  void Rebase(std::shared_ptr<const Settings> server);

  const Settings& stored() const { return stored_; }
  const SettingValues& values() const { return stored_.values(); }
  // As Settings::Find, and also of those that the transaction or the database keeps.
  std::optional<std::string_view> KeptValue(std::string_view name) const;
  std::optional<std::string> Show(std::string_view name) override;
  bool MaySee(const SettingDefinition& definition);
  bool MaySet(std::string_view name) override;
  ScopedSetting CheckSetting(const ast::Set& statement) override;
  // What the statement sets its setting to; nothing for the default.
  std::optional<std::string> ValueGivenBy(const ast::Set& statement);

  // No text stands for the default.
  void Set(std::string_view name, std::optional<std::string_view> text, SettingScope scope);
  void ResetAll();
  // Under the routine's SET clauses. After an error, it is the rollback that puts them back.
  void RunWithSettingsOf(const Routine& routine, FunctionRef<void()> work);

  size_t TakeSavepoint() override { return stored_.TakeSavepoint(); }
  void RollbackTo(size_t savepoint) override;
  void BeforeCommit() {}
  void Committed() {
    stored_.Commit();
    ApplyChanges();
  }
  void RolledBack() { RollbackTo(0); }

 private:
  void RequireMaySet(std::string_view name);
  void SetTransactionSetting(const SettingDefinition& definition,
                             std::optional<std::string_view> text);
  void SetIdentity(std::string_view name, std::optional<std::string_view> text, SettingScope scope);
  void ApplyChanges() {
    if (applied_version_ != stored_.version()) Apply();
  }
  void Apply();

  Settings stored_;
  uint64_t applied_version_ = 0;
  StatementContext& statement_;
  TransactionBlock& block_;
  Oid login_role_ = 0;
};

}  // namespace throngdb::inline session_layer
