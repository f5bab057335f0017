#pragma once

#include "parser/ast_ddl.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// One of the clauses that follow the type of a column or a domain.
struct ColumnClause {
  enum class Type : uint8_t {
    kNull,
    kNotNull,
    kDefault,
    kIdentity,
    kGenerated,
    kConstraint,
    // These modify the constraint before them.
    kDeferrable,
    kInitiallyDeferred,
    kEnforced,
  };

  Type type = Type::kConstraint;
  bool flag = false;  // For kGenerated, STORED. For the last three, false for the opposite.
  ast::Constraint constraint;  // Any clause has its name and offset here.
  const ast::Expr* expr = nullptr;
  const ast::Identity* identity = nullptr;
};

// COLLATE may stand among them.
ast::List<ColumnClause> ParseColumnClauses(Parser& p, ast::QualifiedName& collation);

const ast::ColumnDefinition* ParseColumnDefinition(Parser& p, std::string_view table);
// One that has no type, in PARTITION OF.
const ast::ColumnDefinition* ParseColumnOptions(Parser& p, std::string_view table);

// ALWAYS or BY DEFAULT. Whether it is the first.
bool ParseGeneratedAlways(Parser& p);
// From IDENTITY on.
const ast::Identity* ParseIdentity(Parser& p, bool always);
// A name, or DEFAULT.
std::string_view ParseNameOrDefault(Parser& p);

}  // namespace throngdb::grammar
