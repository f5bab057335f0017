// A small Storage on a simulated disk, which a test can crash and open again.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "runtime/simulation/seeded_random.h"
#include "runtime/simulation/simulated_disk.h"
#include "storage/storage.h"

namespace throngdb {

class StorageRig final : public StorageClient {
 public:
  explicit StorageRig(uint64_t seed, int workers = 2);
  StorageRig(uint64_t seed, std::unique_ptr<Runtime> own_runtime);

  // Runs `body` on a fiber, with the storage open. Everything else is for that fiber.
  void Run(FunctionRef<void()> body);

  void Open();
  // Abandons the storage and its disk, and opens `image` instead.
  void Reopen(std::unique_ptr<SimulatedDisk> image);
  void Close();

  PageFile& CreateFile(FileKind kind, Persistence persistence = Persistence::kLogged);
  PageFile& File(FileId id) { return *storage->files().Find(id); }
  PageNo AddPage(PageFile& file);
  // Fills the whole page with copies of `value`, so that a torn page shows.
  void Fill(PageFile& file, PageNo page, uint64_t value);
  uint64_t ValueOf(PageFile& file, PageNo page);
  Lsn Note(std::string_view note);

  void Flush() { storage->log().WaitDurable(storage->log().end()); }
  void Checkpoint() { storage->checkpointer().Run(Checkpointer::Kind::kImmediate); }
  void FlipBit(const std::string& path, uint64_t offset);

  SeededRandom random;
  std::unique_ptr<Runtime> runtime;
  std::unique_ptr<SimulatedDisk> disk;
  StorageOptions options;
  std::unique_ptr<Storage> storage;
  std::string state;               // Saved by checkpoints.
  std::vector<std::string> notes;  // Replayed by the last recovery.
  int failures = 0;

 private:
  std::string SaveState() override { return state; }
  void RestoreState(std::string_view saved) override { state = saved; }
  void ReplayNote(std::string_view note, Lsn /*record_end*/) override { notes.emplace_back(note); }
};

// The message of the Error that `action` throws, or "" if it returns.
std::string ErrorOf(FunctionRef<void()> action);

}  // namespace throngdb
