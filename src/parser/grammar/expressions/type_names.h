#pragma once

#include "parser/ast_routine.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

ast::TypeName ParseType(Parser& p);
// Without SETOF or array bounds.
ast::TypeName ParseSimpleType(Parser& p);
// name type [COLLATE collation]
ast::TypedColumn ParseTypedColumn(Parser& p);

// A routine's parameter or result, which may be SETOF or t.a%TYPE.
struct RoutineType {
  ast::TypeReference reference;
  bool is_set = false;
};
RoutineType ParseRoutineType(Parser& p);

bool AtType(Parser& p, size_t ahead = 0);

// A string after one of SQL's own type names, as in TIME WITH TIME ZONE '1:00'. Null if the next
// word is no such name, or is a column.
const ast::Expr* ParseKeywordTypedString(Parser& p);

// Rejects those that are not integers.
ast::List<int32_t> ToTypeModifiers(Parser& p, ast::Exprs written, int offset);

// An interval's modifiers from DAY TO SECOND (3) and the like; none if no field is next.
ast::List<int32_t> ParseIntervalFields(Parser& p);
inline constexpr int32_t kIntervalHour = 1 << 10;
inline constexpr int32_t kIntervalMinute = 1 << 11;

}  // namespace throngdb::grammar
