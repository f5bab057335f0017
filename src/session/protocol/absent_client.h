#pragma once

#include "session/protocol/client.h"

namespace throngdb::inline session_layer {

// The client of a session that the server opens for itself. What it is told goes nowhere.
class AbsentClient : public Client {
 public:
  void DescribeParameters(std::span<const Oid>) override {}
  void DescribeNoRows() override {}
  void DescribeRows(const RowShape&, Formats) override {}
  void SendRow(const RowShape&, Formats, std::span<const Value>) override {}
  void SendCompletion(const CommandResult&) override {}
  void SendEmptyQuery() override {}
  void SendSuspension() override {}
  void SendError(const Diagnostic&) override {}
  void SendNotice(NoticeLevel, const Diagnostic&) override {}
  void SendSetting(std::string_view, std::string_view) override {}
  void SendNotification(int32_t, std::string_view, std::string_view) override {}
  void Wake() override {}
  void BeginCopyIn(bool, size_t) override {}
  std::string_view ReadCopyData() override { return {}; }
  void BeginCopyOut(bool, size_t) override {}
  void WriteCopyData(std::string_view) override {}
  void EndCopyOut() override {}
};

}  // namespace throngdb::inline session_layer
