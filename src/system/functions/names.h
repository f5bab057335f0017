// The names of objects, as a session would write and read them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "binder/definitions.h"
#include "system/system.h"
#include "types/core/registry.h"

namespace throngdb::system {

inline StatementContext& SessionOf(const Call& call) {
  return call.context.Attached<StatementContext>();
}

std::string QualifiedName(const CatalogView& catalog, const Object& object);

// Quoted, and qualified unless the search path finds it.
std::string VisibleName(StatementContext& session, const Object& object);

// Null if there is none.
const Type* FindType(const CatalogView& catalog, Oid type);

// As format_type, which tells a typmod of -1 from none.
std::string FormatType(StatementContext& session, Oid type, std::optional<int32_t> typmod = {});

// The parts of a dotted name, unquoted and folded. Throws 42602 if it is malformed.
std::vector<std::string> SplitName(std::string_view text);

// Throws if there is no such table, index or the like.
const Object& RelationNamed(StatementContext& session, std::string_view text);

// Takes what a cast takes, as in "varchar(10)[]". Throws if there is no such type.
SlotType TypeNamed(StatementContext& session, std::string_view text);

void RegisterNameFunctions(Registry& registry);
void RegisterTypeInputFunctions(Registry& registry);
void RegisterStatisticsImportFunctions(Registry& registry);

}  // namespace throngdb::system
