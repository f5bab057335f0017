#include "session/protocol/client_output.h"

#include "session/activity/statement_log.h"
#include "session/transaction/notifications.h"
#include "table/table_store.h"

namespace throngdb::inline session_layer {

bool ClientOutput::is_durable() const { return transaction_.store().IsDurable(revealed_); }

void ClientOutput::AwaitDurable() {
  if (is_durable()) return;
  const auto waiting = activity_.Waiting(SessionWait::kLogFlush);
  transaction_.store().WaitDurable(revealed_);
}

void ClientOutput::SendError(const Diagnostic& error) {
  Reveal();
  client_.SendError(error);
}

void ClientOutput::SendNotice(NoticeLevel level, const Diagnostic& notice) {
  if (level == NoticeLevel::kLog) log_.Write(LogLevel::kInfo, notice.message);
  if (level != NoticeLevel::kInfo && (level < values_.least_sent || !values_.sends_warnings))
    return;
  Reveal();
  client_.SendNotice(level, notice);
}

void ClientOutput::SendSetting(std::string_view name, std::string_view value) {
  Reveal();
  client_.SendSetting(name, value);
}

void ClientOutput::SendNotification(const Notification& notification) {
  transaction_.DependOn(notification.dependency);
  Reveal();
  client_.SendNotification(notification.pid, notification.channel, notification.payload);
}

void ClientOutput::WriteCopyData(std::string_view bytes) {
  Reveal();
  client_.WriteCopyData(bytes);
}

void ClientOutput::EndCopyOut() {
  Reveal();
  client_.EndCopyOut();
}

}  // namespace throngdb::inline session_layer
