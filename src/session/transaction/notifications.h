// LISTEN and NOTIFY.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/ids.h"
#include "executor/forward.h"
#include "session/protocol/client.h"

namespace throngdb::inline session_layer {

struct Notification {
  std::string channel;
  std::string payload;
  int32_t pid = 0;
  Csn dependency = Csn::kNone;  // It may not be sent until the log is flushed this far.
};

using Notifications = std::vector<std::shared_ptr<Notification>>;

// Passes notifications to their listeners, in the order in which they were committed.
//
// Any worker may call. No lock is held during a commit. Instead a sender takes a ticket before it,
// and what it sends is held back until everyone who could have committed earlier has reported.
class NotificationHub {
 public:
  // Where one listener's notifications wait for it. The hub's mutex guards `waiting`.
  struct Inbox {
    Client& client;
    Notifications waiting;
    std::atomic<bool> has_mail = false;
  };

  void Listen(Oid database, const std::string& channel, Inbox& inbox);
  void Unlisten(Oid database, const std::string& channel, Inbox& inbox);
  Notifications Take(Inbox& inbox);

  // How much of the room for unread notifications is taken, from 0 to 1.
  double Usage();
  // Throws 54000 if listeners have left too much unread.
  uint64_t TakeTicket();
  // `notifications` is empty if the commit failed.
  void Report(uint64_t ticket, Csn csn, Oid database, Notifications notifications);

 private:
  struct Batch {
    uint64_t last_rival;  // No later ticket can belong to an earlier commit.
    Oid database;
    Notifications notifications;
  };

  void Deliver(const Batch& batch);

  std::mutex mutex_;
  std::map<std::pair<Oid, std::string>, std::vector<Inbox*>> listeners_;
  std::set<uint64_t> open_tickets_;
  uint64_t last_ticket_ = 0;
  std::multimap<Csn, Batch> held_back_;
  size_t unread_bytes_ = 0;
};

// One session's channels, and the LISTEN, UNLISTEN and NOTIFY commands of its open transaction.
class SessionNotifications {
 public:
  SessionNotifications(NotificationHub& hub, Client& client, StatementContext& statement);
  SessionNotifications(const SessionNotifications&) = delete;
  SessionNotifications& operator=(const SessionNotifications&) = delete;
  ~SessionNotifications();

  void Listen(std::string_view channel);
  // An empty name stands for every channel.
  void Unlisten(std::string_view channel);
  void Notify(std::string_view channel, std::string_view payload);

  size_t TakeSavepoint() const { return commands_.size(); }
  void RollbackTo(size_t savepoint);
  void BeforeCommit() {
    if (!commands_.empty()) PrepareToSend();
  }
  void Committed() {
    if (!commands_.empty()) CarryOutCommands();
  }
  void RolledBack();

  bool has_mail() const { return inbox_.has_mail.load(); }
  Notifications TakeMail() { return hub_.Take(inbox_); }
  const std::set<std::string>& channels() const { return channels_; }

 private:
  struct Command {
    enum class Kind : uint8_t { kListen, kUnlisten, kNotify };
    Kind kind;
    std::string channel;
    std::string payload;
  };

  struct Sending;

  Notifications Outgoing() const;
  void PrepareToSend();
  void CarryOutCommands();
  void Leave(std::string_view channel);

  std::vector<Command> commands_;
  NotificationHub& hub_;
  NotificationHub::Inbox inbox_;
  StatementContext& statement_;
  std::unique_ptr<Sending> sending_;  // During a commit that notifies.
  std::set<std::string> channels_;
};

}  // namespace throngdb::inline session_layer
