// The statements that enforce a foreign key.
#include <fmt/format.h>

#include <set>

#include "compiler/compiler.h"
#include "types/strings/quoting.h"

namespace throngdb::inline compiler_layer {
namespace {

class ForeignKeySql {
 public:
  ForeignKeySql(const CatalogView& catalog, const Constraint& key)
      : catalog_(catalog),
        key_(key),
        child_{catalog.Get<Table>(key.table), key.columns, "c"},
        parent_{catalog.Get<Table>(key.referenced_table), key.referenced_columns, "p"} {}

  std::string Text(ForeignKeyStep step) const {
    using enum ForeignKeyStep;
    const std::vector<int>& cleared =
        key_.on_delete_columns.empty() ? key_.columns : key_.on_delete_columns;
    switch (step) {
      case kFindParent:
      case kFindKeyAgain:
        return fmt::format("SELECT FROM {} WHERE {} FOR KEY SHARE", From(parent_), Match(&parent_));
      case kFindChild:
        return fmt::format("SELECT FROM {} WHERE {} FOR KEY SHARE", From(child_), Match(&child_));
      case kCascadeDelete:
        return fmt::format("DELETE FROM {} WHERE {}", From(child_), Match(&child_));
      case kCascadeUpdate:
        return Update(key_.columns, "");
      case kSetNullOnDelete:
        return Update(cleared, "NULL");
      case kSetNullOnUpdate:
        return Update(key_.columns, "NULL");
      case kSetDefaultOnDelete:
        return Update(cleared, "DEFAULT");
      case kSetDefaultOnUpdate:
        return Update(key_.columns, "DEFAULT");
      case kFindViolation:
        break;
    }
    const std::vector<std::string> columns = ChildColumns();
    return fmt::format(
        "SELECT {} FROM {} WHERE ({} IS DISTINCT FROM NULL) "
        "AND NOT EXISTS (SELECT FROM {} WHERE {}) LIMIT 1",
        fmt::join(columns, ", "), From(child_),
        fmt::join(columns,
                  key_.match_full ? " IS DISTINCT FROM NULL OR " : " IS DISTINCT FROM NULL AND "),
        From(parent_), Match(nullptr));
  }

  std::string SearchForChild(const Table& parents) const {
    return fmt::format("SELECT {} FROM {} WHERE EXISTS (SELECT FROM {} WHERE {}) LIMIT 1",
                       fmt::join(ChildColumns(), ", "), From(child_),
                       From({parents, parent_.key, parent_.alias}), Match(nullptr));
  }

  std::vector<Oid> ParameterTypes(ForeignKeyStep step) const {
    std::vector<Oid> types;
    if (step == ForeignKeyStep::kFindViolation) return types;
    const Side& side = step == ForeignKeyStep::kFindParent ? child_ : parent_;
    for (int keys = step == ForeignKeyStep::kCascadeUpdate ? 2 : 1; keys > 0; --keys) {
      for (const int column : side.key) types.push_back(side.table.columns[column].type);
    }
    return types;
  }

 private:
  struct Side {
    const Table& table;
    const std::vector<int>& key;
    std::string_view alias;

    std::string Column(size_t part) const {
      return fmt::format("{}.{}", alias, QuoteIdentifier(table.columns[key[part]].name));
    }
  };

  std::vector<std::string> ChildColumns() const {
    std::vector<std::string> columns;
    for (size_t i = 0; i < key_.columns.size(); ++i) columns.push_back(child_.Column(i));
    return columns;
  }

  std::string From(const Side& side) const {
    return fmt::format("{}.{} {}", QuoteIdentifier(catalog_.SchemaName(side.table)),
                       QuoteIdentifier(side.table.name), side.alias);
  }

  // Compares the key of `searched` with the parameters, or if that is null, with the other key.
  // Equality is that of the parent's type.
  std::string Match(const Side* searched) const {
    std::vector<std::string> tests;
    for (size_t i = 0; i < key_.columns.size(); ++i) {
      const std::string parameter = fmt::format("${}", i + 1);
      std::string child = searched == &parent_ ? parameter : child_.Column(i);
      const Type& type = catalog_.BaseTypeOf(parent_.table.columns[parent_.key[i]].type);
      if (type.category == TypeCategory::kString &&
          type.ordering != catalog_.BaseTypeOf(child_.table.columns[child_.key[i]].type).ordering) {
        child += "::pg_catalog." + QuoteIdentifier(type.name);
      }
      tests.push_back(fmt::format("{} = {}{}", searched == &child_ ? parameter : parent_.Column(i),
                                  child, CollationsConflict(i) ? R"( COLLATE "C")" : ""));
    }
    return fmt::format("{}", fmt::join(tests, " AND "));
  }

  // Among the two columns, and parameters of their types. Any collation will then do for equality.
  bool CollationsConflict(size_t part) const {
    std::set<Oid> named;
    for (const Side* side : {&child_, &parent_}) {
      const Column& column = side->table.columns[side->key[part]];
      named.insert({column.collation, catalog_.TypeOf(column.type).collation});
    }
    named.erase(oid::kNone);
    named.erase(oid::kDefaultCollation);
    return named.size() > 1;
  }

  // With no `value`, the columns get the new key.
  std::string Update(std::span<const int> columns, std::string_view value) const {
    std::vector<std::string> assignments;
    for (const int column : columns) {
      const size_t parameter = key_.columns.size() + assignments.size() + 1;
      assignments.push_back(
          fmt::format("{} = {}", QuoteIdentifier(child_.table.columns[column].name),
                      value.empty() ? fmt::format("${}", parameter) : std::string(value)));
    }
    return fmt::format("UPDATE {} SET {} WHERE {}", From(child_), fmt::join(assignments, ", "),
                       Match(&child_));
  }

  const CatalogView& catalog_;
  const Constraint& key_;
  Side child_;
  Side parent_;
};

}  // namespace

std::unique_ptr<Plan> PlanForeignKeyStep(PlanHost& host, const Constraint& foreign_key,
                                         ForeignKeyStep step) {
  const ForeignKeySql sql(host.catalog(), foreign_key);
  const std::vector<Oid> types = sql.ParameterTypes(step);
  return PlanSql(host, sql.Text(step), {.parameter_types = types, .internal = true});
}

std::unique_ptr<Plan> PlanSearchForChild(PlanHost& host, const Constraint& foreign_key,
                                         const Table& parents) {
  return PlanSql(host, ForeignKeySql(host.catalog(), foreign_key).SearchForChild(parents),
                 {.internal = true});
}

}  // namespace throngdb::inline compiler_layer
