#include "session/protocol/request_cycle.h"

#include <utility>

#include "parser/statement_traits.h"

namespace throngdb::inline session_layer {

RequestCycle::RequestCycle(const Parts& parts) : parts_(parts), timer_([this] { OnTimeout(); }) {
  parts_.statement.context().arena = &scratch_;
}

void RequestCycle::OnTimeout() {
  if (!parts_.activity.awaits_request)
    return parts_.client.interrupts().Raise(Interrupt::kStatementTimeout);
  idled_too_long_ = true;
  parts_.client.Wake();
}

void RequestCycle::Start() {
  in_statement_ = true;
  if (std::exchange(parts_.activity.awaits_request, false)) {
    parts_.client.interrupts().ClearCancellation();
    if (timer_.running()) timer_.Cancel();
    idled_too_long_ = false;
  }
  parts_.statement.context().statement_time = parts_.activity.statement_start = TimestampNow();
  SessionSettings& settings = parts_.settings;
  if (settings.stored().server() != parts_.server_settings && !parts_.block.in_transaction())
    settings.Rebase(parts_.server_settings);
  parts_.client.memory().BeginStatement(settings.values().query_memory_bytes);
  const Duration timeout = settings.values().statement_timeout;
  if (timeout.count() == 0) return;
  // A transaction's limit that is no longer takes its place.
  const Duration of_transaction = settings.values().transaction_timeout;
  if (of_transaction.count() == 0 || timeout < of_transaction) {
    timer_.Start(timeout);
    is_timed_ = true;
  }
}

void RequestCycle::Admit(const Query& query) {
  CheckInterrupts();
  const ast::Statement* tree = query.tree;
  if (parts_.block.state() == TransactionBlock::State::kFailed && tree != nullptr &&
      !EndsFailedBlock(*tree)) {
    throw Error(sqlstate::kInFailedSqlTransaction,
                "current transaction is aborted, commands ignored until end of transaction block");
  }
  if (parts_.client.memory().IsHoarding() &&
      (tree == nullptr || !TraitsOf(*tree).Has(StatementTraits::kFreesMemory)))
    throw MemoryLimitExceeded();
  parts_.block.BeginImplicit();
  if (query.Is(ast::StatementKind::kRejected)) tree->As<ast::Rejected>().Throw();
}

void RequestCycle::EndStatement() {
  in_statement_ = false;
  if (scratch_.reserved_bytes() != 0) scratch_.Release();
  if (std::exchange(is_timed_, false)) {
    if (!timer_.running()) parts_.client.interrupts().ClearCancellation();
    timer_.Cancel();
  }
}

void RequestCycle::Sync() {
  parts_.block.CommitImplicit();
  EndStatement();
}

void RequestCycle::Fail(const Diagnostic& error) {
  parts_.log.NoteError(error);
  Recover();
  parts_.output.SendError(error);
}

void RequestCycle::Recover() {
  EndStatement();
  parts_.block.Fail();
  parts_.block.set_shared(false);
}

TransactionBlock::State RequestCycle::FinishRequest() {
  Activity& activity = parts_.activity;
  activity.text.EndRequest();
  activity.awaits_request = true;
  if (activity.idle_since <= activity.statement_start) activity.idle_since = TimestampNow();
  parts_.block.set_shared(false);
  reported_.SendChanges(parts_.settings.stored(), parts_.output);
  if (parts_.notifications.has_mail()) DeliverNotifications();
  const SettingValues& values = parts_.settings.values();
  const Duration patience = parts_.block.in_transaction() ? values.idle_in_transaction_timeout
                                                          : values.idle_session_timeout;
  if (patience.count() != 0) timer_.Start(patience);
  return parts_.block.state();
}

void RequestCycle::Attend() {
  if (!parts_.activity.awaits_request) return;
  if (std::exchange(idled_too_long_, false)) {
    if (parts_.block.in_transaction()) {
      throw Error(sqlstate::kIdleInTransactionSessionTimeout,
                  "terminating connection due to idle-in-transaction timeout");
    }
    throw Error(sqlstate::kIdleSessionTimeout,
                "terminating connection due to idle-session timeout");
  }
  if (parts_.notifications.has_mail()) DeliverNotifications();
}

void RequestCycle::DeliverNotifications() {
  if (parts_.block.in_transaction()) return;
  for (const auto& notification : parts_.notifications.TakeMail())
    parts_.output.SendNotification(*notification);
}

}  // namespace throngdb::inline session_layer
