#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/function_ref.h"
#include "base/log.h"
#include "commands/command_context.h"
#include "parser/ast_routine.h"
#include "runtime/fibers/timer.h"
#include "session/instance.h"
#include "session/plans/plan_provider.h"
#include "session/protocol/client.h"
#include "session/settings/settings.h"
#include "session/statements/portal.h"
#include "session/statements/prepared_statements.h"
#include "session/transaction/transaction_block.h"
#include "system/system.h"

namespace throngdb {

class Invocation;
class RowStore;

// A statement that a routine runs.
struct NestedStatement {
  Portal portal;  // Given its query, and its plan and parameters if it is planned.
  const RowShape* shape = nullptr;  // If there are rows to read from the portal.
  uint64_t count = 0;               // Otherwise, how many it has dealt with.
  RowShape own_shape;
};

struct SessionRequest {
  std::string user;
  std::string database;
  std::vector<std::pair<std::string, std::string>> settings;
  bool takes_reserved_socket = false;  // Descriptors are short, so only a superuser may stay.
  Route route;
  // The server opens it for itself, as the first role. No rule for logins applies, and no setting
  // of that role or of the database.
  bool is_server = false;
};

struct BindRequest {
  std::string_view portal;
  std::string_view statement;
  size_t parameter_count = 0;
  Formats parameter_formats;
  // Gives the parameters in turn, text already in UTF-8. The bytes last until the next call.
  FunctionRef<std::optional<std::string_view>(bool binary)> next_parameter;
  Formats result_formats;
};

// What a session is waiting for, where the lock manager does not know.
enum class SessionWait : uint8_t { kNone, kClientRead, kClientWrite, kLogFlush, kSleep };

// A base class of Session, because StatementContext needs these to exist before it does.
struct SessionCore {
  explicit SessionCore(Instance& instance);
  Settings own_settings;

