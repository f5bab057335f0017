// The kinds of object, and the statements that take any of them.
#pragma once

#include "parser/ast_ddl.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// What may be done with a kind of object, as bits.
enum ObjectUse : uint16_t {
  kDropped = 1 << 0,
  kDroppedInLists = 1 << 1,
  kCommented = 1 << 2,
  kLabeled = 1 << 3,
  kInExtensions = 1 << 4,
  kRenamed = 1 << 5,
  kOwned = 1 << 6,
  kMoved = 1 << 7,      // To another schema.
  kDependent = 1 << 8,  // On an extension.
};

enum class Naming : uint8_t {
  kPlain,
  kDotted,
  kType,
  kRoutine,
  kAggregate,
  kOperator,
  kWithMethod,  // name USING method
  kOnTable,     // name ON table
  kCast,
  kTransform,
  kNumber,
};

struct ObjectKind {
  std::string_view words;
  Naming naming;
  uint16_t uses;
  ast::ObjectType type = ast::ObjectType::kTable;
  const char* lacking = nullptr;  // The feature's name, if such objects are not supported.
};

// Reads TABLE, FOREIGN DATA WRAPPER or the like, for a kind that has any of these uses.
const ObjectKind& ParseObjectKind(Parser& p, uint16_t uses);
ast::ObjectName ParseObject(Parser& p, const ObjectKind& kind);
// Refuses a kind that is not supported.
void RequireSupported(Parser& p, const ObjectKind& kind);

// From a table's name and a column's.
ast::ObjectName ToColumnName(Parser& p, ast::Names parts);
// With TO next.
ast::Rename& ParseRenameTo(Parser& p, const ast::ObjectName& object, ast::ObjectType altered);

// Each starts after its first keyword.
const ast::Statement* ParseDrop(Parser& p);
const ast::Statement* ParseComment(Parser& p);
const ast::Statement* ParseSecurityLabel(Parser& p);

}  // namespace throngdb::grammar
