#include "table/simulation/simulator.h"

#include "base/check.h"
#include "catalog/table.h"
#include "runtime/concurrently.h"
#include "runtime/fibers/timer.h"
#include "table/simulation/leftovers.h"

namespace throngdb::simulation {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;

constexpr int kMostClients = 6;
constexpr int kTransactionsPerClient = 12;
constexpr Duration kLongestLife = std::chrono::minutes(2);

void CreateCatalog(TableStore& store) {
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
  options_.storage.open_files = uint64_t{4} << random_.Below(4);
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

// Null if a faulty disk has made recovery give up.
std::unique_ptr<TableStore> Simulator::Open() {
  const bool faulty = random_.OneIn(10);
  if (faulty) Harm(static_cast<Fault>(random_.Below(3)));
  std::unique_ptr<TableStore> store;
  try {
    store = std::make_unique<TableStore>(*runtime_, *disk_, options_);
  } catch (const Error& error) {
    if (!faulty || !(error.Is(sqlstate::kDiskFull) || error.Is(sqlstate::kIoError))) throw;
    if (!image_) Crash();
  }
  Heal();
  return store;
}

void Simulator::UseStore() {
  const std::unique_ptr<TableStore> opened = Open();
  if (opened == nullptr) return;
  TableStore& store = *opened;
  if (!store.FileExists(kCatalog)) {
    Require(promise_.model.Visible(kCatalog, Csn::kMax).empty(), "the catalog is gone");
    CreateCatalog(store);
  }
  const Contents contents = ReadAndCheck(store);
  CheckAgainstPromise(contents);
  // That check waits for what recovery has left to the background, which clients must also meet.
  const bool check_first = image_ || random_.OneIn(2);
  if (check_first) CheckFiles(store);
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
    if (!check_first) CheckFiles(store);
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

Simulator::Contents Simulator::ReadAndCheck(TableStore& store) {
  Transaction transaction(store);
  transaction.Begin();
  Contents contents;
  const Rows& catalog = contents[kCatalog] = BySerial(ScanAll(transaction, Table{}));
  Require(catalog.size() == kTableCount, "the catalog has {} rows", catalog.size());
  for (const auto& [number, entry] : catalog) {
    const Table table = Table::FromRow(entry);
    const Rows& rows = contents[table.heap] = BySerial(ScanAll(transaction, table));
    for (const Column column : kIndexedColumns) {
      Rows listed = rows;
      std::erase_if(listed, [&](const auto& row) { return ValuesOf(row.second, column).empty(); });
      RequireSame(fmt::format("index {} against its heap", Raw(table.IndexOn(column))), listed,
                  BySerial(ScanIndex(transaction, transaction.BeginCommand(), table,
                                     {.column = column}, [] {})));
    }
  }
  transaction.Commit();
  return contents;
}

void Simulator::CheckFiles(TableStore& store) const {
  for (const std::string& fault : store.CheckFiles()) Require(stopped_, "{}", fault);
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

void Simulator::RunClients(TableStore& store) {
  const int clients = 1 + random_.Below(kMostClients);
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

// Half of the lives have one kind of fault, now and then.
void Simulator::InjectFaults(const bool& stop) {
  if (random_.OneIn(2)) return;
  const auto fault = static_cast<Fault>(random_.Below(4));
  const uint64_t longest_ms = fault == Fault::kCancellations ? 5 : 100;
  while (!stop) {
    SleepFor(microseconds(random_.Below(1000 * longest_ms)));
    world_.faults_injected = true;
    Harm(fault);
    SleepFor(microseconds(random_.Below(2000 * longest_ms)));
    Heal();
  }
}

void Simulator::Harm(Fault fault) {
  if (world_.workload.trace) fmt::print(stderr, "fault {} begins\n", Raw(fault));
  if (fault == Fault::kFullDisk) {
    disk_->SetCapacity(disk_->UsedBytes() + random_.Below(100'000));
  } else if (fault == Fault::kCancellations) {
    const auto victim = world_.clients.lower_bound(random_.Below(kMostClients));
    if (victim != world_.clients.end()) victim->second->Cancel();
  } else {
    only_reads_fail_ = fault == Fault::kFailingReads;
    failure_odds_ = uint64_t{2} << random_.Below(6);
  }
}

void Simulator::Heal() {
  if (world_.workload.trace) fmt::print(stderr, "the disk is sound\n");
  disk_->SetCapacity(UINT64_MAX);
  failure_odds_ = 0;
}

}  // namespace throngdb::simulation