  int32_t own_pid;
  Transaction own_transaction;
  CatalogSession own_catalog;
};

// One client's state, with a method for each request of the protocol. All text is UTF-8.
//
// It is made, used and destroyed on one worker, by one fiber at a time. When a request throws, the
// caller must call Recover before the next one.
class Session final : private SessionCore,
                      public RoutineCaller,
                      public NoticeSink,
                      public StatementContext,
                      public SettingControl,
                      public TransactionControl,
                      public BackendSignals,
                      public RoutineChecker,
                      public ActivitySources {
 public:
  // Throws if the client may not connect so.
  Session(Instance& instance, Client& client, const SessionRequest& request);
  // Rolls back, and drops temporary tables.
  ~Session() override;

  void RunSimpleQuery(std::string_view sql);

  void Parse(std::string_view name, std::string_view sql, std::span<const Oid> parameter_types);
  void Bind(const BindRequest& request);
  struct Description {
    std::span<const Oid> parameter_types;
    const RowShape* shape = nullptr;  // Null if there are no rows.
    Formats formats;
  };
  // Valid until the next request.
  Description DescribeStatement(std::string_view name);
  Description DescribePortal(std::string_view name);
  // A `max_rows` of 0 means all.
  void Execute(std::string_view name, uint64_t max_rows);
  void CloseStatement(std::string_view name) { prepared_.Remove(name); }
  void ClosePortal(std::string_view name) { portals_.Close(name); }
  void Sync();

  // Counts and logs an error. It comes before Recover.
  void NoteError(const Diagnostic& error);
  // Rolls back what an error undoes.
  void Recover();
  // Where the error lies in the statement's text, in characters from 1; 0 if that is not known.
  size_t PositionOf(const Diagnostic& diagnostic) const;

  // Sends the settings that have changed and any notifications. Comes before ReadyForQuery.
  TransactionBlock::State FinishRequest();
  // The text that the client sent to be run.
  std::string CurrentQuery() const { return activity_ + activity_rest_; }
  // Does what Client::Wake was called for. Throws if the session must end.
  void Attend();

  // Nothing may be written to the client unless this holds.
  bool output_is_durable() const { return instance_.store().IsDurable(block_.revealed()); }
  void AwaitDurableOutput();
  // Its locks may be holding others up.
  bool in_transaction() const { return block_.state() != TransactionBlock::State::kIdle; }
  int32_t secret() const { return secret_; }

  // For as long as it lives, pg_stat_activity shows the wait.
  class WaitScope {
   public:
    WaitScope(Session& session, SessionWait wait) : wait_(session.wait_) { wait_ = wait; }
    WaitScope(const WaitScope&) = delete;
    WaitScope& operator=(const WaitScope&) = delete;
    ~WaitScope() { wait_ = SessionWait::kNone; }

   private:
    SessionWait& wait_;
  };

  // For SQL functions.
  Instance& instance() const { return instance_; }
  TransactionBlock& block() { return block_; }
  SessionNotifications& notifications() { return notifications_; }
  const Route& route() const { return route_; }
  // No text stands for the default.
  void SetSetting(std::string_view name, std::optional<std::string_view> text, SettingScope scope);

  // For routines.
  PlanProvider& plans() { return plans_; }
  Portals& portals() { return portals_; }
  Instance::WorkerState& worker() const { return worker_; }
  // It has been told to end, so no routine may catch the error.
  bool is_ending() const { return client_.interrupts().terminating(); }
  int trigger_depth() const { return trigger_depth_; }
  const Invocation* invocation() const { return invocation_; }
  // `options` are for the query of CREATE TABLE AS. Without a snapshot, it takes one.
  void StartNested(NestedStatement& statement, const PlanOptions& options, const Snapshot* snapshot,
                   bool may_commit);
  void StartPlan(Portal& portal, std::span<NodeMeasurement> measurements = {},
                 const Snapshot* snapshot = nullptr);
  Portal& GetCursor(std::string_view name);
  uint64_t RunFetch(const ast::Fetch& statement, RowSink sink);
  void CloseCursor(std::string_view name);
  void NoticeSettingChanges() {
    if (applied_settings_ != own_settings.version()) ApplySettings();
  }

  Value CallRoutine(const Call& call) override;
  RowSource* CallSetRoutine(const Call& call) override;
  Value FireTrigger(const TriggerCall& call) override;
  void CheckRoutine(const Routine& routine) override;
  CommandContext& commands() { return commands_; }
  size_t TakeSavepoint() override { return own_settings.TakeSavepoint(); }
  void RollbackTo(size_t mark) override;
  bool in_transaction_block() const override;
  std::optional<std::string> Show(std::string_view name) override;
  ScopedSetting CheckSetting(const ast::Set& statement) override;
  bool checks_asserts() const { return own_settings.values().checks_asserts; }
  void SendNotice(NoticeLevel level, const Diagnostic& notice) override;
  bool MaySet(std::string_view setting) override;
  bool SignalBackend(int32_t target_pid, Interrupt interrupt) override;
  void CommitAndBegin() override;
  std::vector<SettingRow> ListSettings() override;
  std::vector<ActivityRow> ListActivity() override;
  std::vector<PreparedStatementRow> ListPreparedStatements() override;
  std::vector<CursorRow> ListCursors() override;
  std::vector<StatementRow> ListStatements() override;
  WorkCounts CountWork() override;

 private:
  // session.cpp
  const Role& Authorize(const SessionRequest& request);
  void StartStatement();
  void EndStatement();
  void ShowAsActivity(std::string_view sql);
  void Admit(const Query& query);
  void DeliverNotifications();

  // session_listings.cpp
  ActivityRow Activity();

  // session_reports.cpp
  void WriteLog(LogLevel level, std::string_view text);
  std::string_view TextOf(const Query& query) const;
  void LogStatement(const Query& query);
  void NoteCompletion(Query& query, const CommandResult& result);

  // session_settings.cpp
  void RequireMaySet(std::string_view name);
  bool MaySee(const SettingDefinition& definition);
  void ApplyStartupSettings(const Role& role, const SessionRequest& request);
  void SetTransactionSetting(const SettingDefinition& definition,
                             std::optional<std::string_view> text);
  void SetIdentity(std::string_view name, std::optional<std::string_view> text, SettingScope scope);
  std::optional<std::string_view> KeptSetting(std::string_view name) const;
  void ApplySettings();
  void ReportSettings();
  void RunSet(const ast::Set& statement);
  void RunSetTransaction(const ast::SetTransaction& statement);
  void RunShow(const ast::Show& statement, RowSink sink);
  void WarnOutsideBlock(std::string_view command);

  // simple_query.cpp
  bool RunCached(const std::shared_ptr<Query>& pattern, std::span<const Literal> literals);
  bool RunLifted(const std::shared_ptr<Query>& pattern, std::shared_ptr<CachedPlan> plan,
                 std::span<const Literal> literals);
  void RunOnce(const std::shared_ptr<Query>& query, bool last);
  void RunWhole(Portal& portal, bool last);

  // extended_query.cpp
  std::shared_ptr<Script> ParseScript(std::string_view sql);
  void Prepare(PreparedStatement& statement, std::span<const Oid> parameter_types);
  void BindParameters(Portal& portal, std::span<const Type* const> types,
                      const BindRequest& request);
  void BindCommandParameters(Portal& portal, std::span<const Oid> declared_types,
                             const BindRequest& request);
  Portal& GetPortal(std::string_view name);

  // run_portal.cpp
  Portal& OpenPortal(std::string_view name, const std::shared_ptr<Query>& query,
                     std::shared_ptr<CachedPlan> plan);
  const RowShape* ShapeOf(const Query& query, const CachedPlan* plan);
  void FillReport(Portal& portal);
  // Nothing if the portal is suspended.
  std::optional<CommandResult> Run(Portal& portal, uint64_t max_rows);
  std::optional<CommandResult> RunPlan(Portal& portal, uint64_t max_rows);
  std::optional<CommandResult> RunReport(Portal& portal, const RowShape& shape, uint64_t max_rows);
  std::optional<uint64_t> SendRows(Portal& portal, const RowShape& shape, uint64_t max_rows);
  void BindExecute(Portal& portal, const ast::Execute& statement);
  void RunExplain(Portal& portal, const ast::Explain& statement, RowSink sink);

  // utility_commands.cpp
  CommandResult RunCommand(const Query& query, const PlanOptions& options = {});
  CommandResult RunDdl(const ast::Statement& statement, const PlanOptions& options);
  void RunPrepare(const Query& query);
  void RunDeclare(Portal& source);
  void RunSetConstraints(const ast::SetConstraints& statement);
  std::string_view RunDiscard(ast::Discard::What what);

  // session_routines.cpp
  // Runs `work` with the routine's role and settings.
  void Enter(const Routine& routine, FunctionRef<void()> work);
  // These give the result in the context's arena, or put a set in `rows`.
  Value RunInvocation(Invocation& invocation, RowStore* rows);
  Value Invoke(const Call& call, RowStore* rows, bool may_commit);
  void RunCall(Portal& portal, bool may_commit);
  void RunDo(const ast::Do& statement, bool may_commit);

  Instance& instance_;
  Instance::WorkerState& worker_;
  Client& client_;
  CommandContext commands_;
  PlanProvider plans_;
  PreparedStatements prepared_;
  Portals portals_;
  SessionNotifications notifications_;
  TransactionBlock block_;
  Arena scratch_;  // The context's arena where no other is lent. It lasts for one statement.

  bool awaits_request_ = false;  // ReadyForQuery was the last thing said.
  bool in_statement_ = false;
  bool timed_ = false;               // The statement timer was started.
  bool shares_transaction_ = false;  // With other statements of a simple query or a pipeline.
  bool idled_too_long_ = false;
  SessionWait wait_ = SessionWait::kNone;
  uint64_t applied_settings_ = 0;  // Versions of `own_settings`.
  uint64_t reported_settings_ = 0;
  int64_t idle_since_ = 0;
  int64_t statement_start_ = 0;
  std::string_view unparsed_text_;        // Of a simple query that runs without `script_`.
  std::string activity_;                  // The start of the latest statement's text.
  std::string activity_rest_;             // Its remainder, until the session is idle.
  std::shared_ptr<const Script> script_;  // What the offsets of errors refer to, if anything.
  Timer statement_timer_;
  Timer idle_timer_;

  Oid login_role_ = 0;
  Invocation* invocation_ = nullptr;  // The innermost.
  int trigger_depth_ = 0;
  bool binds_parameters_ = false;
  bool runs_ddl_ = false;
  int32_t secret_ = 0;
  int64_t start_time_ = 0;
  Route route_;
  std::vector<std::string> reported_values_;
  RowShape report_shape_;  // Of the latest SHOW or EXPLAIN.
};

// How much the operator cares about an error that a client gets.
LogLevel LogLevelOf(const Diagnostic& error);

}  // namespace throngdb
