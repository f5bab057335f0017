#include "session/simulation/sql_connection.h"

#include <utility>

#include "table/simulation/tables.h"

namespace throngdb::simulation {

std::vector<std::string> SqlConnection::Run(const std::string& sql) {
  if (trace_) fmt::print(stderr, "{}: {}\n", session_.statement().pid(), sql);
  try {
    session_.simple().Run(sql);
  } catch (const Error& error) {
    session_.cycle().Recover();
    throw Mismatch(fmt::format("{}: {}", sql, error.what()));
  }
  session_.cycle().FinishRequest();
  session_.output().AwaitDurable();
  return std::exchange(rows_, {});
}

uint64_t SqlConnection::Number(const std::string& expression) {
  return std::stoull(Run(fmt::format("select ({})::text", expression)).at(0));
}

void SqlConnection::SendRow(const RowShape& /*shape*/, Formats /*formats*/,
                            std::span<const Value> row) {
  rows_.emplace_back(row[0].is_bytes() ? row[0].AsBytes() : "null");
}

}  // namespace throngdb::simulation
