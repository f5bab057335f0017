#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "runtime/runtime.h"
#include "runtime/simulation/seeded_random.h"
#include "runtime/simulation/simulated_disk.h"
#include "session/instance.h"
#include "session/simulation/random_ddl.h"
#include "session/simulation/sql_connection.h"

namespace throngdb::simulation {

// Takes one data folder through many lives, as Simulator does, but with sessions that run DDL and
// use sequences. After each recovery, every client's objects must be as one of its transactions
// left them, no earlier than the last that was acknowledged, and no counter may have gone back.
class SqlSimulator {
 public:
  SqlSimulator(uint64_t seed, bool trace);

  // Throws Mismatch if the server is wrong.
  void Run(int lives);
  int crashes() const { return crashes_; }

 private:
  // What the disk must hold.
  struct Promise {
    // For each client: its last acknowledged state, and those that it has tried to commit since.
    std::vector<std::vector<SchemaModel>> states;
    // The highest value that a client has been told: by the expression that draws one, and the
    // start of its sequence.
    std::map<std::pair<std::string, uint64_t>, uint64_t> highest;
    bool may_keep_unlogged = true;
    bool may_lose_unlogged = false;
  };
  enum class Stage : uint8_t { kStarting, kServing, kClosing };

  Settings ChooseSettings();
  void ScheduleCrash(uint64_t most_operations);
  void Prepare();
  void Live();
  void Crash();

  void CheckAgainstPromise(Instance& instance);
  SchemaModel FindState(int client, const Facts& found) const;
  void Draw(SqlConnection& connection, const std::string& expression, uint64_t start);
  void DrawFromAll(SqlConnection& connection, const SchemaModel& model);

  void RunClients(Instance& instance);
  void RunTransaction(SqlConnection& connection, int client);

  const bool trace_;
  SeededRandom random_;
  std::unique_ptr<Runtime> runtime_;
  std::unique_ptr<SimulatedDisk> disk_;
  std::vector<RandomDdl> clients_;
  Promise promise_;
  std::unique_ptr<SimulatedDisk> image_;  // Set by this life's crash,
  Promise promise_of_image_;              // along with this.
  uint64_t operations_until_crash_ = 0;
  Stage stage_ = Stage::kStarting;
  int crashes_ = 0;
};

}  // namespace throngdb::simulation
