// A catalog in memory, and the host that binds against it. Neither needs a store or a session.
#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "binder/definitions.h"
#include "binder/host.h"
#include "catalog/catalog_version.h"
#include "parser/ast_query.h"
#include "parser/parser.h"
#include "types/core/context.h"
#include "types/core/registry.h"

namespace throngdb {

class MemoryHost final : public BindHost {
 public:
  using Lock = std::pair<std::string, PlanLockMode>;

  MemoryHost() {
    static const Registry kRegistry;
    context_.arena = &arena_;
    context_.types = &catalog_;
    context_.registry = &kRegistry;
    Database database;
    database.oid = kPostgresDatabase;
    database.name = "postgres";
    Put(database);
    for (const Oid oid : path_.schemas) {
      Schema schema;
      schema.oid = oid;
      schema.database = kPostgresDatabase;
      schema.name = oid == kPublicSchema ? "public" : "pg_catalog";
      Put(schema);
    }
  }

  const CatalogView& catalog() override { return catalog_; }
  const SearchPath& search_path() override { return path_; }
  Context& context() override { return context_; }
  void LockTable(const Table& table, PlanLockMode mode) override {
    locks_.emplace_back(table.name, mode);
    if (while_waiting_) std::exchange(while_waiting_, nullptr)();
  }

  const std::vector<Lock>& locks() const { return locks_; }
  // Runs once, in the next LockTable, as DDL that commits meanwhile would.
  void WhileWaitingForLock(std::function<void()> change) { while_waiting_ = std::move(change); }

  const Table& TableNamed(std::string_view name) const {
    return *catalog_.FindRelation(kPublicSchema, name)->As<Table>();
  }

  // Adds or replaces the object, in a new version of the catalog.
  template <typename T>
  void Put(const T& object) {
    contents_.Put(std::make_shared<T>(object));
    ++contents_.number;
    catalog_ = CatalogView(std::make_shared<CatalogVersion>(contents_), kPostgresDatabase);
  }

  void AddTable(std::string_view name, std::initializer_list<std::pair<const char*, Oid>> columns) {
    auto table = NewObject<Table>(name);
    table.file = FileId{table.oid};
    for (const auto& [column, type] : columns) {
      table.columns.push_back({column, type, kNoTypmod, BuiltinType(type).collation});
    }
    Put(table);
  }

  void AddIndex(std::string_view table_name, std::string_view column_name, bool unique = false) {
    const Table& table = TableNamed(table_name);
    const int position = table.FindColumn(column_name);
    const Column& column = table.columns[position];
    auto index = NewObject<Index>(table.name + "_" + column.name);
    index.table = table.oid;
    index.file = FileId{index.oid};
    index.unique = unique;
    index.keys.push_back({.column = position,
                          .name = column.name,
                          .type = column.type,
                          .collation = column.collation});
    Put(index);
  }

  void AddView(std::string_view name, std::string_view query, Oid owner = kBootstrapRole) {
    BoundView bound = BindView(*this, ParseStatement(query, arena_).As<ast::Select>());
    auto view = NewObject<Table>(name);
    view.relation_kind = RelationKind::kView;
    view.owner = owner;
    view.columns = std::move(bound.columns);
    view.query = std::move(bound.sql);
    Put(view);
    locks_.clear();
  }

 private:
  template <typename T>
  T NewObject(std::string_view name) {
    T object;
    object.oid = next_oid_++;
    object.database = kPostgresDatabase;
    object.schema = kPublicSchema;
    object.owner = kBootstrapRole;
    object.name = name;
    return object;
  }

  Arena arena_;
  CatalogVersion contents_;
  CatalogView catalog_;
  SearchPath path_{.schemas = {kCatalogSchema, kPublicSchema}};
  Context context_;
  Oid next_oid_ = kFirstUserOid;
  std::vector<Lock> locks_;
  std::function<void()> while_waiting_;
};

}  // namespace throngdb
