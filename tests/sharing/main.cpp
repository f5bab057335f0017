// Counts the cache lines that transactions take from other workers, with pgbench's workloads on the
// table layer in a simulation. It fails if a bound of docs/scaling.md does not hold.

#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "base/check.h"
#include "base/log.h"
#include "runtime/concurrently.h"
#include "runtime/simulation/seeded_random.h"
#include "runtime/simulation/simulated_disk.h"
#include "sharing/line_tracker.h"
#include "table/cursor.h"
#include "table/table_store.h"
#include "table/transaction.h"
#include "transaction/locks/locker.h"

namespace throngdb::sharing {
namespace {

constexpr uint64_t kBranches = 100;
constexpr uint64_t kTellers = 1000;
constexpr uint64_t kAccounts = 30'000;
constexpr int kFewestTransactions = 2048;
constexpr double kMostHottestWrites = 8;
constexpr double kToleratedGrowth = 1.1;
constexpr Duration kRoundTrip = std::chrono::microseconds(50);

// An id, a balance, and pgbench's filler.
constexpr std::array<uint8_t, 3> kWidths = {4, 4, 0};
constexpr std::array<uint16_t, 1> kBalanceColumn = {1};

enum class Workload : uint8_t { kSelectOnly, kSimpleUpdate, kTpcB };
constexpr std::array<std::string_view, 3> kWorkloadNames = {"select-only", "simple-update",
                                                            "TPC-B"};

struct BankTable {
  TableRef ref;
  FileId index;
  uint64_t rows;
};

struct Bank {
  BankTable accounts;
  BankTable tellers;
  BankTable branches;
  BankTable history;
};

std::string KeyOf(uint64_t id) {
  std::string key;
  AppendBigEndian(key, static_cast<uint32_t>(id));
  return key;
}

BankTable MakeTable(TableStore& store, uint64_t rows, size_t filler_bytes) {
  Transaction transaction(store);
  transaction.Begin();
  const auto create = [&](FileKind kind) {
    return store.CreateFile(transaction, kind, Persistence::kLogged);
  };
  const BankTable table{{create(FileKind::kHeap), kWidths}, create(FileKind::kIndex), rows};
  const std::string filler(filler_bytes, ' ');
  {
    const Snapshot snapshot = transaction.BeginCommand();
    IndexBuilder index(transaction, table.index);
    for (uint64_t id = 0; id < rows; ++id) {
      const std::array values = {Value::Int(id), Value::Int(0), Value::Bytes(filler)};
      index.Add(KeyOf(id), InsertRow(transaction, snapshot, table.ref, values, {}).row);
    }
    index.Finish();
  }
  transaction.Commit();
  return table;
}

class Teller {
 public:
  Teller(TableStore& store, const Bank& bank, int32_t pid)
      : bank_(bank), random_(pid), transaction_(store, pid) {}

  void Run(Workload workload) {
    const uint64_t account = random_.Below(kAccounts);
    transaction_.Begin();
    if (workload == Workload::kSelectOnly) {
      Select(bank_.accounts, account);
    } else {
      Update(bank_.accounts, account);
      Select(bank_.accounts, account);
      if (workload == Workload::kTpcB) {
        Update(bank_.tellers, random_.Below(kTellers));
        Update(bank_.branches, random_.Below(kBranches));
      }
      const std::array values = {Value::Int(account), Value::Int(1),
                                 Value::Bytes("time and place")};
      InsertRow(transaction_, Start(bank_.history, TableLockMode::kRowExclusive), bank_.history.ref,
                values, {});
      SleepFor(kRoundTrip);
    }
    transaction_.Commit();
    transaction_.store().WaitDurable(transaction_.dependency());
  }

 private:
  Snapshot Start(const BankTable& table, TableLockMode mode) {
    SleepFor(kRoundTrip);
    arena_.Reset();
    transaction_.locker().Lock({.id = Raw(table.ref.file)}, mode);
    return transaction_.BeginCommand();
  }

  RowId Find(const Snapshot& snapshot, const BankTable& table, uint64_t id) {
    IndexScan scan(transaction_, snapshot, table.ref, table.index, {.values = values_}, arena_);
    const std::string key = KeyOf(id);
    scan.Seek({key}, {key});
    THRONG_CHECK(scan.Next());
    return scan.row();
  }

  void Select(const BankTable& table, uint64_t id) {
    Find(Start(table, TableLockMode::kAccessShare), table, id);
  }

