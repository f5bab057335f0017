// Constraints as they are written on a table, and the parts that columns share with those.
#pragma once

#include "parser/ast_ddl.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

bool AtTableConstraint(Parser& p);
ast::Constraint ParseTableConstraint(Parser& p);

// The words that may follow a constraint in any order. What was not written is empty.
struct ConstraintAttributes {
  std::optional<bool> deferrable;
  std::optional<bool> initially_deferred;
  std::optional<bool> enforced;
  bool not_valid = false;
  bool no_inherit = false;

  bool is_deferred() const { return initially_deferred.value_or(false); }
  bool is_deferrable() const { return deferrable.value_or(is_deferred()); }
};

enum AllowedAttribute : uint8_t {
  kMayDefer = 1,
  kMayBeInvalid = 2,
  kMayNotInherit = 4,
  kMayBeUnenforced = 8,
};

// Throws for any but the allowed ones. `kind` names the constraint, as in "FOREIGN KEY".
ConstraintAttributes ParseConstraintAttributes(Parser& p, std::string_view kind, uint8_t allowed);

// [WITH (options)] [USING INDEX TABLESPACE name]
void ParseIndexParameters(Parser& p, ast::Constraint& constraint);
// From REFERENCES on.
void ParseReferences(Parser& p, ast::Constraint& constraint, bool allows_period);

Error DeferredButNotDeferrable(int offset);

}  // namespace throngdb::grammar
