#include "table/simulation/simulator.h"

#include "base/check.h"
#include "runtime/concurrently.h"
#include "runtime/timer.h"

namespace throngdb::simulation {
namespace {

using std::chrono::milliseconds;

constexpr int kTransactionsPerClient = 12;
constexpr Duration kLongestLife = std::chrono::minutes(2);

void CreateCatalog(Store& store) {
  Transaction transaction(store);
  transaction.Begin();
  store.CreateReservedFile(transaction, kCatalog, FileKind::kHeap);
  for (uint64_t number = 0; number < kTableCount; ++number) {
    const StoredRow entry(Table{}, CreateTable(transaction, number).ToRow());
    InsertRow(transaction, transaction.BeginCommand(), Table{}.ref(), entry.values(), {});
  }
  transaction.Commit();
  store.WaitDurable(transaction.dependency());
}

FoundRows ScanAll(Transaction& transaction, const Table& table) {
  return ScanHeap(transaction, transaction.BeginCommand(), table, [] {});
}

}  // namespace

Simulator::Simulator(uint64_t seed, bool trace)
    : random_(seed),
      runtime_(MakeSimulatedRuntime(1 + random_.Below(4), random_.Next())),
      disk_(SimulatedDisk::Make(random_.Next())) {
  world_.workload = {.key_count = 8U << random_.Below(6),
                     .tag_count = 2U << random_.Below(5),
                     .large_payload_odds = uint64_t{4} << random_.Below(5),
                     .rewrite_odds = uint64_t{30} << random_.Below(6),
                     .longest_pause = milliseconds(60),
                     .trace = trace};
  options_.storage.data_directory = "data";
  options_.storage.on_disk_failure = [this](std::string_view /*cause*/) {
    stopped_ = true;
    if (!image_) Crash();
  };
  options_.storage.log_segment_bytes = uint64_t{256} << 10 << random_.Below(3);
}

void Simulator::ChooseOptions() {
  options_.storage.memory_bytes = uint64_t{512} << 10 << random_.Below(3);
  options_.storage.log_buffer_bytes = uint64_t{256} << 10 << random_.Below(2);
  options_.storage.checkpoint_log_bytes = uint64_t{128} << 10 << random_.Below(5);
  options_.storage.checkpoint_interval = milliseconds(20 << random_.Below(6));
  options_.snapshot_patience = milliseconds(1 << random_.Below(6));
  options_.background_rollback_bytes = uint64_t{64} << random_.Below(12);
}

void Simulator::Run(int lives) {
  runtime_->RunOn(0, [&] {
    Timer watchdog([] { Panic("the simulation is stuck: a life has not ended"); });
    for (int life = 0; life < lives; ++life) {
      if (world_.workload.trace) fmt::print(stderr, "life {}\n", life);
      watchdog.Start(kLongestLife);
      Live();
    }
  });
}

void Simulator::Live() {
  ChooseOptions();
  serving_ = closing_ = stopped_ = world_.faults_injected = false;
  operations_until_crash_ = 1 + random_.Below(uint64_t{16} << random_.Below(9));
  disk_->SetFaultHook([this](DiskOperation operation, const std::string& /*path*/) {
    return OnDiskOperation(operation);
  });
  try {
    UseStore();
  } catch (const Error&) {
    if (!stopped_) throw;
  }
  if (image_) {
    disk_ = std::move(image_);
  } else {
    promise_ = {.acknowledged = Csn::kMax, .unlogged = Unlogged::kKept};
  }
  if (serving_) promise_.model = std::move(world_.model);
}

void Simulator::UseStore() {
  Store store(*runtime_, *disk_, options_);
  if (!store.FileExists(kCatalog)) {
    Require(promise_.model.Visible(kCatalog, Csn::kMax).empty(), "the catalog is gone");
    CreateCatalog(store);
  }
  const Contents contents = ReadAndCheck(store);
  CheckAgainstPromise(contents);
  if (!image_) {
    Writes rows;
    for (const auto& [heap, table] : contents) {
      for (const auto& [serial, row] : table) rows[{heap, serial}] = row;
    }
    world_.model = {};
    world_.model.Commit(Csn::kNone, rows);
    world_.acknowledged = Csn::kNone;
    serving_ = true;
    RunClients(store);
    if (random_.OneIn(4)) CheckNothingLeftOver(store);
  }
  if (!image_ && random_.OneIn(2)) Crash();
  if (!image_) {
    closing_ = true;
    store.Close();
  }
}

bool Simulator::OnDiskOperation(DiskOperation operation) {
  if (operation != DiskOperation::kRead && !image_ && --operations_until_crash_ == 0) Crash();
  return failure_odds_ != 0 && (operation == DiskOperation::kRead || !only_reads_fail_) &&
         random_.OneIn(failure_odds_);
}

void Simulator::Crash() {
  const bool power_loss = !random_.OneIn(4);
  if (world_.workload.trace) fmt::print(stderr, "{}\n", power_loss ? "power loss" : "killed");
  image_ = power_loss ? disk_->Crash() : disk_->Clone();
  ++crashes_;
  if (serving_) {
    promise_.acknowledged = world_.acknowledged;
    promise_.unlogged = closing_ ? Unlogged::kEither : Unlogged::kEmptied;
  } else if (promise_.unlogged == Unlogged::kKept) {
    promise_.unlogged = Unlogged::kEither;
  }
}

Simulator::Contents Simulator::ReadAndCheck(Store& store) {
  Transaction transaction(store);
  transaction.Begin();
  Contents contents;
  const Rows& catalog = contents[kCatalog] = BySerial(ScanAll(transaction, Table{}));
  Require(catalog.size() == kTableCount, "the catalog has {} rows", catalog.size());
  for (const auto& [number, entry] : catalog) {
    const Table table = Table::FromRow(entry);
    const Rows& rows = contents[table.heap] = BySerial(ScanAll(transaction, table));
    for (const Column column : {Column::kKey, Column::kTag}) {
      RequireSame(fmt::format("index {} against its heap", Raw(table.IndexOn(column))), rows,
                  BySerial(ScanIndex(transaction, transaction.BeginCommand(), table,
                                     {.column = column}, [] {})));
    }
  }
  transaction.Commit();
  for (const std::string& fault : store.CheckFiles()) throw Mismatch(fault);
  return contents;
}

void Simulator::CheckAgainstPromise(const Contents& contents) const {
  const Model& model = promise_.model;
  if (model.Visible(kCatalog, Csn::kMax).empty()) return;  // No life has got as far as serving.
  const FileId unlogged = Table::FromRow(contents.at(kCatalog).at(kUnloggedTable)).heap;
  const auto expected = [&](FileId heap, Csn csn) {
    const bool emptied = promise_.unlogged == Unlogged::kEmptied ||
                         (promise_.unlogged == Unlogged::kEither && contents.at(unlogged).empty());
    return heap == unlogged && emptied ? Rows() : model.Visible(heap, csn);
  };

  std::string closest;
  for (std::optional csn = promise_.acknowledged; csn; csn = model.NextCommit(*csn)) {
    std::string difference;
    for (const auto& [heap, rows] : contents) {
      const Rows wanted = expected(heap, *csn);
      if (wanted == rows) continue;
      difference +=
          fmt::format("\nheap {} at {}:{}", Raw(heap), Raw(*csn), DescribeDifference(wanted, rows));
    }
    if (difference.empty()) return;
    if (closest.empty() || difference.size() < closest.size()) closest = difference;
  }
  throw Mismatch(fmt::format("recovery matches no commit from {} on; the closest is{}",
                             Raw(promise_.acknowledged), closest));
}

// With no snapshot open, retirement must leave exactly one entry in each index for each row.
void Simulator::CheckNothingLeftOver(Store& store) {
  store.AwaitRetirement();
  Transaction transaction(store);
  transaction.Begin();
  for (const FoundRow& entry : ScanAll(transaction, Table{})) {
    const Table table = Table::FromRow(entry.row);
    const FoundRows rows = ScanAll(transaction, table);
    for (const Column column : {Column::kKey, Column::kTag}) {
      std::set<std::pair<std::string, RowId>> expected;
      for (const auto& [id, row] : rows) expected.emplace(IndexKeyOf(ValueOf(row, column)), id);
      const FileId index = table.IndexOn(column);
      store.ForEachIndexEntry(index, [&](std::string_view key, RowId row) {
        Require(expected.erase({std::string(key), row}) == 1,
                "index {} keeps a stale entry for row {:#x}", Raw(index), Raw(row));
      });
      Require(expected.empty(), "index {} lacks {} entries", Raw(index), expected.size());
    }
  }
  transaction.Commit();
  const uint64_t unretired = store.Statistics().unretired_transactions;
  Require(unretired == 0, "{} transactions are never retired", unretired);
}

void Simulator::RunClients(Store& store) {
  const int clients = 1 + random_.Below(6);
  int running = clients;
  std::string mismatch;
  bool stop = false;
  Concurrently(*runtime_, clients + 1, [&](int pid) {
    if (pid == clients) {
      InjectFaults(stop);
      return;
    }
    Client client(store, world_, pid, random_.Next());
    try {
      for (int i = 0; i < kTransactionsPerClient && !image_ && mismatch.empty(); ++i) {
        client.RunTransaction();
      }
    } catch (const Mismatch& failure) {
      if (mismatch.empty()) mismatch = fmt::format("client {}: {}", pid, failure.what());
      if (world_.workload.trace) fmt::print(stderr, "{}\n", mismatch);
    } catch (const Error& error) {
      if (!stopped_) mismatch = fmt::format("client {} could not finish: {}", pid, error.what());
    }
    stop = --running == 0;
  });
  if (!mismatch.empty()) throw Mismatch(mismatch);
}

// In some lives the disk fills up now and then, and in some it fails for a while.
void Simulator::InjectFaults(const bool& stop) {
  const uint64_t kind = random_.Below(8);
  if (kind > 2) return;
  only_reads_fail_ = kind == 1;
  while (!stop) {
    SleepFor(milliseconds(random_.Below(100)));
    world_.faults_injected = true;
    if (kind == 0) {
      disk_->SetCapacity(disk_->UsedBytes() + random_.Below(100'000));
    } else {
      failure_odds_ = uint64_t{2} << random_.Below(6);
    }
    if (world_.workload.trace)
      fmt::print(stderr, "the disk is {}\n", kind == 0 ? "full" : "failing");
    SleepFor(milliseconds(random_.Below(200)));
    if (world_.workload.trace) fmt::print(stderr, "the disk is sound\n");
    disk_->SetCapacity(UINT64_MAX);
    failure_odds_ = 0;
  }
}

}  // namespace throngdb::simulation
