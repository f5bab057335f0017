#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace throngdb::simulation {

// What is known of some objects, a fact to a line.
using Facts = std::set<std::string>;

// Each table has an id, a serial and a padding, and then columns that hold numbers.
struct TableModel {
  struct Row {
    uint64_t pad_bytes = 0;
    std::map<std::string, uint64_t> values;  // By column.
  };

  std::map<std::string, std::string> columns;  // Each with its type.
  std::map<uint64_t, Row> rows;                // By id.
  std::map<std::string, std::string> indexes;  // Each with its column.
  std::set<std::string> views;                 // They show the ids.
  std::map<std::string, std::set<uint64_t>> materialized_views;
  std::string tablespace;
  std::string comment;
  bool is_unlogged = false;
  bool is_partitioned = false;
};

// All that one client has made. Nobody else changes it, so its history is a plain sequence.
struct SchemaModel {
  Facts Describe() const;
  void EmptyUnloggedTables();

  std::map<std::string, TableModel> tables;
  std::map<std::string, uint64_t> sequences;  // Each with its start, which no other has had.
  std::map<std::string, uint64_t> functions;  // Each with its result.
  std::map<std::string, std::vector<std::string>> enums;
  std::set<std::string> roles;
  std::set<std::string> databases;
  std::set<std::string> tablespaces;
};

}  // namespace throngdb::simulation
