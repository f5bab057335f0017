#pragma once

#include <memory>
#include <string>

#include "runtime/runtime.h"
#include "runtime/simulation/simulated_disk.h"
#include "table/simulation/client.h"
#include "table/table_store.h"

namespace throngdb::simulation {

// Takes one data folder through many lives, all decided by one seed. In each, the store is opened
// and compared with the model, and clients work until the power fails, the process is killed or the
// store is closed. A crash can come at any disk operation, those of recovery included.
//
// A crash only takes an image of the disk, for the next life. This one runs to an orderly end.
class Simulator {
 public:
  Simulator(uint64_t seed, bool trace);

  // Throws Mismatch if the engine is wrong.
  void Run(int lives);
  int crashes() const { return crashes_; }

 private:
  // The rows of each heap, the catalog included.
  using Contents = std::map<FileId, Rows>;

  enum class Fault : uint8_t { kFullDisk, kFailingReads, kFailingDisk, kCancellations };
  enum class Unlogged : uint8_t { kKept, kEmptied, kEither };

  // What the disk must hold: the model's state at one of the commits from `acknowledged` on.
  struct Promise {
    Model model;
    Csn acknowledged = Csn::kNone;
    Unlogged unlogged = Unlogged::kKept;
  };

  void ChooseOptions();
  void Live();
  void UseStore();
  std::unique_ptr<TableStore> Open();
  bool OnDiskOperation(DiskOperation operation);
  void Crash();

  Contents ReadAndCheck(TableStore& store);
  void CheckFiles(TableStore& store) const;
  void CheckAgainstPromise(const Contents& contents) const;
  void RunClients(TableStore& store);
  void InjectFaults(const bool& stop);
  void Harm(Fault fault);
  void Heal();

  SeededRandom random_;
  std::unique_ptr<Runtime> runtime_;
  TableStoreOptions options_;
  World world_;
  Promise promise_;
  std::unique_ptr<SimulatedDisk> disk_;
  std::unique_ptr<SimulatedDisk> image_;  // Set by this life's crash.
  uint64_t operations_until_crash_ = 0;
  uint64_t failure_odds_ = 0;  // Zero while the disk is sound.
  bool only_reads_fail_ = false;
  bool stopped_ = false;  // The store has given up on the disk, where a server would exit.
  bool serving_ = false;  // This life's world has taken over from the promise.
  bool closing_ = false;
  int crashes_ = 0;
};

}  // namespace throngdb::simulation
