#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "runtime/io/disk.h"
#include "runtime/simulation/seeded_random.h"
#include "session/simulation/schema_model.h"

namespace throngdb::simulation {

// Makes up statements for one client, and does to its model what each will do. An empty statement
// means that the choice did not apply.
class RandomDdl {
 public:
  // Every name ends in `suffix`, which marks the client's objects.
  RandomDdl(std::string suffix, uint64_t seed) : suffix_(std::move(suffix)), random_(seed) {}

  std::string InTransaction(SchemaModel& model);
  // One that cannot run in a transaction block.
  std::string Alone(SchemaModel& model, Disk& disk);

 private:
  std::string NewName(char kind);
  std::string CreateTable(SchemaModel& model);
  std::string ChangeRows(const std::string& name, TableModel& table);
  std::string ChangeColumns(const std::string& name, TableModel& table);
  std::string ChangeDependents(const std::string& name, TableModel& table);
  std::string ChangeTable(SchemaModel& model, const std::string& name);
  std::string ChangeSequences(SchemaModel& model);
  std::string ChangeOthers(SchemaModel& model);
  std::string ChangeIndexesAlone(const std::string& name, TableModel& table);
  std::string ChangeTablespaces(SchemaModel& model, Disk& disk);

  std::string suffix_;
  SeededRandom random_;
  uint64_t next_number_ = 1;
};

}  // namespace throngdb::simulation
