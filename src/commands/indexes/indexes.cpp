#include "commands/indexes/indexes.h"

#include <algorithm>
#include <utility>

#include "binder/definitions.h"
#include "catalog/extension_set.h"
#include "catalog/partitions.h"
#include "commands/databases/tablespaces.h"
#include "commands/indexes/concurrent_indexes.h"
#include "commands/indexes/index_build.h"
#include "commands/objects/lookup.h"
#include "commands/objects/names.h"
#include "commands/partitions/partition_bounds.h"
#include "commands/partitions/propagation.h"
#include "commands/tables/columns.h"
#include "commands/tables/generated_columns.h"
#include "commands/tables/options.h"
#include "indexes/methods.h"
#include "parser/ast_expression.h"
#include "runtime/fibers/fiber.h"
#include "table/heap/succession.h"
#include "types/collations/collation.h"

namespace throngdb::ddl {
namespace {

int IndexedColumn(const Table& table, std::string_view name) {
  if (const int position = table.FindColumn(name); position >= 0) return position;
  if (IsSystemColumn(name)) {
    throw Error(sqlstate::kFeatureNotSupported,
                "index creation on system columns is not supported");
  }
  throw Error(sqlstate::kUndefinedColumn, "column \"{}\" does not exist", name);
}

const IndexMethod& MethodFor(const ast::CreateIndex& statement) {
  const IndexMethod* method = FindIndexMethod(statement.method);
  if (method == nullptr) {
    RefuseUnsupportedIndexMethod(statement.method);
    throw Error(sqlstate::kUndefinedObject, "access method \"{}\" does not exist",
                statement.method);
  }
  const auto refuse_if = [&](bool wanted, std::string_view feature) {
    if (wanted)
      throw Error(sqlstate::kFeatureNotSupported, "access method \"{}\" does not support {}",
                  method->name, feature);
  };
  refuse_if(statement.unique && !method->can_be_unique, "unique indexes");
  refuse_if(!statement.include.empty() && !method->can_include, "included columns");
  refuse_if(statement.keys.size() > 1 && !method->can_have_several_columns, "multicolumn indexes");
  for (const ast::IndexElement& key : statement.keys) {
    refuse_if(key.descending && !method->can_order, "ASC/DESC options");
    refuse_if(key.nulls != ast::NullsOrder::kDefault && !method->can_order,
              "NULLS FIRST/LAST options");
  }
  return *method;
}

bool HasDefaultClass(const CatalogView& catalog, const IndexMethod& method, Oid type) {
  const Type& base = catalog.BaseTypeOf(type);
  if (method.has_one_key()) return base.ordering != nullptr;
  const OperatorClass* found = catalog.extensions().operator_classes().DefaultFor(method, base);
  return found != nullptr && catalog.Offers(found->extension);
}

KeyColumn ExpressionKey(CommandContext& session, const Table& table, const ast::Expr& expression) {
  if (const auto* collated = expression.If<ast::Collate>()) {
    CheckStack();
    KeyColumn key = ExpressionKey(session, table, *collated->operand);
    key.collation = CollationFor(session, key.type, collated->collation);
    return key;
  }
  BoundExpression bound = BindExpression(session, expression, {ExpressionUse::kIndexKey, &table});
  KeyColumn key;
  if (bound.plain_column >= 0) {
    key = KeyOn(table, bound.plain_column);
  } else {
    key.expression = std::move(bound.sql);
    key.name = bound.name.empty() ? "expr" : bound.name;
    key.type = bound.type;
    key.typmod = bound.typmod;
  }
  key.collation = bound.collation;
  return key;
}

TableLockMode ReindexMode(const ast::Reindex& statement) {
  return statement.concurrently ? TableLockMode::kShareUpdateExclusive
                                : TableLockMode::kAccessExclusive;
}

// Every index of the table, or `only` that one if it is not 0.
void ReindexTable(CommandContext& session, const ast::Reindex& statement, Oid oid, Oid only = 0) {
  const Object* table = session.catalog_session().LockObject(oid, ReindexMode(statement));
  if (table == nullptr) return;
  if (table->As<Table>()->is_partitioned()) {
    const std::vector<Oid> partitions = PartitionsOf(session.catalog(), *table->As<Table>()).all();
    for (const Oid partition : partitions) {
      const auto& indexes = session.catalog().Get<Table>(partition).indexes;
      const auto part = std::ranges::find(indexes, only, &Index::parent);
      if (only == 0 || part != indexes.end())
        ReindexTable(session, statement, partition, only == 0 ? 0 : (*part)->oid);
    }
    return;
  }
  if (statement.concurrently && !session.catalog().IsTemporary(*table)) {
    return ReindexConcurrently(session, oid, only);
  }
  for (const auto& index : table->As<Table>()->indexes) {
    if (only == 0 || index->oid == only) RebuildIndex(session, index->oid);
  }
}

}  // namespace

void CreateIndex(CommandContext& session, const ast::CreateIndex& statement) {
  if (statement.concurrently) RequireOwnTransaction(session, "CREATE INDEX CONCURRENTLY");
  const Object& relation = OpenRelation(
      session, statement.table,
      statement.concurrently ? TableLockMode::kShareUpdateExclusive : TableLockMode::kShare);
  RequireUserObject(relation);
  if (!HoldsRows(relation)) {
    throw Error(sqlstate::kWrongObjectType, "cannot create index on relation \"{}\"",
                relation.name);
  }
  const Table& table = *relation.As<Table>();
  session.RequireNoDeferredChecks(table, "CREATE INDEX");
  if (statement.concurrently && table.is_partitioned())
    throw Error(sqlstate::kFeatureNotSupported,
                "cannot create index on partitioned table \"{}\" concurrently", table.name);

  Index index =
      DraftIndex(session, table, statement.tablespace, statement.options, MethodFor(statement));
  index.name = statement.name;
  index.unique = statement.unique;
  index.nulls_not_distinct = statement.nulls_not_distinct;
  if (statement.where != nullptr) {
    index.predicate =
        BindExpression(session, *statement.where, {ExpressionUse::kIndexPredicate, &table}).sql;
  }
  for (const ast::IndexElement& element : statement.keys) {
    index.keys.push_back(KeyOf(session, table, index, element));
  }
  for (const std::string_view name : statement.include) {
    index.included.push_back(IndexedColumn(table, name));
  }
  CheckKeys(session, index);
  if (statement.if_not_exists && !ClaimRelationName(session, table.schema, index.name, true))
    return;
  NameIndex(session, table, index, /*for_constraint=*/false);

  if (!statement.concurrently || table.persistence == Persistence::kTemporary) {
    AddIndex(session, std::move(index));
    if (!statement.table.only) PassDown(session, table, TableLockMode::kShare);
  } else {
    BuildIndexConcurrently(session, std::move(index));
  }
}

void Reindex(CommandContext& session, const ast::Reindex& statement) {
  if (statement.concurrently) RequireOwnTransaction(session, "REINDEX CONCURRENTLY");
  const ast::ObjectName& target = statement.object;
  if (target.type == ast::ObjectType::kIndex || target.type == ast::ObjectType::kTable) {
    const Object& relation =
        OpenRelation(session, target.name, ReindexMode(statement), kNeedsMaintainer);
    if (target.type == ast::ObjectType::kIndex || !HoldsRows(relation))
      RequireType(relation, target.type);
    if (statement.concurrently && relation.database == 0)
      throw Error(sqlstate::kFeatureNotSupported, "cannot reindex system catalogs concurrently");
    const auto* index = relation.As<Index>();
    if (session.catalog()
            .Get<Table>(index != nullptr ? index->table : relation.oid)
            .is_partitioned())
      RequireOwnTransaction(session, index != nullptr ? "REINDEX INDEX" : "REINDEX TABLE");
    if (index != nullptr) {
      ReindexTable(session, statement, index->table, index->oid);
    } else if (relation.As<Table>()->indexes.empty() && relation.As<Table>()->is_stored()) {
      Notice(session, fmt::format("table \"{}\" has no indexes to reindex", relation.name));
    } else {
      ReindexTable(session, statement, relation.oid);
    }
    return;
  }
  const bool whole_database = target.type == ast::ObjectType::kDatabase;
  RequireOwnTransaction(session, whole_database ? "REINDEX DATABASE" : "REINDEX SCHEMA");
  ast::QualifiedName name = target.name;
  if (name.name.empty())
    name.name = session.catalog().Get<Database>(session.catalog().database()).name;
  const Oid scope = OpenObject(session, target.type, name, TableLockMode::kAccessShare).oid;
  const CatalogView catalog = session.catalog();
  if (whole_database && scope != catalog.database()) {
    throw Error(sqlstate::kFeatureNotSupported, "can only reindex the currently open database");
  }
  for (const Table* table : catalog.List<Table>()) {
    if (table->indexes.empty() || table->is_partitioned() || catalog.IsTemporary(*table)) continue;
    if (!whole_database && table->schema != scope) continue;
    ReindexTable(session, statement, table->oid);
    session.block().CommitAndBegin();
  }
}

Index DraftIndex(CommandContext& session, const Table& table, std::string_view tablespace,
                 ast::List<ast::Option> options, const IndexMethod& method) {
  Index index;
  index.method = &method;
  index.schema = table.schema;
  index.owner = table.owner;
  index.table = table.oid;
  index.tablespace = ChooseTablespace(session, tablespace, table.persistence);
  if (table.is_partitioned()) RequireInheritableTablespace(tablespace, index.tablespace);
  SetIndexOptions(index, options);
  return index;
}

KeyColumn KeyOf(CommandContext& session, const Table& table, const Index& index,
                const ast::IndexElement& element) {
  KeyColumn key = element.expr != nullptr ? ExpressionKey(session, table, *element.expr)
                                          : KeyOn(table, IndexedColumn(table, element.column));
  if (!element.collation.name.empty()) {
    key.collation = CollationFor(session, key.type, element.collation);
  }
  key.operator_class = OperatorClassName(session, index, key.type, element.operator_class.name);
  key.descending = element.descending;
  key.nulls_first = ast::SortItem{nullptr, element.descending, element.nulls}.nulls_first();
  return key;
}

KeyColumn KeyOn(const Table& table, int column) {
  const Column& source = table.columns[column];
  KeyColumn key;
  key.column = column;
  key.name = source.name;
  key.type = source.type;
  key.typmod = source.typmod;
  key.collation = source.collation;
  return key;
}

std::string OperatorClassName(CommandContext& session, const Index& index, Oid key_type,
                              std::string_view name) {
  if (name.empty()) return {};
  const OperatorClass& named = session.catalog().GetOperatorClass(*index.method, name);
  if (!named.Accepts(session.catalog().BaseTypeOf(key_type))) {
    throw Error(sqlstate::kDatatypeMismatch, "operator class \"{}\" does not accept data type {}",
                name, TypeName(session, key_type));
  }
  return std::string(named.is_default ? "" : name);
}

void CheckKeys(CommandContext& session, Index& index) {
  if (index.keys.size() + index.included.size() > kMaxIndexColumns) {
    throw Error(sqlstate::kTooManyColumns, "cannot use more than {} columns in an index",
                kMaxIndexColumns);
  }
  // A partition key names no table, and has its own rule.
  if (const auto* table = session.catalog().Find<Table>(index.table))
    RefuseVirtualColumns(*table, index);
  for (auto key = index.keys.begin(); key != index.keys.end(); ++key) {
    if (key->operator_class.empty() &&
        !HasDefaultClass(session.catalog(), *index.method, key->type)) {
      throw Error(sqlstate::kUndefinedObject,
                  "data type {} has no default operator class for access method \"{}\"",
                  TypeName(session, key->type), index.method->name)
          .Hint(
              "You must specify an operator class for the index or define a default operator class "
              "for the data type.");
    }
    RequireStorableType(session, key->name, key->type);
    RequireCollation(key->collation, "index expression");
    const std::string stem(Clip(key->name, kMaxNameBytes - 2));
    const auto same_name = [&](const KeyColumn& other) { return other.name == key->name; };
    for (int number = 1; std::any_of(index.keys.begin(), key, same_name); ++number) {
      key->name = stem + std::to_string(number);
    }
  }
}

void NameIndex(CommandContext& session, const Table& table, Index& index, bool for_constraint) {
  if (!index.name.empty()) {
    ClaimRelationName(session, table.schema, index.name);
    return;
  }
  std::vector<std::string> columns;
  if (!index.primary) {
    for (const KeyColumn& key : index.keys) columns.push_back(key.name);
    for (const int column : index.included) {
      std::string name = table.columns[column].name;
      for (int number = 1; std::ranges::count(columns, name) > 0; ++number)
        name = table.columns[column].name + std::to_string(number);
      columns.push_back(std::move(name));
    }
  }
  const char* label = for_constraint ? "key" : "idx";
  index.name = ChooseRelationName(session, table.schema, table.name, columns,
                                  index.primary ? "pkey" : label, for_constraint);
}

Oid AddIndex(CommandContext& session, Index index) {
  CatalogSession& catalog = session.catalog_session();
  const auto& table = catalog.view().Get<Table>(index.table);
  if (table.is_partitioned()) {
    if (index.unique) RequireCoversPartitionKey(table, index);
    index.valid = PartitionsOf(catalog.view(), table).all().empty();
  }
  const Oid oid = catalog.Create(std::move(index)).oid;
  const bool heap_is_new = table.is_stored() && catalog.HasUncommittedFile(table) &&
                           !IsUncommittedCopy(session.transaction(), table.file);
  RebuildIndex(session, oid, heap_is_new);
  return oid;
}

}  // namespace throngdb::ddl
