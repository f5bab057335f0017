#include "session/activity/statement_log.h"

#include <algorithm>

#include "session/statements/statement_text.h"

namespace throngdb::inline session_layer {
namespace {

// Insufficient resources, system errors and internal errors are the operator's business too.
bool IsServerFault(const Diagnostic& error) {
  return error.sqlstate.starts_with("53") || error.sqlstate.starts_with("58") ||
         error.sqlstate.starts_with("XX");
}

}  // namespace

LogLevel LogLevelOf(const Diagnostic& error) {
  return IsServerFault(error) ? LogLevel::kError : LogLevel::kDebug;
}

void StatementLog::Write(LogLevel level, std::string_view text) {
  constexpr size_t kLongestMessageBytes = size_t{64} << 10;
  const auto name_of = [&](Oid oid) {
    const Object* object = statement_.catalog().FindObject(oid);
    return object != nullptr ? std::string_view(object->name) : std::string_view();
  };
  LogLine(
      level, ClipToBytes(text, kLongestMessageBytes),
      {statement_.pid(), name_of(activity_.login_role), name_of(statement_.catalog().database())});
}

void StatementLog::LogStatement(const Query& query) {
  if (TraitsOf(*query.tree).logged_under > values_.logged_statements) return;
  Write(LogLevel::kInfo, "statement: " + WithoutPasswords(activity_.text.TextOf(query)));
}

void StatementLog::NoteCompletion(Query& query, const CommandResult& result) {
  activity_.idle_since = TimestampNow();
  const int64_t micros = std::max<int64_t>(activity_.idle_since - activity_.statement_start, 0);
  statistics_.CountLatency(micros);
  if (values_.tracks_statements) {
    statistics_.CountStatement(query.tally, query.text, statement_.chosen_role(),
                               statement_.catalog().database(), micros, result.rows.value_or(0));
  }
  if (micros >= values_.least_logged_micros) {
    Write(LogLevel::kInfo,
          fmt::format("duration: {:.3f} ms  statement: {}", static_cast<double>(micros) / 1000,
                      WithoutPasswords(activity_.text.TextOf(query))));
  }
}

void StatementLog::NoteError(const Diagnostic& error) {
  statistics_.CountError();
  if (!IsLogged(LogLevelOf(error))) return;
  // A message may quote the statement, or one that a function has built.
  const bool withheld =
      MayHoldPassword(activity_.text.Quotable()) || MayHoldPassword(error.context);
  Write(LogLevelOf(error),
        fmt::format("{} ({})", withheld ? "[the message is withheld]" : error.message,
                    error.sqlstate));
}

}  // namespace throngdb::inline session_layer
