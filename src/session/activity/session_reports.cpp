// What a session tells the log and the statistics.
#include "session/session.h"
#include "session/statements/statement_text.h"

namespace throngdb {
namespace {

// The least setting of log_statement that includes it.
LoggedStatements ClassOf(const ast::Statement& tree) {
  using enum ast::StatementKind;
  if (const auto* copy = tree.If<ast::Copy>();
      (copy != nullptr && copy->is_from) || tree.kind == kTruncate)
    return LoggedStatements::kChanges;
  if (tree.kind == kSelect || tree.kind == kCall || tree.kind == kDo || tree.kind >= kTransaction)
    return LoggedStatements::kAll;
  return tree.kind <= kMerge ? LoggedStatements::kChanges : LoggedStatements::kDefinitions;
}

// Insufficient resources, system errors and internal errors are the operator's business too.
bool IsServerFault(const Diagnostic& error) {
  return error.sqlstate.starts_with("53") || error.sqlstate.starts_with("58") ||
         error.sqlstate.starts_with("XX");
}

}  // namespace

LogLevel LogLevelOf(const Diagnostic& error) {
  return IsServerFault(error) ? LogLevel::kError : LogLevel::kDebug;
}

void Session::WriteLog(LogLevel level, std::string_view text) {
  constexpr size_t kLongestMessageBytes = size_t{64} << 10;
  const auto name_of = [&](Oid oid) {
    const Object* object = catalog().FindObject(oid);
    return object != nullptr ? std::string_view(object->name) : std::string_view();
  };
  LogLine(level, ClipToBytes(text, kLongestMessageBytes),
          {own_pid, name_of(login_role_), name_of(catalog().database())});
}

std::string_view Session::TextOf(const Query& query) const {
  return script_ != nullptr ? query.text : unparsed_text_;
}

void Session::LogStatement(const Query& query) {
  if (ClassOf(*query.tree) > own_settings.values().logged_statements) return;
  WriteLog(LogLevel::kInfo, "statement: " + WithoutPasswords(TextOf(query)));
}

void Session::NoteCompletion(Query& query, const CommandResult& result) {
  idle_since_ = TimestampNow();
  const int64_t micros = std::max<int64_t>(idle_since_ - statement_start_, 0);
  const SettingValues& values = own_settings.values();
  worker_.statistics.CountLatency(micros);
  if (values.tracks_statements) {
    worker_.statistics.CountStatement(query.tally, query.text, chosen_role(), catalog().database(),
                                      micros, result.rows.value_or(0));
  }
  if (micros >= values.least_logged_micros) {
    WriteLog(LogLevel::kInfo,
             fmt::format("duration: {:.3f} ms  statement: {}", static_cast<double>(micros) / 1000,
                         WithoutPasswords(TextOf(query))));
  }
}

void Session::NoteError(const Diagnostic& error) {
  worker_.statistics.CountError();
  if (!IsLogged(LogLevelOf(error))) return;
  // A message may quote the statement, or one that a function has built.
  const bool withheld = MayHoldPassword(script_ != nullptr ? script_->text : activity_) ||
                        MayHoldPassword(error.context);
  WriteLog(LogLevelOf(error),
           fmt::format("{} ({})", withheld ? "[the message is withheld]" : error.message,
                       error.sqlstate));
}

std::vector<StatementRow> Session::ListStatements() {
  std::map<WorkStatistics::Key, StatementRow> totals;
  instance_.OnEachWorker([&](Instance::WorkerState& worker) { worker.statistics.AddTo(totals); });
  std::vector<StatementRow> rows;
  for (auto& [key, row] : totals) rows.push_back(std::move(row));
  return rows;
}

WorkCounts Session::CountWork() { return instance_.CountWork(); }

}  // namespace throngdb
