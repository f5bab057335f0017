#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "session/activity/activity.h"
#include "session/protocol/client.h"
#include "session/settings/setting_definitions.h"
#include "table/transaction.h"

namespace throngdb::inline session_layer {

class StatementLog;
struct Notification;

// All that a session says to its client, and the rule that nothing undurable is shown.
//
// A commit is visible before it is on disk. So a message that may tell of data notes how far the
// log must be durable, and the client's socket is written only while `is_durable()`.
class ClientOutput final : public NoticeSink, public CopyStream {
 public:
  ClientOutput(Client& client, Transaction& transaction, const SettingValues& values,
               Activity& activity, StatementLog& log)
      : client_(client),
        transaction_(transaction),
        values_(values),
        activity_(activity),
        log_(log) {}

  // What has been said may be sent.
  bool is_durable() const;
  void AwaitDurable();
  // Notes that the client will learn of all that has been read or committed so far. The messages
  // below do so themselves, but for a tag.
  void Reveal() {
    if (values_.synchronous_commit) revealed_ = transaction_.dependency();
  }
  Csn revealed() const { return revealed_; }

  // A write inside a transaction block is answered without waiting for the row's last writer, or
  // updates of one row would take a flush each. Its own commit waits for both.
  void SendCompletion(const CommandResult& result) { client_.SendCompletion(result); }
  void SendEmptyQuery() { client_.SendEmptyQuery(); }
  void SendSuspension() { client_.SendSuspension(); }

  void DescribeParameters(std::span<const Oid> types) {
    Reveal();
    client_.DescribeParameters(types);
  }
  // A null shape means that there are no rows.
  void DescribeRows(const RowShape* shape, Formats formats) {
    if (shape == nullptr) return client_.DescribeNoRows();
    Reveal();
    client_.DescribeRows(*shape, formats);
  }
  void SendRow(const RowShape& shape, Formats formats, std::span<const Value> row) {
    Reveal();
    client_.SendRow(shape, formats, row);
  }
  void SendError(const Diagnostic& error);
  // Unless client_min_messages holds it back. One of the level LOG goes to the server's log too.
  void SendNotice(NoticeLevel level, const Diagnostic& notice) override;
  void SendSetting(std::string_view name, std::string_view value);
  void SendNotification(const Notification& notification);

  void BeginCopyIn(bool binary, size_t columns) override { client_.BeginCopyIn(binary, columns); }
  std::string_view ReadCopyData() override { return client_.ReadCopyData(); }
  void BeginCopyOut(bool binary, size_t columns) override { client_.BeginCopyOut(binary, columns); }
  void WriteCopyData(std::string_view bytes) override;
  void EndCopyOut() override;

 private:
  Client& client_;
  Transaction& transaction_;
  const SettingValues& values_;
  Activity& activity_;
  StatementLog& log_;
  Csn revealed_ = Csn::kNone;
};

}  // namespace throngdb::inline session_layer
