// A session's beginning and end, and what happens around each request.
#include "session/session.h"

#include <sys/random.h>

#include "base/log.h"
#include "commands/ddl.h"
#include "runtime/fibers/fiber.h"

namespace throngdb {
namespace {

using State = TransactionBlock::State;

constexpr size_t kMaxActivityBytes = 1023;

template <typename T>
T Random() {
  T bits{};
  if (getrandom(&bits, sizeof bits, 0) != sizeof bits) {
    throw Error(sqlstate::kSystemError, "could not generate random bytes");
  }
  return bits;
}

bool EndsFailedBlock(const Query& query) {
  using enum ast::Transaction::Action;
  if (!query.Is(ast::StatementKind::kTransaction)) return false;
  const ast::Transaction::Action action = query.tree->As<ast::Transaction>().action;
  return action == kCommit || action == kRollback || action == kRollbackTo;
}

bool FreesMemory(const Query& query) {
  using enum ast::StatementKind;
  return EndsFailedBlock(query) || query.Is(kDeallocate) || query.Is(kCloseCursor) ||
         query.Is(kDiscard);
}

}  // namespace

SessionCore::SessionCore(Instance& instance)
    : own_settings(instance.worker_state().settings),
      own_pid(instance.backends().NewPid()),
      own_transaction(instance.store(), own_pid),
      own_catalog(instance.catalog(), own_transaction, own_pid) {}

Session::Session(Instance& instance, Client& client, const SessionRequest& request)
    : SessionCore(instance),
      StatementContext({own_catalog, instance.registry(), instance.statistics(),
                        own_settings.values(), *this, *this}),
      instance_(instance),
      worker_(instance.worker_state()),
      client_(client),
      commands_({*this, *this, *this, *this, *this, client}),
      plans_(*this, worker_.plans),
      notifications_(instance.notifications(), client, own_pid),
      block_(commands_, own_settings, portals_, notifications_, instance.snapshot_exports()),
      statement_timer_([this] { client_.interrupts().Raise(Interrupt::kStatementTimeout); }),
      idle_timer_([this] {
        idled_too_long_ = true;
        client_.Wake();
      }),
      secret_(Random<int32_t>()),
      start_time_(TimestampNow()),
      route_(request.route) {
  context().arena = &scratch_;
  context().names = &SystemObjectNames();
  context().attachments.Add(*this);
  context().attachments.Add<ActivitySources>(*this);
  context().random_state = Random<uint64_t>();
  Role role = Authorize(request);
  block_.CountIn(worker_.statistics.TransactionsOf(catalog().database()));
  ApplyStartupSettings(role, request);
  if (request.is_server) role.superuser = true;  // No limit on connections applies.
  if (request.takes_reserved_socket && !role.superuser) throw ConnectionsReserved();
  const auto& database = catalog().Get<Database>(catalog().database());
  instance.backends().Add(own_pid,
                          {this, &client, CurrentWorkerIndex(), secret_, role.oid, database.oid},
                          role, database);
}

Session::~Session() {
  const DeferInterrupts defer;
  block_.Rollback();
  portals_.CloseNamed();
  if (own_catalog.temporary_schema() != 0) {
    try {
      block_.BeginImplicit();
      block_.SetModes({.read_only = false});
      DropTemporaryObjects(commands_);
      block_.CommitImplicit();
    } catch (const Error& error) {
      Log(LogLevel::kWarning, "temporary tables stay until the next start: {}", error.what());
      block_.Rollback();
    }
  }
  instance_.backends().Remove(own_pid);
}

const Role& Session::Authorize(const SessionRequest& request) {
  const auto find_role = [&](const CatalogView& view) -> const Role& {
    if (request.is_server) return view.Get<Role>(kBootstrapRole);
    const Role* role = view.FindRole(request.user);
    if (role == nullptr || !role->login) {
      throw Error(sqlstate::kInvalidAuthorizationSpecification, "role \"{}\" {}", request.user,
                  role == nullptr ? "does not exist" : "is not permitted to log in");
    }
    return *role;
  };
  find_role(instance_.catalog().Newest(0));  // A bad user is reported before a bad database.
  own_catalog.Connect(request.database, request.is_server);
  const Role& role = find_role(own_catalog.Refresh());
  login_role_ = role.oid;
  SetRoles(role.oid, role.oid);
  if (request.is_server) return role;
  if ((access().Held(catalog().Get<Database>(catalog().database())) & privilege::kConnect) == 0) {
    throw Error(sqlstate::kInsufficientPrivilege, "permission denied for database \"{}\"",
                request.database)
        .Detail("User does not have CONNECT privilege.");
  }
  return role;
}

void Session::StartStatement() {
  if (in_statement_) return;
  in_statement_ = true;
  if (std::exchange(awaits_request_, false)) {
    client_.interrupts().ClearCancellation();
    if (idle_timer_.running()) idle_timer_.Cancel();
    idled_too_long_ = false;
  }
  context().statement_time = statement_start_ = TimestampNow();
  if (own_settings.server() != worker_.settings && !in_transaction()) {
    own_settings.Rebase(worker_.settings);
    ApplySettings();
  }
  client_.memory().BeginStatement(own_settings.values().query_memory_bytes);
  const Duration timeout = own_settings.values().statement_timeout;
  if (timeout.count() != 0) {
    statement_timer_.Start(timeout);
    timed_ = true;
  }
}

void Session::EndStatement() {
  in_statement_ = false;
  if (scratch_.reserved_bytes() != 0) scratch_.Release();
  if (std::exchange(timed_, false)) {
    if (!statement_timer_.running()) client_.interrupts().ClearCancellation();
    statement_timer_.Cancel();
  }
  NoticeSettingChanges();
}

void Session::ShowAsActivity(std::string_view sql) {
  activity_.clear();
  activity_rest_.clear();
  activity_ += sql.size() > kMaxActivityBytes ? ClipToBytes(sql, kMaxActivityBytes) : sql;
  if (sql.size() > activity_.size()) activity_rest_ += sql.substr(activity_.size());
}

// Opens a transaction for the query, unless it may not run.
void Session::Admit(const Query& query) {
  CheckInterrupts();
  if (block_.state() == State::kFailed && query.tree != nullptr && !EndsFailedBlock(query)) {
    throw Error(sqlstate::kInFailedSqlTransaction,
                "current transaction is aborted, commands ignored until end of transaction block");
  }
  if (client_.memory().IsHoarding() && !FreesMemory(query)) throw MemoryLimitExceeded();
  block_.BeginImplicit();
  if (query.Is(ast::StatementKind::kRejected)) query.tree->As<ast::Rejected>().Throw();
}

void Session::Sync() {
  block_.CommitImplicit();
  EndStatement();
}

void Session::Recover() {
  EndStatement();
  block_.Fail();
  shares_transaction_ = false;
  NoticeSettingChanges();
}

size_t Session::PositionOf(const Diagnostic& diagnostic) const {
  if (script_ == nullptr || diagnostic.byte_offset < 0) return 0;
  return CountCharacters(std::string_view(script_->text).substr(0, diagnostic.byte_offset)) + 1;
}

TransactionBlock::State Session::FinishRequest() {
  if (!activity_rest_.empty()) {
    std::string().swap(activity_rest_);
    script_.reset();  // So that running it again shows it again.
  }
  script_.reset();
  shares_transaction_ = false;
  awaits_request_ = true;
  if (idle_since_ <= statement_start_) idle_since_ = TimestampNow();
  if (reported_settings_ != own_settings.version()) ReportSettings();
  if (notifications_.has_mail()) DeliverNotifications();
  const SettingValues& values = own_settings.values();
  const Duration patience =
      in_transaction() ? values.idle_in_transaction_timeout : values.idle_session_timeout;
  if (patience.count() != 0) idle_timer_.Start(patience);
  return block_.state();
}

void Session::Attend() {
  if (!awaits_request_) return;
  if (std::exchange(idled_too_long_, false)) {
    if (in_transaction()) {
      throw Error(sqlstate::kIdleInTransactionSessionTimeout,
                  "terminating connection due to idle-in-transaction timeout");
    }
    throw Error(sqlstate::kIdleSessionTimeout,
                "terminating connection due to idle-session timeout");
  }
  if (notifications_.has_mail()) DeliverNotifications();
}

void Session::DeliverNotifications() {
  if (in_transaction()) return;
  for (const auto& notification : notifications_.TakeMail()) {
    own_transaction.DependOn(notification->dependency);
    block_.Reveal();
    client_.SendNotification(notification->pid, notification->channel, notification->payload);
  }
}

void Session::AwaitDurableOutput() {
  if (output_is_durable()) return;
  const WaitScope waiting(*this, SessionWait::kLogFlush);
  instance_.store().WaitDurable(block_.revealed());
}

bool Session::in_transaction_block() const {
  return shares_transaction_ || block_.state() == State::kExplicit || invocation_ != nullptr;
}

void Session::SendNotice(NoticeLevel level, const Diagnostic& notice) {
  const SettingValues& values = own_settings.values();
  if (level == NoticeLevel::kLog) WriteLog(LogLevel::kInfo, notice.message);
  if (level != NoticeLevel::kInfo && (level < values.least_sent || !values.sends_warnings)) return;
  block_.Reveal();
  client_.SendNotice(level, notice);
}

bool Session::SignalBackend(int32_t target_pid, Interrupt interrupt) {
  const std::optional<Oid> owner = instance_.backends().RoleOf(target_pid);
  if (!owner) return false;
  if (Access(catalog(), *owner).superuser())
    access().RequireSuperuser("signal a superuser's session");
  if (!access().HasPowersOf(*owner) && !access().HasPowersOf(kSignalBackendRole)) {
    throw Error(sqlstate::kInsufficientPrivilege,
                "must be a member of the session's role or of pg_signal_backend to signal it");
  }
  return instance_.backends().Signal(target_pid, interrupt);
}

void Session::CommitAndBegin() {
  block_.CommitImplicit();
  NoticeSettingChanges();
  block_.BeginImplicit();
}

}  // namespace throngdb
