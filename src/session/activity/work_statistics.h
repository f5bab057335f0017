#pragma once

#include <algorithm>
#include <tuple>

#include "base/function_ref.h"
#include "base/ids.h"
#include "system/system.h"

namespace throngdb::inline session_layer {

// Counts what one worker's sessions do. No other worker touches it.
class WorkStatistics {
 public:
  // `tally` is where the caller remembers the statement's entry, to spare looking it up.
  void CountStatement(std::shared_ptr<StatementTally>& tally, std::string_view sql, Oid role,
                      Oid database, uint64_t micros, uint64_t rows);
  void CountLatency(uint64_t micros) {
    ++counts_.latencies[std::min<size_t>(std::bit_width(micros), WorkCounts::kLatencyBuckets - 1)];
    counts_.statement_micros += micros;
  }
  void CountError() { ++counts_.errors; }
  // The reference stays valid.
  TransactionCounts& TransactionsOf(Oid database) { return counts_.transactions[database]; }

  using Key = std::tuple<uint64_t, Oid, Oid>;  // Statement, role and database.
  void AddTo(std::map<Key, StatementTally>& totals) const;
  void AddTo(WorkCounts& totals) const;
  // A zero matches any.
  void ForgetStatements(Oid role, Oid database, uint64_t id);

 private:
  std::shared_ptr<StatementTally> Find(std::string_view sql, Oid role, Oid database);
  void Forget(FunctionRef<bool(const StatementTally&)> is_unwanted);

  WorkCounts counts_;
  std::map<Key, std::shared_ptr<StatementTally>> statements_;
};

}  // namespace throngdb::inline session_layer
