#include "session/simulation/schema_model.h"

#include <fmt/format.h>

namespace throngdb::simulation {
namespace {

void DescribeTable(const std::string& name, const TableModel& table, Facts& facts) {
  facts.insert(fmt::format("table {} {}{} in '{}' says '{}'", name,
                           table.is_partitioned ? 'p' : 'r', table.is_unlogged ? 'u' : 'p',
                           table.tablespace, table.comment));
  for (const auto& [column, type] : table.columns)
    facts.insert(fmt::format("column {} {} {}", name, column, type));
  for (const auto& [index, column] : table.indexes)
    facts.insert(fmt::format("index {} on {}", index, name));
  for (const auto& [id, row] : table.rows) {
    std::string fact = fmt::format("row {} {} {}", name, id, row.pad_bytes);
    for (const auto& [column, value] : row.values) fact += fmt::format(" {}", value);
    facts.insert(fact);
  }
  for (const std::string& view : table.views) {
    facts.insert("view " + view);
    for (const auto& [id, row] : table.rows) facts.insert(fmt::format("row {} {}", view, id));
  }
  for (const auto& [view, ids] : table.materialized_views) {
    facts.insert("view " + view);
    for (const uint64_t id : ids) facts.insert(fmt::format("row {} {}", view, id));
  }
}

}  // namespace

Facts SchemaModel::Describe() const {
  Facts facts;
  for (const auto& [name, table] : tables) DescribeTable(name, table, facts);
  for (const auto& [name, start] : sequences)
    facts.insert(fmt::format("sequence {} {}", name, start));
  for (const auto& [name, result] : functions)
    facts.insert(fmt::format("function {} {}", name, result));
  for (const auto& [name, labels] : enums) {
    for (const std::string& label : labels) facts.insert(fmt::format("label {} {}", name, label));
  }
  for (const std::string& name : roles) facts.insert("role " + name);
  for (const std::string& name : databases) facts.insert("database " + name);
  for (const std::string& name : tablespaces) facts.insert("tablespace " + name);
  return facts;
}

void SchemaModel::EmptyUnloggedTables() {
  for (auto& [name, table] : tables) {
    if (table.is_unlogged) table.rows.clear();
  }
}

}  // namespace throngdb::simulation
