#include "session/activity/work_statistics.h"

#include "session/statements/statement_text.h"

namespace throngdb::inline session_layer {
namespace {

constexpr size_t kMostStatements = 5000;

void Merge(StatementTally& into, const StatementTally& part) {
  into.calls += part.calls;
  into.rows += part.rows;
  into.total_micros += part.total_micros;
  into.least_micros = std::min(into.least_micros, part.least_micros);
  into.most_micros = std::max(into.most_micros, part.most_micros);
  into.squared_micros += part.squared_micros;
}

}  // namespace

void WorkStatistics::CountStatement(std::shared_ptr<StatementTally>& tally, std::string_view sql,
                                    Oid role, Oid database, uint64_t micros, uint64_t rows) {
  if (tally == nullptr || tally->forgotten || tally->role != role || tally->database != database)
    tally = Find(sql, role, database);
  const auto real = static_cast<double>(micros);
  Merge(*tally, {.calls = 1,
                 .rows = rows,
                 .total_micros = micros,
                 .least_micros = micros,
                 .most_micros = micros,
                 .squared_micros = real * real});
}

std::shared_ptr<StatementTally> WorkStatistics::Find(std::string_view sql, Oid role, Oid database) {
  NormalStatement normal = NormalizeStatement(sql);
  const Key key(normal.id, role, database);
  if (const auto found = statements_.find(key); found != statements_.end()) return found->second;
  if (statements_.size() == kMostStatements) {
    std::vector<uint64_t> calls;
    for (const auto& entry : statements_) calls.push_back(entry.second->calls);
    const auto tenth = calls.begin() + kMostStatements / 10;
    std::ranges::nth_element(calls, tenth);
    Forget([&](const StatementTally& tally) { return tally.calls <= *tenth; });
  }
  return statements_[key] = std::make_shared<StatementTally>(
             StatementTally{role, database, normal.id, std::move(normal.text)});
}

void WorkStatistics::AddTo(std::map<Key, StatementTally>& totals) const {
  for (const auto& [key, tally] : statements_) {
    const auto [total, is_new] = totals.try_emplace(key, *tally);
    if (!is_new) Merge(total->second, *tally);
  }
}

void WorkStatistics::AddTo(WorkCounts& totals) const {
  std::ranges::transform(totals.latencies, counts_.latencies, totals.latencies.begin(),
                         std::plus());
  totals.statement_micros += counts_.statement_micros;
  totals.errors += counts_.errors;
  for (const auto& [database, counts] : counts_.transactions) {
    totals.transactions[database].commits += counts.commits;
    totals.transactions[database].rollbacks += counts.rollbacks;
  }
}

void WorkStatistics::ForgetStatements(Oid role, Oid database, uint64_t id) {
  Forget([&](const StatementTally& tally) {
    return (role == 0 || tally.role == role) && (database == 0 || tally.database == database) &&
           (id == 0 || tally.id == id);
  });
}

void WorkStatistics::Forget(FunctionRef<bool(const StatementTally&)> is_unwanted) {
  std::erase_if(statements_, [&](const auto& entry) {
    return entry.second->forgotten = is_unwanted(*entry.second);
  });
}

}  // namespace throngdb::inline session_layer
