#include "commands/copy.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "commands/copy/directions.h"
#include "commands/copy/server_file.h"
#include "types/strings/quoting.h"

namespace throngdb::inline commands_layer {
namespace {

// COPY points the context at arenas of its own, which are gone when it ends.
class ArenaRestorer {
 public:
  explicit ArenaRestorer(Context& context) : context_(context), arena_(context.arena) {}
  ArenaRestorer(const ArenaRestorer&) = delete;
  ArenaRestorer& operator=(const ArenaRestorer&) = delete;
  ~ArenaRestorer() { context_.arena = arena_; }

 private:
  Context& context_;
  Arena* arena_;
};

const Table& FindTable(CommandContext& session, const ast::Copy& copy) {
  const CatalogView& catalog = session.catalog();
  const ast::QualifiedName& name = copy.table;
  if (!name.database.empty() && name.database != catalog.Get<Database>(catalog.database()).name) {
    throw Unsupported("a reference to another database");
  }
  const auto* table =
      catalog.GetRelation(session.search_path(), name.schema, name.name).As<Table>();
  if (table == nullptr) throw Error(sqlstate::kWrongObjectType, "\"{}\" is an index", name.name);
  const bool takes_rows =
      copy.is_from && (table->is_partitioned() || table->HasInsteadTrigger(TriggerEvent::kInsert));
  if (table->relation_kind != RelationKind::kTable && !takes_rows) {
    const std::string_view kind = table->is_partitioned() ? "partitioned table"
                                  : table->relation_kind == RelationKind::kCompositeType
                                      ? "non-table relation"
                                      : KindName(*table);
    throw Error(sqlstate::kWrongObjectType, "cannot copy {} {} \"{}\"",
                copy.is_from ? "to" : "from", kind, name.name)
        .Hint(copy.is_from ? "" : "Try the COPY (SELECT ...) TO variant.");
  }
  if (copy.is_from && table->computed != nullptr) {
    throw Error(sqlstate::kInsufficientPrivilege, "permission denied: \"{}\" is a system catalog",
                name.name);
  }
  return *table;
}

// The name may mean another table after a wait for the lock.
const Table& LockTable(CommandContext& session, const ast::Copy& copy) {
  while (true) {
    const uint64_t version = session.catalog().version();
    const Table& table = FindTable(session, copy);
    if (table.computed != nullptr) return table;
    session.statement().LockTable(
        table, copy.is_from ? PlanLockMode::kRowExclusive : PlanLockMode::kAccessShare);
    if (session.catalog().version() == version) return table;
  }
}

std::vector<int> ColumnPositions(const Table& table, ast::Names names) {
  std::vector<int> positions;
  for (int i = 0; names.empty() && i < std::ssize(table.columns); ++i) {
    if (!table.columns[i].dropped && !table.columns[i].generated) positions.push_back(i);
  }
  for (const std::string_view name : names) {
    const int position = table.FindColumn(name);
    if (position < 0) {
      throw Error(sqlstate::kUndefinedColumn, R"(column "{}" of relation "{}" does not exist)",
                  name, table.name);
    }
    if (table.columns[position].generated) {
      throw Error(sqlstate::kInvalidColumnReference, "column \"{}\" is a generated column", name)
          .Detail("Generated columns cannot be used in COPY.");
    }
    if (std::ranges::find(positions, position) != positions.end()) {
      throw Error(sqlstate::kDuplicateColumn, "column \"{}\" specified more than once", name);
    }
    positions.push_back(position);
  }
  return positions;
}

std::string SelectFrom(const CatalogView& catalog, const Table& table,
                       std::span<const int> positions) {
  std::string list;
  for (const int position : positions) {
    if (!list.empty()) list += ", ";
    list += QuoteIdentifier(table.columns[position].name);
  }
  return fmt::format("SELECT {} FROM {}.{}", list, QuoteIdentifier(catalog.SchemaName(table)),
                     QuoteIdentifier(table.name));
}

void RequireWritable(CommandContext& session, std::string_view command) {
  if (session.transaction().options().read_only) {
    throw Error(sqlstate::kReadOnlySqlTransaction, "cannot execute {} in a read-only transaction",
                command);
  }
}

void RequireFileAccess(CommandContext& session, bool is_from) {
  if (session.access().HasPowersOf(is_from ? kReadServerFilesRole : kWriteServerFilesRole)) return;
  throw Error(
      sqlstate::kInsufficientPrivilege,
      "must be superuser or have privileges of the pg_{}_server_files role to COPY {} a file",
      is_from ? "read" : "write", is_from ? "from" : "to")
      .Hint("Anyone can COPY to stdout or from stdin, as psql's \\copy does.");
}

void RequireInsertion(CommandContext& session, const Table& table, std::span<const int> positions) {
  if (positions.empty()) session.access().Require(table, privilege::kInsert);
  for (const int position : positions) {
    if ((session.access().Held(table, position) & privilege::kInsert) == 0)
      throw PermissionDenied(table);
  }
  session.access().RefuseRowSecurity(table);
}

// Rows are stamped soon after their commit, so there is nothing to freeze. But a script may rely on
// the option to fail unless the table is fresh.
void RequireFreezable(CommandContext& session, const Table& table) {
  if (table.is_partitioned())
    throw Error(sqlstate::kFeatureNotSupported,
                "cannot perform COPY FREEZE on a partitioned table");
  if (session.catalog_session().HasUncommittedFile(table)) return;
  throw Error(sqlstate::kObjectNotInPrerequisiteState,
              "cannot perform COPY FREEZE because the table was not created or truncated in the "
              "current subtransaction");
}

}  // namespace

uint64_t ExecuteCopy(CommandContext& session, const ast::Copy& copy) {
  const ArenaRestorer restorer(session.context());
  std::optional<ServerFile> file;
  if (copy.file) {
    RequireFileAccess(session, copy.is_from);
    file.emplace(*copy.file);
  }
  CopyStream& stream = file ? *file : session.copy_stream();
  const CopyOptions options(copy, session.context().settings.client_encoding);
  session.transaction().FixSnapshot();
  session.catalog_session().Refresh();

  if (copy.query != nullptr) {
    const std::unique_ptr<Plan> plan = PlanStatement(session, *copy.query);
    if (!plan->returns_rows) {
      throw Error(sqlstate::kFeatureNotSupported, "COPY query must have a RETURNING clause");
    }
    if (plan->writes) RequireWritable(session, "COPY of a query that writes");
    RequireAccess(*plan, session.current_role());
    return CopyTo(session, *plan, nullptr, options, stream);
  }

  const Table& table = LockTable(session, copy);
  const std::vector<int> positions = ColumnPositions(table, copy.columns);
  if (!copy.is_from) {
    const std::unique_ptr<Plan> plan =
        PlanSql(session, SelectFrom(session.catalog(), table, positions));
    RequireAccess(*plan, session.current_role());
    return CopyTo(session, *plan, &table, options, stream);
  }
  RequireInsertion(session, table, positions);
  if (!session.catalog().IsTemporary(table)) RequireWritable(session, "COPY FROM");
  if (options.freeze) RequireFreezable(session, table);
  return CopyFrom(session, table, positions, copy.where, options, stream);
}

}  // namespace throngdb::inline commands_layer
