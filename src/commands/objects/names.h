// Claims names for new objects, and makes up PostgreSQL's names for those given none.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "catalog/object.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

// These throw if the name is taken. With `if_not_exists`, they give a notice and return false.
bool ClaimRelationName(CommandContext& session, Oid schema, std::string_view name,
                       bool if_not_exists = false);
// For a database, role, tablespace, schema or extension.
bool ClaimGlobalName(CommandContext& session, ObjectKind kind, std::string_view name,
                     bool if_not_exists = false);
// An array type gives way, by taking another name.
void ClaimTypeName(CommandContext& session, Oid schema, std::string_view name);

// A free name of the form table_columns_label, shortened to fit and numbered if need be.
// `columns` may be empty.
std::string ChooseRelationName(CommandContext& session, Oid schema, std::string_view table,
                               std::span<const std::string> columns, std::string_view label,
                               bool for_constraint = false);
std::string ChooseConstraintName(CommandContext& session, Oid schema, std::string_view table,
                                 std::span<const std::string> columns, std::string_view label);
std::string ChooseArrayTypeName(CommandContext& session, Oid schema, std::string_view element);

// The longest start of UTF-8 text that fits.
std::string_view Clip(std::string_view text, size_t bytes);

}  // namespace throngdb::ddl
