#include "commands/tables/tables.h"

#include <numeric>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "commands/databases/tablespaces.h"
#include "commands/objects/lookup.h"
#include "commands/objects/names.h"
#include "commands/partitions/partition_bounds.h"
#include "commands/partitions/partitions.h"
#include "commands/partitions/propagation.h"
#include "commands/tables/columns.h"
#include "commands/tables/constraints.h"
#include "commands/tables/generated_columns.h"
#include "commands/tables/like.h"
#include "commands/tables/not_null.h"
#include "commands/tables/options.h"
#include "commands/tables/table_data.h"
#include "commands/types/type_uses.h"
#include "commands/types/types.h"
#include "executor/execution.h"
#include "executor/row_inserter.h"

namespace throngdb::ddl {
namespace {

void CheckReplacement(CommandContext& session, const Table& old, const Table& view) {
  if (view.columns.size() < old.columns.size()) {
    throw Error(sqlstate::kInvalidTableDefinition, "cannot drop columns from view");
  }
  for (size_t i = 0; i < old.columns.size(); ++i) {
    const Column& was = old.columns[i];
    const Column& now = view.columns[i];
    if (was.name != now.name) {
      throw Error(sqlstate::kInvalidTableDefinition,
                  R"(cannot change name of view column "{}" to "{}")", was.name, now.name)
          .Hint("Use ALTER VIEW ... RENAME COLUMN ... to change name of view column instead.");
    }
    if (was.type != now.type || was.typmod != now.typmod) {
      throw Error(sqlstate::kInvalidTableDefinition,
                  "cannot change data type of view column \"{}\" from {} to {}", was.name,
                  TypeName(session, was.type, was.typmod), TypeName(session, now.type, now.typmod));
    }
    if (was.collation != now.collation) {
      throw Error(sqlstate::kInvalidTableDefinition,
                  "cannot change collation of view column \"{}\"", was.name);
    }
  }
}

void ReplaceView(CommandContext& session, const Object& old, const Table& view) {
  RequireType(old, ast::ObjectType::kView);
  session.catalog_session().Alter<Table>(old.oid, [&](Table& edited) {
    CheckReplacement(session, edited, view);
    for (size_t i = edited.columns.size(); i < view.columns.size(); ++i) {
      RequireNotInItself(session, edited, view.columns[i].type);
      edited.columns.push_back(view.columns[i]);
    }
    edited.query = view.query;
    edited.options = view.options;
    edited.view_check = view.view_check;
  });
}

// `refined` has the positions of the columns that the statement has named so far.
void RefineInheritedColumn(Table& partition, const ast::ColumnDefinition& clause,
                           std::set<int>& refined) {
  const int position = partition.FindColumn(clause.name);
  if (position < 0)
    throw Error(sqlstate::kUndefinedColumn, "column \"{}\" does not exist", clause.name);
  if (!refined.insert(position).second)
    throw Error(sqlstate::kDuplicateColumn, "column \"{}\" specified more than once", clause.name);
  const Column& column = partition.columns[position];
  if (clause.identity != nullptr || (clause.default_value != nullptr && column.generated))
    throw Unsupported("an identity or generated column of a partition's own");
  if (clause.generated != nullptr && !column.generated) {
    throw Error(sqlstate::kInvalidColumnDefinition,
                "child column \"{}\" specifies generation expression", clause.name);
  }
  if (clause.generated != nullptr && clause.is_virtual != column.is_virtual) {
    throw Error(sqlstate::kInvalidColumnDefinition,
                "column \"{}\" inherits from generated column of different kind", clause.name);
  }
  partition.columns[position].not_null |= clause.not_null.value_or(false);
}

std::optional<Table> DraftUnplacedTable(CommandContext& session, const ast::NewTable& clauses) {
  Table table = DraftRelation(session, clauses.name, clauses.persistence);
  if (!ClaimRelationName(session, table.schema, table.name, clauses.if_not_exists)) {
    return std::nullopt;
  }
  if (clauses.on_commit != ast::OnCommit::kDefault &&
      table.persistence != Persistence::kTemporary) {
    throw Error(sqlstate::kInvalidTableDefinition,
                "ON COMMIT can only be used on temporary tables");
  }
  if (clauses.on_commit == ast::OnCommit::kDeleteRows) table.on_commit = OnCommit::kDeleteRows;
  if (clauses.on_commit == ast::OnCommit::kDrop) table.on_commit = OnCommit::kDrop;
  SetOptions(table.options, OptionsOf::kTable, clauses.options);
  return table;
}

}  // namespace

std::optional<Table> DraftTable(CommandContext& session, const ast::NewTable& clauses) {
  std::optional<Table> table = DraftUnplacedTable(session, clauses);
  if (table) table->tablespace = ChooseTablespace(session, clauses.tablespace, table->persistence);
  return table;
}

const Table& AddTable(CommandContext& session, Table table) {
  CheckColumnNames(table.columns, /*stored=*/true);
  if (!table.is_partitioned())
    table.file = NewFile(session, FileKind::kHeap, table.persistence, table.tablespace);
  return AddRelationWithRowType(session, std::move(table));
}

void CreateTable(CommandContext& session, const ast::CreateTable& statement) {
  std::optional<Table> table = DraftUnplacedTable(session, statement.table);
  if (!table.has_value()) return;
  std::vector<const ast::Constraint*> constraints;
  std::vector<const ast::Constraint*> foreign_keys;
  std::vector<const ast::Constraint*> not_nulls;
  const auto note = [&](const ast::Constraint& clause) {
    using enum ast::Constraint::Type;
    (clause.type == kForeignKey ? foreign_keys
     : clause.type == kNotNull  ? not_nulls
                                : constraints)
        .push_back(&clause);
  };
  const Table* parent =
      statement.bound != nullptr ? &OpenPartitioned(session, statement.parent) : nullptr;
  if (parent != nullptr) TakeColumnsOfParent(*parent, *table);
  const std::string_view tablespace = statement.table.tablespace;
  table->tablespace = parent != nullptr && parent->tablespace != 0 && tablespace.empty()
                          ? parent->tablespace
                          : ChooseTablespace(session, tablespace, table->persistence);
  if (statement.partition_key != nullptr) {
    RequireInheritableTablespace(tablespace, table->tablespace);
    table->relation_kind = RelationKind::kPartitioned;
    SetOptions(table->options, OptionsOf::kPartitionedTable, statement.table.options);
  }
  std::vector<Like> likes;
  std::set<int> refined;
  for (const ast::TableElement& element : statement.elements) {
    if (element.column != nullptr) {
      if (parent != nullptr) {
        RefineInheritedColumn(*table, *element.column, refined);
      } else {
        table->columns.push_back(DeclareColumn(session, table->name, *element.column));
      }
      for (const ast::Constraint& own : element.column->constraints) note(own);
    } else if (element.constraint != nullptr) {
      note(*element.constraint);
    } else {
      likes.emplace_back(session, *element.like).DeclareColumns(*table);
    }
  }

  // Defaults and sequences may refer to the table, so it has to exist first.
  const Oid oid = AddTable(session, std::move(*table)).oid;
  session.catalog_session().Alter<Table>(oid, [&](Table& draft) {
    if (parent != nullptr) TakeDefaultsOfParent(session, *parent, draft);
    for (const ast::TableElement& element : statement.elements) {
      if (element.column != nullptr && parent == nullptr)
        RecognizeDumpedVirtual(session, draft, *element.column);
    }
    for (const ast::TableElement& element : statement.elements) {
      if (element.column != nullptr &&
          (parent == nullptr || element.column->default_value != nullptr ||
           element.column->generated != nullptr))
        CompleteColumn(session, draft, *element.column);
    }
    for (const Like& like : likes) like.CompleteColumns(draft);
    if (statement.partition_key != nullptr)
      SetPartitionKey(session, draft, *statement.partition_key);
  });
  if (parent != nullptr)
    MakePartition(session, parent->oid, oid, *statement.bound, /*is_new=*/true);

  // A foreign key may refer to a key that LIKE brings.
  AddConstraints(session, oid, constraints, /*table_is_new=*/true);
  for (const Like& like : likes) like.CopyConstraintsAndIndexes(oid);
  AddConstraints(session, oid, foreign_keys, /*table_is_new=*/true);
  for (const ast::TableElement& element : statement.elements) {
    if (element.column != nullptr) NameNotNull(session, oid, *element.column);
  }
  AddConstraints(session, oid, not_nulls, /*table_is_new=*/true);
}

std::optional<uint64_t> CreateTableAs(CommandContext& session, const ast::CreateTableAs& statement,
                                      const PlanOptions& options) {
  // Planning computes constants, which must not fail a query that will not run.
  PlanOptions describing = options;
  describing.binds_only = true;
  std::unique_ptr<Plan> plan = PlanStatement(session, *statement.query, describing);
  std::optional<Table> draft = DraftTable(session, statement.table);
  if (!draft.has_value()) return std::nullopt;
  // A row type may change while we wait for it, and with it the plan's constants.
  for (const ResultColumn& column : plan->columns)
    session.catalog_session().LockObject(column.type, TableLockMode::kAccessShare);
  if (statement.with_data) plan = PlanStatement(session, *statement.query, options);
  if (statement.columns.size() > plan->columns.size()) {
    throw Error(sqlstate::kSyntaxError, "too many column names were specified");
  }
  for (size_t i = 0; i < plan->columns.size(); ++i) {
    const ResultColumn& result = plan->columns[i];
    const std::string_view name = i < statement.columns.size() ? statement.columns[i] : result.name;
    draft->columns.push_back(
        MakeColumn(session, name, {result.type, result.typmod, result.collation}));
  }
  const Table& table = AddTable(session, std::move(*draft));
  if (!statement.with_data) return std::nullopt;

  return InsertResults(session, table, *plan, options.parameter_values);
}

uint64_t InsertResults(CommandContext& session, const Table& table, const Plan& query,
                       std::span<const Value> parameters) {
  std::vector<int> positions(table.columns.size());
  std::iota(positions.begin(), positions.end(), 0);
  Arena arena;
  Execution rows(session, query, parameters, session.transaction().BeginCommand(), arena);
  RowInserter inserter(session, table, positions);
  while (rows.Next()) inserter.Insert(rows.row());
  return inserter.Finish();
}

void CreateView(CommandContext& session, const ast::CreateView& statement) {
  const std::vector<std::string> names(statement.columns.begin(), statement.columns.end());
  BoundView bound = BindView(session, *statement.query, names);
  if (names.size() > bound.columns.size()) {
    throw Error(sqlstate::kSyntaxError, "CREATE VIEW specifies more column names than columns");
  }
  if (bound.uses_temporary && !statement.temporary) {
    Notice(session, fmt::format("view \"{}\" will be a temporary view", statement.name.name));
  }
  const bool temporary = statement.temporary || bound.uses_temporary;
  Table view =
      DraftRelation(session, statement.name,
                    temporary ? ast::Persistence::kTemporary : ast::Persistence::kPermanent);
  view.relation_kind = RelationKind::kView;
  view.replica_identity = 'n';
  view.query = std::move(bound.sql);
  for (const Column& column : bound.columns) {
    view.columns.push_back(
        MakeColumn(session, column.name, {column.type, column.typmod, column.collation}));
  }
  CheckColumnNames(view.columns, /*stored=*/false);

  using CheckOption = ast::CreateView::CheckOption;
  std::vector<ast::Option> options(statement.options.begin(), statement.options.end());
  if (statement.check_option != CheckOption::kNone) {
    options.push_back({"check_option",
                       statement.check_option == CheckOption::kLocal ? "local" : "cascaded", true});
  }
  SetOptions(view.options, OptionsOf::kView, options);
  ApplyViewOptions(view);
  if (view.view_check != ViewCheck::kNone && !bound.updatable) {
    throw Error(sqlstate::kFeatureNotSupported,
                "WITH CHECK OPTION is supported only on automatically updatable views");
  }

  CatalogSession& catalog = session.catalog_session();
  while (statement.or_replace) {
    const Object* old = catalog.ClaimName(ObjectKind::kTable, view.schema, view.name);
    if (old == nullptr) break;
    old = catalog.LockObject(old->oid, TableLockMode::kAccessExclusive);
    if (old != nullptr && old->schema == view.schema && old->name == view.name) {
      return ReplaceView(session, *old, view);
    }
  }
  ClaimRelationName(session, view.schema, view.name);
  view.rule_oid = catalog.catalog().AllocateOid();
  AddRelationWithRowType(session, std::move(view));
}

void ApplyViewOptions(Table& view) {
  view.view_check = ViewCheck::kNone;
  for (const auto& [name, value] : view.options) {
    if (name != "check_option") continue;
    view.view_check = value[0] == 'l' || value[0] == 'L' ? ViewCheck::kLocal : ViewCheck::kCascaded;
  }
}

Table DraftRelation(CommandContext& session, const ast::QualifiedName& name,
                    ast::Persistence persistence) {
  Table table;
  table.name = name.name;
  table.owner = session.current_role();
  table.schema = CreationSchema(session, name, persistence == ast::Persistence::kTemporary);
  const bool unlogged = persistence == ast::Persistence::kUnlogged;
  if (unlogged) table.persistence = Persistence::kUnlogged;
  if (!session.catalog().IsTemporary(table)) return table;
  if (unlogged) {
    throw Error(sqlstate::kInvalidTableDefinition,
                "only temporary relations may be created in temporary schemas");
  }
  table.persistence = Persistence::kTemporary;
  return table;
}

}  // namespace throngdb::ddl
