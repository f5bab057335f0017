// What sets the binding of one statement apart from that of another with the same text.
#pragma once

#include <span>
#include <string_view>

#include "binder/variables.h"
#include "parser/ast_expression.h"
#include "types/core/function.h"

namespace throngdb::inline binder_layer {

// A name for the rows of a trigger's transition table.
struct TransitionTable {
  std::string_view name;
  Oid row_type = 0;
  const Function* rows = nullptr;  // Takes nothing, and returns a set of that type.
};

struct BindOptions {
  // Types declared for $1, $2, ...; 0 is inferred, and so are further ones if `infer_parameters`.
  std::span<const Oid> parameter_types;
  bool infer_parameters = false;
  // Ascending offsets of the literals that the plan cache lifted, as the syntax tree has them.
  // Such a statement has no other parameters.
  std::span<const int> literal_offsets;
  // The server wrote the statement: it needs no privilege, and the search path does not apply.
  bool internal = false;
  // Otherwise a view is taken for a table. That serves to print a query, even one that reads
  // itself.
  bool opens_views = true;
  // For a statement of a routine, which has no other parameters.
  Variables* variables = nullptr;
  // An element or a field of a variable. The query then gives the variable with that part replaced.
  const ast::Expr* assigned_part = nullptr;
  std::span<const TransitionTable> transition_tables;
};

}  // namespace throngdb::inline binder_layer
