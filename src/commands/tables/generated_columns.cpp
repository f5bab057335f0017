#include "commands/tables/generated_columns.h"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "commands/command_context.h"
#include "commands/objects/lookup.h"
#include "commands/partitions/partitions.h"
#include "commands/tables/columns.h"
#include "commands/tables/constraints.h"
#include "commands/tables/table_data.h"

namespace throngdb::ddl {
namespace {

Error UsesUserDefined(std::string_view what) {
  return Error(sqlstate::kFeatureNotSupported, "generation expression uses user-defined {}", what)
      .Detail(fmt::format(
          "Virtual generated columns that make use of user-defined {}s are not yet supported.",
          what));
}

void ReplaceExpression(CommandContext& session, const Table& old, const ast::AlterAction& action) {
  const int position = ColumnOf(old, action.name);
  if (!old.columns[position].generated) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState,
                R"(column "{}" of relation "{}" is not a generated column)", action.name, old.name);
  }
  const Table& table = session.catalog_session().Alter<Table>(old.oid, [&](Table& edited) {
    SetDefault(session, edited, edited.columns[position], action.expr);
  });
  const Column& column = table.columns[position];
  if (!column.is_virtual && table.is_stored()) {
    std::vector<Recomputed> recomputed;
    recomputed.push_back(
        {position, PlanExpression(session, column.default_value, DefaultScope(table, column))});
    RewriteTable(session, old, std::move(recomputed));
  }
  if (column.not_null)
    VerifyNotNull(session, session.catalog().Get<Table>(old.oid), {&position, 1});
}

}  // namespace

void CheckVirtualType(const CatalogView& catalog, const Column& column) {
  if (!column.is_virtual || column.type < kFirstUserOid) return;
  throw Error(sqlstate::kFeatureNotSupported,
              "virtual generated column \"{}\" cannot have a {} type", column.name,
              catalog.TypeOf(column.type).is_domain() ? "domain" : "user-defined");
}

void CheckVirtualExpression(const CatalogView& catalog, const Table& table, const Column& column) {
  if (!column.is_virtual) return;
  const auto refers_to = [&](ObjectKind kind) {
    return std::ranges::any_of(column.default_value.references, [&](const ObjectRef& reference) {
      const Object* object = catalog.FindObject(reference.oid);
      return object != nullptr && object->kind == kind;
    });
  };
  const auto has_user_type = [&](int read) { return table.columns[read].type >= kFirstUserOid; };
  if (refers_to(ObjectKind::kRoutine)) throw UsesUserDefined("function");
  if (refers_to(ObjectKind::kType) ||
      std::ranges::any_of(column.default_value.columns, has_user_type))
    throw UsesUserDefined("type");
}

void RefuseVirtualColumns(const Table& table, const Index& index) {
  std::vector<int> read = index.included;
  const auto note = [&](const StoredSql& sql) {
    read.insert(read.end(), sql.columns.begin(), sql.columns.end());
  };
  note(index.predicate);
  for (const KeyColumn& key : index.keys) {
    note(key.expression);
    if (key.column >= 0) read.push_back(key.column);
  }
  if (std::ranges::none_of(read, [&](int i) { return table.columns[i].is_virtual; })) return;
  throw Error(sqlstate::kFeatureNotSupported, "{} on virtual generated columns are not supported",
              index.primary  ? "primary keys"
              : index.unique ? "unique constraints"
                             : "indexes");
}

void RecognizeDumpedVirtual(CommandContext& session, Table& draft,
                            const ast::ColumnDefinition& definition) {
  if (definition.default_value == nullptr || !session.search_path().is_for_dump() ||
      session.settings().Show("check_function_bodies") != "off")
    return;
  Column& column = draft.columns[draft.FindColumn(definition.name)];
  try {
    BindExpression(session, *definition.default_value, DefaultScope(draft, column));
  } catch (const Error& error) {
    if (!error.Is(sqlstate::kFeatureNotSupported)) throw;
    column.generated = column.is_virtual = true;
  }
}

void SetExpression(CommandContext& session, std::span<const Oid> family,
                   const ast::AlterAction& action) {
  for (const Oid oid : family)
    ReplaceExpression(session, session.catalog().Get<Table>(oid), action);
  // A foreign key may lead from one partition to another, so all must have their new values.
  for (const Oid oid : family) {
    const auto& table = session.catalog().Get<Table>(oid);
    const int position = table.FindColumn(action.name);
    for (const auto& own : table.constraints) {
      if (own->validated && table.is_stored() &&
          (own->check.reads_whole_row || std::ranges::count(own->columns, position) > 0))
        VerifyConstraint(session, *own);
    }
    for (const auto& key :
         oid == family[0] ? ForeignKeysTo(session.catalog(), table) : table.referenced_by) {
      const auto& referenced = session.catalog().Get<Table>(key->referenced_table);
      if (key->validated &&
          std::ranges::count(key->referenced_columns, referenced.FindColumn(action.name)) > 0)
        VerifyConstraint(session, *key);
    }
  }
}

}  // namespace throngdb::ddl
