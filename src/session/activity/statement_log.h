#pragma once

#include <string_view>

#include "base/log.h"
#include "executor/statement_context.h"
#include "session/activity/activity.h"
#include "session/activity/work_statistics.h"
#include "session/settings/setting_definitions.h"

namespace throngdb::inline session_layer {

// What a session tells the server's log and its worker's statistics.
class StatementLog {
 public:
  StatementLog(StatementContext& statement, const SettingValues& values, Activity& activity,
               WorkStatistics& statistics)
      : statement_(statement), values_(values), activity_(activity), statistics_(statistics) {}

  void NoteStart(const Query& query) {
    if (values_.logged_statements != LoggedStatements::kNone) LogStatement(query);
  }
  void NoteCompletion(Query& query, const CommandResult& result);
  void NoteError(const Diagnostic& error);
  // Adds who and where the session is.
  void Write(LogLevel level, std::string_view text);

 private:
  void LogStatement(const Query& query);

  StatementContext& statement_;
  const SettingValues& values_;
  Activity& activity_;
  WorkStatistics& statistics_;
};

// How much the operator cares about an error that a client gets.
LogLevel LogLevelOf(const Diagnostic& error);

}  // namespace throngdb::inline session_layer
