// The views of information_schema that describe constraints.
#include <algorithm>

#include "system/functions/definitions.h"
#include "system/information_schema/standard.h"

namespace throngdb::system {
namespace {

const char* TypeName(ConstraintKind kind) {
  if (kind == ConstraintKind::kCheck) return "CHECK";
  if (kind == ConstraintKind::kUnique) return "UNIQUE";
  return kind == ConstraintKind::kPrimaryKey ? "PRIMARY KEY" : "FOREIGN KEY";
}

const char* RuleName(ReferentialAction action) {
  if (action == ReferentialAction::kNoAction) return "NO ACTION";
  if (action == ReferentialAction::kRestrict) return "RESTRICT";
  if (action == ReferentialAction::kCascade) return "CASCADE";
  return action == ReferentialAction::kSetNull ? "SET NULL" : "SET DEFAULT";
}

// The standard treats NOT NULL as a check, which needs a name.
void ForEachNotNull(const Table& table,
                    FunctionRef<void(const std::string& name, const Column& column)> visit) {
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const Column& column = table.columns[i];
    if (const Constraint* own = table.FindNotNull(static_cast<int>(i))) {
      visit(own->name, column);
    } else if (column.not_null && !column.dropped) {
      visit(fmt::format("{}_{}_{}_not_null", table.schema, table.oid, i + 1), column);
    }
  }
}

void ScanTableConstraints(Scan& scan) {
  const std::string_view database = DatabaseName(scan);
  for (const Table* table : ShownRelations(scan, "table_name", "rp")) {
    const std::string_view schema = scan.catalog().SchemaName(*table);
    for (const auto& constraint : table->constraints) {
      if (constraint->type == ConstraintKind::kNotNull) continue;
      Value nulls_distinct;
      if (constraint->type == ConstraintKind::kUnique) {
        nulls_distinct =
            Value::Bytes(YesOrNo(!scan.catalog().Get<Index>(constraint->index).nulls_not_distinct));
      }
      scan.Emit({database, schema, constraint->name, database, schema, table->name,
                 TypeName(constraint->type), YesOrNo(constraint->deferrable),
                 YesOrNo(constraint->initially_deferred), YesOrNo(constraint->enforced),
                 nulls_distinct});
    }
    ForEachNotNull(*table, [&](const std::string& name, const Column& /*column*/) {
      scan.Emit({database, schema, name, database, schema, table->name, "CHECK", "NO", "NO", "YES",
                 Value()});
    });
  }
}

void ScanCheckConstraints(Scan& scan) {
  const CatalogView& catalog = scan.catalog();
  for (const Constraint* check : catalog.List<Constraint>()) {
    // A partition's copy would repeat its parent's row.
    const auto* original = catalog.Find<Constraint>(check->parent);
    if (original != nullptr && original->schema == check->schema) continue;
    if (check->type != ConstraintKind::kCheck) continue;
    scan.Emit({DatabaseName(scan), catalog.SchemaName(*check), check->name,
               fmt::format("({}){}", CheckText(scan.session(), *check),
                           check->validated   ? ""
                           : !check->enforced ? " NOT ENFORCED"
                                              : " NOT VALID")});
  }
  for (const Table* table : ShownRelations(scan, "table_name", "rp")) {
    ForEachNotNull(*table, [&](const std::string& name, const Column& column) {
      scan.Emit(
          {DatabaseName(scan), catalog.SchemaName(*table), name, column.name + " IS NOT NULL"});
    });
  }
}

// Where the column that a foreign key refers to stands in the referenced index.
Value PositionInUniqueKey(const CatalogView& catalog, const Constraint& key, size_t position) {
  if (key.type != ConstraintKind::kForeignKey) return Value::Null();
  const std::vector<KeyColumn>& keys = catalog.Get<Index>(key.index).keys;
  return Value::Int(std::ranges::find(keys, key.referenced_columns[position], &KeyColumn::column) -
                    keys.begin() + 1);
}

void ScanKeyColumnUsage(Scan& scan) {
  const std::string_view database = DatabaseName(scan);
  for (const Table* table : ShownRelations(scan, "table_name", "rp")) {
    const std::string_view schema = scan.catalog().SchemaName(*table);
    for (const auto& key : table->constraints) {
      for (size_t i = 0; key->index != 0 && i < key->columns.size(); ++i) {
        scan.Emit({database, schema, key->name, database, schema, table->name,
                   table->columns[key->columns[i]].name, i + 1,
                   PositionInUniqueKey(scan.catalog(), *key, i)});
      }
    }
  }
}

void ScanReferentialConstraints(Scan& scan) {
  const CatalogView& catalog = scan.catalog();
  for (const Constraint* key : catalog.List<Constraint>()) {
    if (key->type != ConstraintKind::kForeignKey) continue;
    const auto* unique = catalog.Find<Constraint>(catalog.Get<Index>(key->index).constraint);
    const bool named = unique != nullptr;
    scan.Emit({DatabaseName(scan), catalog.SchemaName(*key), key->name,
               OnlyIf(named, DatabaseName(scan)),
               named ? Value::Bytes(catalog.SchemaName(*unique)) : Value(),
               named ? Value::Bytes(unique->name) : Value(), key->match_full ? "FULL" : "NONE",
               RuleName(key->on_update), RuleName(key->on_delete)});
  }
}

// A foreign key uses the table that it refers to.
void EmitUsage(Scan& scan, bool by_column) {
  const CatalogView& catalog = scan.catalog();
  const std::string_view database = DatabaseName(scan);
  for (const Constraint* constraint : catalog.List<Constraint>()) {
    const bool is_foreign = constraint->type == ConstraintKind::kForeignKey;
    const auto* table =
        catalog.Find<Table>(is_foreign ? constraint->referenced_table : constraint->table);
    if (table == nullptr) continue;
    const std::string_view table_schema = catalog.SchemaName(*table);
    const std::string_view schema = catalog.SchemaName(*constraint);
    if (by_column) {
      for (const int position : is_foreign ? constraint->referenced_columns : constraint->columns) {
        scan.Emit({database, table_schema, table->name, table->columns[position].name, database,
                   schema, constraint->name});
      }
    } else if (constraint->index != 0) {
      scan.Emit({database, table_schema, table->name, database, schema, constraint->name});
    }
  }
}

void ScanColumnUsage(Scan& scan) { EmitUsage(scan, true); }
void ScanTableUsage(Scan& scan) { EmitUsage(scan, false); }

void ScanDomainConstraints(Scan& scan) {
  for (const UserType* domain : scan.catalog().List<UserType>()) {
    const std::string_view schema = scan.catalog().SchemaName(*domain);
    for (const auto& check : domain->constraints) {
      scan.Emit(
          {DatabaseName(scan), schema, check->name, DatabaseName(scan), schema, domain->name});
    }
  }
}

constexpr Relation kStandardConstraintViews[] = {
    {13012, "table_constraints", ScanTableConstraints,
     "constraint_catalog name, constraint_schema name, constraint_name name, table_catalog name, "
     "table_schema name, table_name name*, constraint_type varchar, is_deferrable varchar, "
     "initially_deferred varchar, enforced varchar, nulls_distinct varchar"},
    {13013, "check_constraints", ScanCheckConstraints,
     "constraint_catalog name, constraint_schema name, constraint_name name, check_clause varchar"},
    {13014, "key_column_usage", ScanKeyColumnUsage,
     "constraint_catalog name, constraint_schema name, constraint_name name, table_catalog name, "
     "table_schema name, table_name name*, column_name name, ordinal_position int4, "
     "position_in_unique_constraint int4"},
    {13015, "referential_constraints", ScanReferentialConstraints,
     "constraint_catalog name, constraint_schema name, constraint_name name, "
     "unique_constraint_catalog name, unique_constraint_schema name, unique_constraint_name name, "
     "match_option varchar, update_rule varchar, delete_rule varchar"},
    {13016, "constraint_column_usage", ScanColumnUsage,
     "table_catalog name, table_schema name, table_name name, column_name name, "
     "constraint_catalog name, constraint_schema name, constraint_name name"},
    {13017, "constraint_table_usage", ScanTableUsage,
     "table_catalog name, table_schema name, table_name name, constraint_catalog name, "
     "constraint_schema name, constraint_name name"},
    {13018, "domain_constraints", ScanDomainConstraints,
     "constraint_catalog name, constraint_schema name, constraint_name name, domain_catalog name, "
     "domain_schema name, domain_name name, is_deferrable varchar=NO, "
     "initially_deferred varchar=NO"},
};

}  // namespace

std::span<const Relation> StandardConstraintViews() { return kStandardConstraintViews; }

}  // namespace throngdb::system
