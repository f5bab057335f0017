#pragma once

#include <memory>

#include "runtime/fibers/timer.h"
#include "session/activity/statement_log.h"
#include "session/settings/reported_settings.h"
#include "session/transaction/transaction_block.h"

namespace throngdb::inline session_layer {

// What happens around each statement and each request, whichever protocol brings it: timeouts, the
// implicit transaction, recovery from errors, and what is said before ReadyForQuery.
class RequestCycle {
 public:
  struct Parts {
    Client& client;
    ClientOutput& output;
    StatementContext& statement;
    TransactionBlock& block;
    SessionSettings& settings;
    const std::shared_ptr<const Settings>& server_settings;  // Which a reload replaces.
    SessionNotifications& notifications;
    Activity& activity;
    StatementLog& log;
  };

  explicit RequestCycle(const Parts& parts);

  // Does nothing if one has started.
  void StartStatement() {
    if (!in_statement_) Start();
  }
  // Opens a transaction for the query, unless it may not run.
  void Admit(const Query& query);
  void EndStatement();
  void Sync();

  // After a request has thrown, one of these must come before the next. Both roll back what an
  // error undoes; the first also counts, logs and sends it.
  void Fail(const Diagnostic& error);
  void Recover();

  // Sends the settings that have changed and any notifications. Comes before ReadyForQuery.
  TransactionBlock::State FinishRequest();
  // Does what Client::Wake was called for. Throws if the session must end.
  void Attend();

 private:
  void Start();
  void OnTimeout();
  void DeliverNotifications();

  Parts parts_;
  bool in_statement_ = false;
  bool is_timed_ = false;  // The timer was started for this statement.
  bool idled_too_long_ = false;
  Arena scratch_;  // The context's arena where no other is lent. It lasts for one statement.
  ReportedSettings reported_;
  Timer timer_;  // For the statement, or for the idleness between requests.
};

}  // namespace throngdb::inline session_layer
