#include "session/transaction/notifications.h"

#include <algorithm>

#include "catalog/object.h"
#include "executor/statement_context.h"

namespace throngdb::inline session_layer {
namespace {

constexpr size_t kMaxPayloadBytes = 7999;
constexpr size_t kMaxUnreadBytes = size_t{1} << 30;

size_t WeightOf(const Notification& notification) {
  return sizeof notification + notification.payload.size();
}

}  // namespace

void NotificationHub::Listen(Oid database, const std::string& channel, Inbox& inbox) {
  const std::lock_guard lock(mutex_);
  listeners_[{database, channel}].push_back(&inbox);
}

void NotificationHub::Unlisten(Oid database, const std::string& channel, Inbox& inbox) {
  const std::lock_guard lock(mutex_);
  const auto found = listeners_.find({database, channel});
  std::erase(found->second, &inbox);
  if (found->second.empty()) listeners_.erase(found);
  std::erase_if(inbox.waiting, [&](const std::shared_ptr<Notification>& notification) {
    if (notification->channel != channel) return false;
    unread_bytes_ -= WeightOf(*notification);
    return true;
  });
}

Notifications NotificationHub::Take(Inbox& inbox) {
  const std::lock_guard lock(mutex_);
  inbox.has_mail = false;
  for (const auto& notification : inbox.waiting) unread_bytes_ -= WeightOf(*notification);
  return std::exchange(inbox.waiting, {});
}

double NotificationHub::Usage() {
  const std::lock_guard lock(mutex_);
  return std::min(1.0, static_cast<double>(unread_bytes_) / kMaxUnreadBytes);
}

uint64_t NotificationHub::TakeTicket() {
  const std::lock_guard lock(mutex_);
  if (unread_bytes_ > kMaxUnreadBytes) {
    throw Error(sqlstate::kProgramLimitExceeded, "too many notifications in the NOTIFY queue")
        .Hint("A listening session is not reading, or has stayed in a transaction for long.");
  }
  open_tickets_.insert(++last_ticket_);
  return last_ticket_;
}

void NotificationHub::Report(uint64_t ticket, Csn csn, Oid database, Notifications notifications) {
  const std::lock_guard lock(mutex_);
  open_tickets_.erase(ticket);
  if (!notifications.empty()) {
    held_back_.emplace(csn, Batch{last_ticket_, database, std::move(notifications)});
  }
  while (!held_back_.empty()) {
    const Batch& earliest = held_back_.begin()->second;
    if (!open_tickets_.empty() && *open_tickets_.begin() <= earliest.last_rival) return;
    Deliver(earliest);
    held_back_.erase(held_back_.begin());
  }
}

void NotificationHub::Deliver(const Batch& batch) {
  for (const auto& notification : batch.notifications) {
    const auto found = listeners_.find({batch.database, notification->channel});
    if (found == listeners_.end()) continue;
    for (Inbox* inbox : found->second) {
      inbox->waiting.push_back(notification);
      unread_bytes_ += WeightOf(*notification);
      if (!inbox->has_mail.exchange(true)) inbox->client.Wake();
    }
  }
}

// Learns the CSN that orders a commit among the others.
struct SessionNotifications::Sending final : CommitObserver {
  void Committed(Csn committed) noexcept override { csn = committed; }

  uint64_t ticket = 0;
  Csn csn = Csn::kNone;
  Notifications outgoing;
};

SessionNotifications::SessionNotifications(NotificationHub& hub, Client& client,
                                           StatementContext& statement)
    : hub_(hub), inbox_{client}, statement_(statement) {}

SessionNotifications::~SessionNotifications() { Leave({}); }

void SessionNotifications::Listen(std::string_view channel) {
  commands_.push_back({Command::Kind::kListen, std::string(channel)});
}

void SessionNotifications::Unlisten(std::string_view channel) {
  commands_.push_back({Command::Kind::kUnlisten, std::string(channel)});
}

void SessionNotifications::Notify(std::string_view channel, std::string_view payload) {
  if (channel.empty()) {
    throw Error(sqlstate::kInvalidParameterValue, "channel name cannot be empty");
  }
  if (channel.size() > kMaxNameBytes) {
    throw Error(sqlstate::kInvalidParameterValue, "channel name too long");
  }
  if (payload.size() > kMaxPayloadBytes) {
    throw Error(sqlstate::kInvalidParameterValue, "payload string too long");
  }
  commands_.push_back({Command::Kind::kNotify, std::string(channel), std::string(payload)});
}

void SessionNotifications::RollbackTo(size_t savepoint) {
  commands_.resize(savepoint);
  if (commands_.empty()) commands_.shrink_to_fit();
}

// A transaction that sends the same notification twice delivers it once.
Notifications SessionNotifications::Outgoing() const {
  Notifications outgoing;
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const Command& command : commands_) {
    if (command.kind == Command::Kind::kNotify &&
        seen.emplace(command.channel, command.payload).second) {
      outgoing.push_back(std::make_shared<Notification>(
          Notification{command.channel, command.payload, statement_.pid()}));
    }
  }
  return outgoing;
}

void SessionNotifications::PrepareToSend() {
  auto sending = std::make_unique<Sending>();
  sending->outgoing = Outgoing();
  if (sending->outgoing.empty()) return;
  sending->ticket = hub_.TakeTicket();
  sending_ = std::move(sending);
  statement_.transaction().ObserveCommit(*sending_);
}

void SessionNotifications::RolledBack() {
  RollbackTo(0);
  if (const auto failed = std::move(sending_)) hub_.Report(failed->ticket, Csn::kNone, 0, {});
}

void SessionNotifications::CarryOutCommands() {
  const Oid database = statement_.catalog().database();
  for (const Command& command : commands_) {
    if (command.kind == Command::Kind::kUnlisten) {
      Leave(command.channel);
    } else if (command.kind == Command::Kind::kListen && channels_.insert(command.channel).second) {
      hub_.Listen(database, command.channel, inbox_);
    }
  }
  RollbackTo(0);
  const auto sent = std::move(sending_);
  if (sent == nullptr) return;
  for (const auto& notification : sent->outgoing)
    notification->dependency = statement_.transaction().dependency();
  hub_.Report(sent->ticket, sent->csn, database, std::move(sent->outgoing));
}

void SessionNotifications::Leave(std::string_view channel) {
  std::erase_if(channels_, [&](const std::string& joined) {
    if (!channel.empty() && joined != channel) return false;
    hub_.Unlisten(statement_.catalog().database(), joined, inbox_);
    return true;
  });
}

}  // namespace throngdb::inline session_layer