  void Update(const BankTable& table, uint64_t id) {
    const Snapshot snapshot = Start(table, TableLockMode::kRowExclusive);
    const RowId row = Find(snapshot, table, id);
    const auto write = [&](Basis basis) {
      values_[1] = Value::Int(values_[1].AsInt() + 1);
      return UpdateRow(transaction_, snapshot, table.ref, row, basis,
                       {.values = values_, .changed = kBalanceColumn})
          .status;
    };
    if (write(Basis::kSnapshot) == WriteStatus::kDone) return;
    LockRow(transaction_, snapshot, table.ref, row, RowLockMode::kNoKeyUpdate, /*wait=*/true,
            {.values = values_}, arena_);
    THRONG_CHECK(write(Basis::kLocked) == WriteStatus::kDone);
  }

  const Bank& bank_;
  SeededRandom random_;
  Transaction transaction_;
  Arena arena_;
  std::array<Value, kWidths.size()> values_;
};

// For each transaction.
struct Rates {
  double foreign_writes;
  double hottest_writes;
};

Rates Measure(TableStore& store, const Bank& bank, Workload workload, int clients, bool verbose) {
  Runtime& runtime = store.runtime();
  const int transactions = std::max(kFewestTransactions, 4 * clients);
  // In the first half, everyone takes over the memory that it will go on using.
  int finished = 0;
  Counts counts;
  Concurrently(runtime, clients, [&](int client) {
    Teller teller(store, bank, client + 1);
    while (finished < 2 * transactions) {
      teller.Run(workload);
      if (CountUnseen(finished) % transactions == 0) TakeCounts(counts);
    }
  });
  store.AwaitRetirement();

  const auto rate = [&](uint64_t count) { return static_cast<double>(count) / transactions; };
  const LineCounts hottest = counts.hottest.empty() ? LineCounts() : counts.hottest.front();
  const Rates rates{rate(counts.foreign_writes), rate(hottest.writes)};
  fmt::print("| {} | {} | {} | {:.2f} | {:.2f} | {:.2f} | {} |\n", kWorkloadNames[Raw(workload)],
             runtime.worker_count(), clients, rates.foreign_writes, rates.hottest_writes,
             rate(hottest.foreign_writes), hottest.writer);
  for (const LineCounts& line : verbose ? counts.hottest : std::vector<LineCounts>()) {
    fmt::print("    {:.3f} writes, {:.3f} foreign: {}\n", rate(line.writes),
               rate(line.foreign_writes), line.writer);
  }
  return rates;
}

bool HoldsBounds(int workers, bool verbose) {
  const auto runtime = MakeSimulatedRuntime(workers, 1);
  const auto disk = SimulatedDisk::Make(1);
  bool holds = true;
  runtime->RunOn(0, [&] {
    // The clock runs for each worker's steps in turn, so among many a short wait would seem long.
    TableStore store(*runtime, *disk,
                     {.storage = {.data_directory = "data", .memory_bytes = 256 << 20},
                      .snapshot_patience = std::chrono::hours(1)});
    const Bank bank{MakeTable(store, kAccounts, 84), MakeTable(store, kTellers, 4),
                    MakeTable(store, kBranches, 0), MakeTable(store, 0, 0)};
    store.AwaitRetirement();
    Watch(workers, runtime.get());
    for (const Workload workload :
         {Workload::kSelectOnly, Workload::kSimpleUpdate, Workload::kTpcB}) {
      const Rates few = Measure(store, bank, workload, workers, verbose);
      const Rates many = Measure(store, bank, workload, 4 * workers, verbose);
      holds = holds && many.foreign_writes <= kToleratedGrowth * few.foreign_writes &&
              std::max(few.hottest_writes, many.hottest_writes) <= kMostHottestWrites &&
              (workload != Workload::kSelectOnly || few.foreign_writes == 0);
    }
    StopWatching();
  });
  return holds;
}

}  // namespace
}  // namespace throngdb::sharing

// Takes numbers of workers. After --verbose it lists more of the hottest lines.
int main(int count, char** words) {
  throngdb::ConfigureLog(throngdb::LogLevel::kWarning, throngdb::LogFormat::kText);
  fmt::print(
      "| Workload | Workers | Clients | Foreign writes | Hottest line: writes | foreign | "
      "written by |\n|---|---|---|---|---|---|---|\n");
  bool verbose = false;
  bool holds = true;
  for (const std::string word : std::span(words + 1, count - 1)) {
    verbose = verbose || word == "--verbose";
    if (word != "--verbose") holds &= throngdb::sharing::HoldsBounds(std::stoi(word), verbose);
  }
  return holds ? EXIT_SUCCESS : EXIT_FAILURE;
}
