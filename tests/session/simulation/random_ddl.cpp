#include "session/simulation/random_ddl.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "runtime/fibers/fiber.h"

namespace throngdb::simulation {
namespace {

constexpr size_t kMostTables = 3;
constexpr uint64_t kValuesPerSequence = 1'000'000;

// The collection must not be empty.
auto AnyOf(auto& collection, SeededRandom& random) {
  return std::next(collection.begin(), random.Below(collection.size()));
}

std::set<uint64_t> IdsOf(const TableModel& table) {
  std::set<uint64_t> ids;
  for (const auto& [id, row] : table.rows) ids.insert(id);
  return ids;
}

}  // namespace

std::string RandomDdl::NewName(char kind) {
  return fmt::format("{}{}{}", kind, next_number_++, suffix_);
}

std::string RandomDdl::InTransaction(SchemaModel& model) {
  if (model.tables.empty() || (model.tables.size() < kMostTables && random_.OneIn(8)))
    return CreateTable(model);
  const auto table = AnyOf(model.tables, random_);
  const std::string name = table->first;
  switch (random_.Below(8)) {
    case 0:
      return ChangeColumns(name, table->second);
    case 1:
      return ChangeDependents(name, table->second);
    case 2:
      return ChangeTable(model, name);
    case 3:
      return ChangeSequences(model);
    case 4:
      return ChangeOthers(model);
    default:
      return ChangeRows(name, table->second);
  }
}

std::string RandomDdl::CreateTable(SchemaModel& model) {
  const std::string name = NewName('t');
  TableModel& table = model.tables[name];
  table.is_partitioned = random_.OneIn(4);
  table.is_unlogged = !table.is_partitioned && random_.OneIn(4);
  std::string sql = fmt::format("create {} table {} (id int primary key, n bigserial, pad text)",
                                table.is_unlogged ? "unlogged" : "", name);
  if (!table.is_partitioned) return sql;
  sql += " partition by hash (id)";
  for (int part = 0; part < 2; ++part) {
    sql +=
        fmt::format("; create table {} partition of {} for values with (modulus 2, remainder {})",
                    NewName('p'), name, part);
  }
  return sql;
}

std::string RandomDdl::ChangeRows(const std::string& name, TableModel& table) {
  const uint64_t third = random_.Below(3);
  const uint64_t pad_bytes = random_.Below(random_.OneIn(4) ? 12'000 : 300);
  if (table.rows.size() > 30 || random_.OneIn(6)) {
    std::erase_if(table.rows, [&](const auto& row) { return row.first % 3 == third; });
    return fmt::format("delete from {} where id % 3 = {}", name, third);
  }
  TableModel::Row written{.pad_bytes = pad_bytes};
  std::string columns;
  std::string values;
  for (const auto& [column, type] : table.columns) {
    columns += ", " + column;
    values += fmt::format(", {}", written.values[column] = random_.Below(100));
  }
  if (random_.OneIn(2)) {
    for (auto& [id, row] : table.rows) {
      if (id % 3 == third) row = written;
    }
    return fmt::format("update {} set (pad{}) = row(repeat('x', {}){}) where id % 3 = {}", name,
                       columns, pad_bytes, values, third);
  }
  const uint64_t first = table.rows.empty() ? 1 : table.rows.rbegin()->first + 1;
  const uint64_t last = first + random_.Below(12);
  for (uint64_t id = first; id <= last; ++id) table.rows[id] = written;
  return fmt::format(
      "insert into {} (id, pad{}) select g, repeat('x', {}){} from generate_series({}, {}) g", name,
      columns, pad_bytes, values, first, last);
}

std::string RandomDdl::ChangeColumns(const std::string& name, TableModel& table) {
  if (table.columns.empty() || (table.columns.size() < 3 && random_.OneIn(2))) {
    const std::string column = NewName('c');
    const uint64_t value = random_.Below(100);
    table.columns[column] = "integer";
    for (auto& [id, row] : table.rows) row.values[column] = value;
    return fmt::format("alter table {} add {} int default {}{}", name, column, value,
                       random_.OneIn(2) ? " + 0 * random()" : "");
  }
  const std::string column = AnyOf(table.columns, random_)->first;
  if (random_.OneIn(3)) {
    table.columns.erase(column);
    for (auto& [id, row] : table.rows) row.values.erase(column);
    std::erase_if(table.indexes, [&](const auto& index) { return index.second == column; });
    return fmt::format("alter table {} drop {}", name, column);
  }
  constexpr std::array kTypes = {"integer", "bigint", "numeric"};
  const std::string& type = table.columns[column] = *AnyOf(kTypes, random_);
  for (auto& [id, row] : table.rows) ++row.values[column];
  return fmt::format("alter table {0} alter {1} type {2} using {1} + 1", name, column, type);
}

std::string RandomDdl::ChangeDependents(const std::string& name, TableModel& table) {
  const bool adds = random_.OneIn(2);
  if (random_.OneIn(2)) {
    if (adds && !table.columns.empty()) {
      const auto [index, added] =
          table.indexes.emplace(NewName('i'), AnyOf(table.columns, random_)->first);
      return fmt::format("create index {} on {} (({}{}))", index->first, name, index->second,
                         random_.OneIn(2) ? " + 1" : "");
    }
    if (table.indexes.empty()) return "";
    const auto index = AnyOf(table.indexes, random_);
    if (!table.is_partitioned && random_.OneIn(2)) return "reindex index " + index->first;
    return "drop index " + table.indexes.extract(index).key();
  }
  if (!table.materialized_views.empty()) {
    auto& [view, ids] = *table.materialized_views.begin();
    ids = IdsOf(table);
    return fmt::format("refresh materialized view {} {}", adds ? "concurrently" : "", view);
  }
  const std::string view = NewName('v');
  if (adds && table.views.empty()) {
    table.views.insert(view);
    return fmt::format("create view {} as select id from {}", view, name);
  }
  table.materialized_views[view] = IdsOf(table);
  return fmt::format(
      "create materialized view {0} as select id from {1}; create unique index on {0} (id)", view,
      name);
}

std::string RandomDdl::ChangeTable(SchemaModel& model, const std::string& name) {
  TableModel& table = model.tables[name];
  switch (random_.Below(table.is_partitioned ? 4 : 7)) {
    case 0:
      model.tables.erase(name);
      return fmt::format("drop table {} cascade", name);
    case 1:
      table.rows.clear();
      return fmt::format("truncate {} {}", name, random_.OneIn(2) ? "restart identity" : "");
    case 2: {
      auto renamed = model.tables.extract(name);
      renamed.key() = NewName('t');
      return fmt::format("alter table {} rename to {}", name,
                         model.tables.insert(std::move(renamed)).position->first);
    }
    case 3:
      table.comment = NewName('n');
      return fmt::format("comment on table {} is '{}'", name, table.comment);
    case 4:
      table.is_unlogged = !table.is_unlogged;
      return fmt::format("alter table {} set {}", name, table.is_unlogged ? "unlogged" : "logged");
    default:
      table.tablespace =
          table.tablespace.empty() && !model.tablespaces.empty() ? *model.tablespaces.begin() : "";
      return fmt::format("alter table {} set tablespace {}", name,
                         table.tablespace.empty() ? "pg_default" : table.tablespace);
  }
}

std::string RandomDdl::ChangeSequences(SchemaModel& model) {
  const uint64_t start = kValuesPerSequence * (1 + random_.Below(uint64_t{1} << 40));
  if (model.sequences.size() < 2) {
    const std::string name = NewName('s');
    model.sequences[name] = start;
    return fmt::format("create sequence {} start {}", name, start);
  }
  const auto sequence = AnyOf(model.sequences, random_);
  const std::string name = sequence->first;
  switch (random_.Below(4)) {
    case 0:
      model.sequences.erase(sequence);
      return "drop sequence " + name;
    case 1:
      sequence->second = start;
      return fmt::format("alter sequence {} start {} restart", name, start);
    case 2:
      return fmt::format("alter sequence {} increment {}", name, 1 + random_.Below(3));
    default:
      return fmt::format("select nextval('{}')::text", name);
  }
}

std::string RandomDdl::ChangeOthers(SchemaModel& model) {
  switch (random_.Below(4)) {
    case 0: {
      const std::string name =
          model.functions.size() < 2 ? NewName('f') : AnyOf(model.functions, random_)->first;
      return fmt::format("create or replace function {}() returns int return {}", name,
                         model.functions[name] = random_.Below(100));
    }
    case 1: {
      const bool exists = !model.enums.empty();
      const std::string name = exists ? model.enums.begin()->first : NewName('e');
      const std::string& label = model.enums[name].emplace_back(NewName('l'));
      return exists ? fmt::format("alter type {} add value '{}'", name, label)
                    : fmt::format("create type {} as enum ('{}')", name, label);
    }
    case 2:
      if (model.roles.empty()) return "create role " + *model.roles.insert(NewName('r')).first;
      return "drop role " + model.roles.extract(model.roles.begin()).value();
    default:
      return fmt::format("create temporary table {} (id serial primary key)", NewName('x'));
  }
}

std::string RandomDdl::Alone(SchemaModel& model, Disk& disk) {
  switch (random_.Below(5)) {
    case 0:
      if (model.databases.empty())
        return "create database " + *model.databases.insert(NewName('d')).first;
      return "drop database " + model.databases.extract(model.databases.begin()).value();
    case 1:
      return ChangeTablespaces(model, disk);
    default:
      if (model.tables.empty()) return "";
      auto& [name, table] = *AnyOf(model.tables, random_);
      if (table.is_partitioned || random_.OneIn(3)) return "vacuum full " + name;
      return ChangeIndexesAlone(name, table);
  }
}

std::string RandomDdl::ChangeIndexesAlone(const std::string& name, TableModel& table) {
  if (table.columns.empty() || random_.OneIn(3)) return "reindex table concurrently " + name;
  if (!table.indexes.empty() && random_.OneIn(2))
    return "drop index concurrently " + table.indexes.extract(table.indexes.begin()).key();
  const auto [index, added] =
      table.indexes.emplace(NewName('i'), AnyOf(table.columns, random_)->first);
  return fmt::format("create index concurrently {} on {} ({})", index->first, name, index->second);
}

std::string RandomDdl::ChangeTablespaces(SchemaModel& model, Disk& disk) {
  if (model.tablespaces.empty()) {
    const std::string& name = *model.tablespaces.insert(NewName('b')).first;
    RunBlocking([&] { disk.MakeDirectory("/" + name); });
    return fmt::format("create tablespace {0} location '/{0}'", name);
  }
  if (std::ranges::any_of(model.tables,
                          [](const auto& table) { return !table.second.tablespace.empty(); })) {
    return "";
  }
  return "drop tablespace " + model.tablespaces.extract(model.tablespaces.begin()).value();
}

}  // namespace throngdb::simulation
