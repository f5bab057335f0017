// Drops objects along with what depends on them.
#pragma once

#include <cstdint>
#include <span>

#include "catalog/object.h"
#include "parser/ast_ddl.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

enum class DropBehavior : uint8_t { kRestrict, kCascade, kCascadeQuietly };

constexpr DropBehavior BehaviorOf(bool cascade) {
  return cascade ? DropBehavior::kCascade : DropBehavior::kRestrict;
}

// Each target is an object or a column.
void DropObjects(CommandContext& session, std::span<const ObjectRef> targets,
                 DropBehavior behavior);
void DropObject(CommandContext& session, ObjectRef target, DropBehavior behavior);

// Of anything that lives in a database.
void Drop(CommandContext& session, const ast::Drop& statement);

}  // namespace throngdb::ddl
