#include "executor/constraints/violations.h"

#include <algorithm>

#include "binder/definitions.h"
#include "catalog/partitions.h"
#include "deparse/deparse.h"
#include "types/strings/encoding.h"
#include "types/strings/quoting.h"

namespace throngdb::inline executor_layer {
namespace {

constexpr size_t kLongestShownFieldBytes = 64;

// Joins items with commas.
class List {
 public:
  void Add(std::string_view item) {
    if (!std::exchange(empty_, false)) text_ += ", ";
    text_ += item;
  }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
  bool empty_ = true;
};

std::string Show(StatementContext& session, Oid type, Value value) {
  if (value.is_null()) return "null";
  std::string text;
  session.context().TypeOf(type).Print(value, session.context(), text);
  return text;
}

// An error must not show what its reader could not select.
bool MayRead(StatementContext& session, const Table& table, int column) {
  return ((column < 0 ? session.access().Held(table) : session.access().Held(table, column)) &
          privilege::kSelect) != 0;
}

bool MayRead(StatementContext& session, const Table& table, std::span<const int> columns) {
  return std::ranges::all_of(columns, [&](int column) { return MayRead(session, table, column); });
}

std::string FailingRow(StatementContext& session, const Table& table, const Table& named,
                       std::span<const Value> row) {
  if (!MayRead(session, named, -1)) return {};
  List fields;
  for (const int i : MatchColumns(named, table)) {
    if (i < 0) continue;
    const std::string text =
        table.columns[i].is_virtual ? "virtual" : Show(session, table.columns[i].type, row[i]);
    const std::string_view shown = ClipToBytes(text, kLongestShownFieldBytes);
    fields.Add(shown.size() < text.size() ? std::string(shown) + "..." : text);
  }
  return fmt::format("Failing row contains ({}).", fields.text());
}

std::string DescribeColumns(StatementContext& session, const Table& table,
                            std::span<const int> columns, std::span<const Value> key) {
  if (!MayRead(session, table, columns)) return {};
  List names;
  List values;
  for (size_t i = 0; i < columns.size(); ++i) {
    const Column& column = table.columns[columns[i]];
    names.Add(column.name);
    values.Add(Show(session, column.type, key[i]));
  }
  return fmt::format(" ({})=({})", names.text(), values.text());
}

Error OnDomain(Error error, StatementContext& session, Oid domain) {
  if (const Object* object = session.catalog().FindObject(domain)) {
    error.diagnostic().schema = session.catalog().SchemaName(*object);
    error.diagnostic().data_type = object->name;
  }
  return error;
}

std::string DescribeKey(StatementContext& session, const Table& table,
                        std::span<const KeyColumn> parts, std::span<const Value> key,
                        std::string_view equals) {
  List names;
  List values;
  for (size_t i = 0; i < key.size(); ++i) {
    const KeyColumn& part = parts[i];
    names.Add(part.column >= 0 ? QuoteIdentifier(table.columns[part.column].name)
                               : DeparseIndexKey(session, part.expression, table, /*pretty=*/true));
    values.Add(Show(session, part.type, key[i]));
  }
  return fmt::format("({}){}({})", names.text(), equals, values.text());
}

std::string NameOfDomain(StatementContext& session, Oid domain) {
  const CatalogView& catalog = session.catalog();
  const auto& type = catalog.Get<UserType>(domain);
  if (catalog.IsVisible(session.search_path(), type)) return QuoteIdentifier(type.name);
  return QuoteIdentifier(catalog.SchemaName(type)) + "." + QuoteIdentifier(type.name);
}

}  // namespace

Error NotNullViolation(StatementContext& session, const Table& table, const Table& named,
                       int column, std::span<const Value> row) {
  const std::string& name = table.columns[column].name;
  return Error(sqlstate::kNotNullViolation,
               R"(null value in column "{}" of relation "{}" violates not-null constraint)", name,
               table.name)
      .Detail(FailingRow(session, table, named, row))
      .OnTable(session.catalog().SchemaName(table), table.name)
      .OnColumn(name);
}

Error CheckViolation(StatementContext& session, const Table& table, const Table& named,
                     std::string_view constraint, std::span<const Value> row) {
  return Error(sqlstate::kCheckViolation,
               R"(new row for relation "{}" violates check constraint "{}")", table.name,
               constraint)
      .Detail(FailingRow(session, table, named, row))
      .OnTable(session.catalog().SchemaName(table), table.name)
      .OnConstraint(constraint);
}

Error PartitionViolation(StatementContext& session, const Table& table, const Table& named,
                         std::span<const Value> row) {
  return Error(sqlstate::kCheckViolation,
               R"(new row for relation "{}" violates partition constraint)", table.name)
      .Detail(FailingRow(session, table, named, row))
      .OnTable(session.catalog().SchemaName(table), table.name);
}

Error MissingPartition(StatementContext& session, const Table& table, std::span<const Value> key) {
  return Error(sqlstate::kCheckViolation, R"(no partition of relation "{}" found for row)",
               table.name)
      .Detail(MayRead(session, table, -1)
                  ? fmt::format("Partition key of the failing row contains {}.",
                                DescribeKey(session, table, table.partition_key, key, " = "))
                  : "")
      .OnTable(session.catalog().SchemaName(table), table.name);
}

std::string DescribeIndexKey(StatementContext& session, const Table& table, const Index& index,
                             std::span<const Value> key) {
  return DescribeKey(session, table, index.keys, key, "=");
}

Error UniqueViolation(StatementContext& session, const Table& table, const Index& index,
                      std::string_view described_key) {
  const bool shown = std::ranges::all_of(
      index.keys, [&](const KeyColumn& key) { return MayRead(session, table, key.column); });
  return Error(sqlstate::kUniqueViolation, "duplicate key value violates unique constraint \"{}\"",
               index.name)
      .Detail(shown ? fmt::format("Key {} already exists.", described_key) : "")
      .OnTable(session.catalog().SchemaName(table), table.name)
      .OnConstraint(index.name);
}

Error MissingParent(StatementContext& session, const Constraint& foreign_key,
                    std::span<const Value> child_key) {
  const auto& child = session.catalog().Get<Table>(foreign_key.table);
  const auto& parent = session.catalog().Get<Table>(foreign_key.referenced_table);
  std::string detail =
      std::ranges::any_of(child_key, &Value::is_null)
          ? "MATCH FULL does not allow mixing of null and nonnull key values."
          : fmt::format("Key{} is not present in table \"{}\".",
                        DescribeColumns(session, child, foreign_key.columns, child_key),
                        parent.name);
  return Error(sqlstate::kForeignKeyViolation,
               R"(insert or update on table "{}" violates foreign key constraint "{}")", child.name,
               foreign_key.name)
      .Detail(std::move(detail))
      .OnTable(session.catalog().SchemaName(child), child.name)
      .OnConstraint(foreign_key.name);
}

Error RemainingChild(StatementContext& session, const Constraint& foreign_key,
                     std::span<const Value> parent_key) {
  const auto& child = session.catalog().Get<Table>(foreign_key.table);
  const auto& parent = session.catalog().Get<Table>(foreign_key.referenced_table);
  return Error(
             sqlstate::kForeignKeyViolation,
             R"(update or delete on table "{}" violates foreign key constraint "{}" on table "{}")",
             parent.name, foreign_key.name, child.name)
      .Detail(fmt::format(
          "Key{} is still referenced from table \"{}\".",
          DescribeColumns(session, parent, foreign_key.referenced_columns, parent_key), child.name))
      .OnTable(session.catalog().SchemaName(child), child.name)
      .OnConstraint(foreign_key.name);
}

Error ReferencedPartition(StatementContext& session, const Constraint& foreign_key,
                          const Table& partition, std::span<const Value> child_key) {
  const auto& child = session.catalog().Get<Table>(foreign_key.table);
  return Error(sqlstate::kForeignKeyViolation,
               R"(removing partition "{}" violates foreign key constraint "{}")", partition.name,
               foreign_key.name)
      .Detail(fmt::format("Key{} is still referenced from table \"{}\".",
                          DescribeColumns(session, child, foreign_key.columns, child_key),
                          child.name))
      .OnTable(session.catalog().SchemaName(child), child.name)
      .OnConstraint(foreign_key.name);
}

Error DomainNullViolation(StatementContext& session, Oid domain) {
  return OnDomain(Error(sqlstate::kNotNullViolation, "domain {} does not allow null values",
                        NameOfDomain(session, domain)),
                  session, domain);
}

Error DomainCheckViolation(StatementContext& session, Oid domain, std::string_view constraint) {
  return OnDomain(
      Error(sqlstate::kCheckViolation, "value for domain {} violates check constraint \"{}\"",
            NameOfDomain(session, domain), constraint)
          .OnConstraint(constraint),
      session, domain);
}

Error ConcurrentChange(std::string_view change) {
  return {sqlstate::kSerializationFailure, "could not serialize access due to concurrent {}",
          change};
}

}  // namespace throngdb::inline executor_layer
