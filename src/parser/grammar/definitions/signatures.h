// The parameters of routines, and the names of routines and operators with their signatures.
#pragma once

#include "parser/ast_routine.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// (parameters), with any defaults. Gives the offset of the first output, if there is one.
ast::List<ast::RoutineParameter> ParseParameterDefinitions(Parser& p, int& output_offset);

struct AggregateParameters {
  ast::List<ast::RoutineParameter> all;
  bool is_ordered_set = false;
};
AggregateParameters ParseAggregateParameters(Parser& p);

// name [(parameters)]
ast::QualifiedName ParseRoutineName(Parser& p);
ast::QualifiedName ParseAggregateName(Parser& p);
// (left, right), where one may be NONE.
void SkipOperandTypes(Parser& p);

// A type that is not SETOF.
ast::TypeReference ParseParameterType(Parser& p);

}  // namespace throngdb::grammar
