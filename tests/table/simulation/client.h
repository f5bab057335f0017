#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/error.h"
#include "runtime/clock.h"
#include "runtime/fibers/interrupts.h"
#include "runtime/simulation/seeded_random.h"
#include "table/simulation/tables.h"
#include "transaction/locks/modes.h"

namespace throngdb::simulation {

// The mix of work, drawn once for each seed.
struct Workload {
  uint32_t key_count = 0;
  uint32_t tag_count = 0;
  uint64_t large_payload_odds = 0;
  uint64_t rewrite_odds = 0;
  Duration longest_pause{};  // Longer than retirement waits for a snapshot.
  bool trace = false;
};

class Client;

// What the clients of one run of the store share. A simulation has one thread, so it needs no lock.
struct World {
  Workload workload;
  Model model;
  uint64_t next_serial = kTableCount;
  Csn acknowledged = Csn::kNone;  // A crash may lose no commit up to this one.
  bool faults_injected = false;   // Statements may be cancelled, or find the disk full or failing.
  std::map<int32_t, Client*> clients;
  // Tickets of the commits that may be visible already, but are not in the model yet.
  std::set<uint64_t> commits_under_way;
  uint64_t next_ticket = 0;
};

// Runs random transactions, and throws Mismatch if the engine contradicts the model.
class Client final : private CommitObserver {
 public:
  Client(TableStore& store, World& world, int32_t pid, uint64_t seed);
  ~Client() { world_.clients.erase(pid_); }

  void RunTransaction();
  void Cancel() { interrupts_.Raise(Interrupt::kCancel); }

 private:
  struct SavedState {
    Savepoint savepoint;
    Writes writes;
  };

  void Committed(Csn csn) noexcept override;
  void Commit();
  void RunStatement();
  void RollBackToSavepoint();
  // After an error. False if the whole transaction must be rolled back.
  bool TryToGoOn();
  // Rethrows an error that a correct engine would not give.
  void Tolerate(const Error& error) const;

  FoundRow OpenTable(TableLockMode mode);
  FoundRows Read(const Snapshot& snapshot, const Table& table, const std::optional<Range>& range);
  void Select();
  void Insert();
  void InsertUnlessTaken();
  void InsertBatch();
  void Modify();
  void Lock();
  void Rewrite();
  void CopyRows(const Table& from, const Table& to);

  // `change` gives the new version, or nothing to delete the row.
  void Change(const Snapshot& snapshot, const Table& table, const FoundRow& found,
              FunctionRef<std::optional<Row>(const Row&)> change);
  WriteStatus Write(const Snapshot& snapshot, const Table& table, const FoundRow& found,
                    Basis basis, const std::optional<Row>& after);
  // Locks the row, and returns its newest version, if it has one.
  std::optional<Row> LockNewest(const Snapshot& snapshot, const Table& table, const FoundRow& found,
                                RowLockMode mode, bool wait);
  void NoteWrite(const Table& table, uint64_t serial, const std::optional<Row>& row);
  void CheckDuplicate(const Snapshot& snapshot, const Table& table, uint32_t key);
  void CheckDependency(Csn seen) const;
  void FailUnlessReadCommitted() const;

  Row RandomRow();
  void ChangePayload(Row& row);
  Range RandomRange(uint32_t widest);
  void MaybePause(uint64_t odds);
  // Waits until the model has every commit that the engine may have shown so far.
  void Settle();
  std::optional<Row> Newest(const Table& table, uint64_t serial);

  template <typename... Args>
  void Trace(fmt::format_string<Args...> format, Args&&... args) const {
    if (world_.workload.trace) PrintTrace(fmt::format(format, std::forward<Args>(args)...));
  }
  void PrintTrace(std::string_view text) const;

  World& world_;
  int32_t pid_;
  SeededRandom random_;
  Interrupts interrupts_;
  Transaction transaction_;
  Writes writes_;
  std::vector<SavedState> savepoints_;
  uint64_t ticket_ = 0;
};

}  // namespace throngdb::simulation
