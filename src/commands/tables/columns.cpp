#include "commands/tables/columns.h"

#include <string>
#include <unordered_set>
#include <utility>

#include "commands/objects/lookup.h"
#include "commands/tables/generated_columns.h"
#include "commands/tables/sequences.h"
#include "parser/parser.h"
#include "types/collations/collation.h"
#include "types/strings/quoting.h"

namespace throngdb::ddl {
namespace {

// The integer type behind a serial type's name, or 0.
Oid SerialType(const ast::TypeName& type) {
  if (!type.name.schema.empty()) return 0;
  const std::string_view name = type.name.name;
  if (name == "smallserial" || name == "serial2") return oid::kInt2;
  if (name == "serial" || name == "serial4") return oid::kInt4;
  if (name == "bigserial" || name == "serial8") return oid::kInt8;
  return 0;
}

void RefuseSystemColumnName(std::string_view name) {
  if (!IsSystemColumn(name)) return;
  throw Error(sqlstate::kDuplicateColumn, "column name \"{}\" conflicts with a system column name",
              name);
}

Column DeclareSerial(CommandContext& session, std::string_view table,
                     const ast::ColumnDefinition& definition) {
  if (definition.type.array_dimensions > 0) {
    throw Error(sqlstate::kFeatureNotSupported, "array of serial is not implemented")
        .At(definition.type.name.offset);
  }
  const auto refuse_if = [&](bool written, std::string_view what) {
    if (!written) return;
    throw Error(sqlstate::kSyntaxError, R"({} for column "{}" of table "{}")", what,
                definition.name, table);
  };
  refuse_if(definition.default_value != nullptr, "multiple default values specified");
  refuse_if(definition.identity != nullptr, "both default and identity specified");
  refuse_if(definition.generated != nullptr, "both default and generation expression specified");
  refuse_if(!definition.not_null.value_or(true), "conflicting NULL/NOT NULL declarations");
  const Oid type = SerialType(definition.type);
  Column column = MakeColumn(session, definition.name,
                             {type, -1, CollationFor(session, type, definition.collation)});
  column.not_null = true;
  return column;
}

void MakeSerial(CommandContext& session, Table& draft, int position) {
  const Table& sequence = CreateOwnedSequence(session, draft, position, {}, /*is_identity=*/false);
  const std::string name = FullName(session.catalog(), sequence);
  Arena arena;
  const std::string call =
      fmt::format("pg_catalog.nextval({}::pg_catalog.regclass)", QuoteLiteral(name));
  SetDefault(session, draft, draft.columns[position], &ParseExpression(call, arena));
}

}  // namespace

void RequireStorableType(CommandContext& session, std::string_view column, Oid type) {
  const Type& found = session.catalog().TypeOf(type);
  const Type& scalar = found.is_array() ? session.catalog().TypeOf(found.element) : found;
  if (scalar.kind == TypeKind::kPseudo || scalar.oid == oid::kUnknown) {
    throw Error(sqlstate::kInvalidTableDefinition, "column \"{}\" has pseudo-type {}", column,
                TypeName(session, type));
  }
}

Oid CollationFor(CommandContext& session, Oid type, const ast::QualifiedName& name) {
  const Oid own = session.catalog().TypeOf(type).collation;
  if (name.name.empty()) return own;
  const Oid collation = ResolveCollation(session, name);
  if (own == 0) {
    throw Error(sqlstate::kDatatypeMismatch, "collations are not supported by type {}",
                TypeName(session, type));
  }
  return collation;
}

void RequireUsageOfType(CommandContext& session, Oid type) {
  const auto* own = session.catalog().Find<UserType>(type);
  if (own == nullptr) return;
  session.access().Require(
      own->element >= kFirstUserOid ? session.catalog().Get<UserType>(own->element) : *own,
      privilege::kUsage);
}

Column MakeColumn(CommandContext& session, std::string_view name, SlotType type) {
  RequireUsageOfType(session, type.type);
  RequireStorableType(session, name, type.type);
  const Type& found = session.catalog().TypeOf(type.type);
  if (type.collation == kIndeterminateCollation) {
    throw Error(sqlstate::kIndeterminateCollation,
                "no collation was derived for column \"{}\" with collatable type {}", name,
                found.sql_name)
        .Hint("Use the COLLATE clause to set the collation explicitly.");
  }
  Column column;
  column.name = name;
  column.type = type.type;
  column.typmod = type.typmod;
  column.collation = type.collation != 0 ? type.collation : found.collation;
  column.width = found.width;
  return column;
}

Column MakeColumn(CommandContext& session, std::string_view name, const ast::TypeName& type,
                  const ast::QualifiedName& collation) {
  SlotType resolved = ResolveTypeName(session, type);
  resolved.collation = CollationFor(session, resolved.type, collation);
  Column column = MakeColumn(session, name, resolved);
  column.dimensions = static_cast<int16_t>(type.array_dimensions);
  return column;
}

Column DeclareColumn(CommandContext& session, std::string_view table,
                     const ast::ColumnDefinition& definition) {
  Column column = SerialType(definition.type) != 0
                      ? DeclareSerial(session, table, definition)
                      : MakeColumn(session, definition.name, definition.type, definition.collation);
  column.not_null |= definition.not_null.value_or(false) || definition.identity != nullptr;
  column.generated = definition.generated != nullptr;
  column.is_virtual = column.generated && definition.is_virtual;
  if (!definition.storage.empty()) SetStorage(session, column, definition.storage);
  return column;
}

void CompleteColumn(CommandContext& session, Table& draft,
                    const ast::ColumnDefinition& definition) {
  const int position = draft.FindColumn(definition.name);
  if (SerialType(definition.type) != 0) {
    MakeSerial(session, draft, position);
  } else if (definition.identity != nullptr) {
    MakeIdentity(session, draft, position, *definition.identity);
  } else {
    SetDefault(session, draft, draft.columns[position],
               definition.generated != nullptr ? definition.generated : definition.default_value);
  }
}

void CheckColumnNames(std::span<const Column> columns, bool stored) {
  if (columns.size() > kMaxColumns) {
    throw Error(sqlstate::kTooManyColumns, "tables can have at most {} columns", kMaxColumns);
  }
  std::unordered_set<std::string_view> names;
  for (const Column& column : columns) {
    if (!names.insert(column.name).second) {
      throw Error(sqlstate::kDuplicateColumn, "column \"{}\" specified more than once",
                  column.name);
    }
    if (stored) RefuseSystemColumnName(column.name);
  }
}

bool RequireFreeColumnName(CommandContext& session, const Table& table, std::string_view name,
                           bool if_not_exists) {
  if (table.holds_rows()) RefuseSystemColumnName(name);
  if (table.FindColumn(name) < 0) return true;
  SkipOrThrow(session, if_not_exists,
              Error(sqlstate::kDuplicateColumn, R"(column "{}" of relation "{}" already exists)",
                    name, table.name));
  return false;
}

ExpressionScope DefaultScope(const Table& table, const Column& column) {
  return {column.generated ? ExpressionUse::kGenerated : ExpressionUse::kDefault,
          column.generated ? &table : nullptr, column.type, column.typmod, column.name};
}

void SetDefault(CommandContext& session, const Table& table, Column& column,
                const ast::Expr* expression) {
  column.default_value = {};
  column.default_oid = 0;
  if (expression == nullptr) return;
  CheckVirtualType(session.catalog(), column);
  BoundExpression bound = BindExpression(session, *expression, DefaultScope(table, column));
  // A null default matters only where it overrides a domain's. PostgreSQL also keeps one that is
  // fitted to a modifier, and dumps show it.
  const bool is_fitted = column.typmod >= 0 && column.type != oid::kInterval;
  if (bound.is_null && !is_fitted && !column.generated &&
      !session.catalog().TypeOf(column.type).is_domain()) {
    return;
  }
  column.default_value = std::move(bound.sql);
  CheckVirtualExpression(session.catalog(), table, column);
  column.default_oid = session.catalog_session().catalog().AllocateOid();
}

void SetStorage(CommandContext& session, Column& column, std::string_view storage) {
  column.storage = 0;
  if (storage == "default") return;
  if (storage != "plain" && storage != "main" && storage != "external" && storage != "extended") {
    throw Error(sqlstate::kInvalidParameterValue, "invalid storage type \"{}\"", storage);
  }
  if (storage != "plain" && session.catalog().TypeOf(column.type).length != -1) {
    throw Error(sqlstate::kFeatureNotSupported, "column data type {} can only have storage PLAIN",
                TypeName(session, column.type));
  }
  column.storage = storage == "extended" ? 'x' : storage.front();
}

void MakeIdentity(CommandContext& session, Table& draft, int column,
                  const ast::Identity& identity) {
  const Oid sequence =
      CreateOwnedSequence(session, draft, column, identity.options, /*is_identity=*/true).oid;
  draft.columns[column].identity = identity.always ? Identity::kAlways : Identity::kByDefault;
  draft.columns[column].identity_sequence = sequence;
}

}  // namespace throngdb::ddl
