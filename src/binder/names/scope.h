// What may be named, and what may be written, at one place in a statement.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "binder/tree/query.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Where an expression stands, which decides what it may contain.
struct Clause {
  std::string_view name;  // As in "aggregate functions are not allowed in ...".
  bool aggregates = false;
  bool windows = false;
  bool sets = false;
  std::string_view without_subqueries = {};  // As in "cannot use subquery in ...".
};

namespace clause {
inline constexpr Clause kSelect{"SELECT", true, true, true};
inline constexpr Clause kHaving{"HAVING", true};
inline constexpr Clause kWindow{"window definitions", true};
inline constexpr Clause kGroupBy{"GROUP BY", false, false, true};
inline constexpr Clause kFrom{"FROM clause of their own query level"};
inline constexpr Clause kFromFunction{"functions in FROM", false, false, true};
inline constexpr Clause kJoin{"JOIN conditions"};
inline constexpr Clause kWhere{"WHERE"};
inline constexpr Clause kFilter{"FILTER"};
inline constexpr Clause kValues{"VALUES"};
inline constexpr Clause kUpdate{"UPDATE"};
inline constexpr Clause kReturning{"RETURNING"};
inline constexpr Clause kMergeWhen{"MERGE WHEN conditions"};
}  // namespace clause

// How a FROM item may be referred to.
struct Visible {
  Source* source = nullptr;
  bool by_name = true;
  bool by_column = true;
  bool lateral_only = false;
  bool lateral_allowed = true;
  bool is_implicit = false;  // RETURNING's OLD or NEW, under that name.
};
using Namespace = std::vector<Visible>;

struct CteBinding {
  enum class State : uint8_t { kWaiting, kBody, kFirstTerm, kRecursiveTerm, kDone };

  Cte* cte = nullptr;
  const ast::CommonTable* syntax = nullptr;
  State state = State::kWaiting;
  int self_reference = -1;  // Its offset.
  int subquery_depth = 0;
};

// The names of one query level.
struct Scope {
  Scope* parent = nullptr;
  Query* query = nullptr;
  Namespace names;
  std::vector<Source*> sources;  // Visible or not, for error messages.
  std::vector<CteBinding> ctes;
  ast::List<ast::Locking> locking;
  Clause clause = clause::kFrom;
  ast::List<ast::MergeWhen> merge_whens;
  Slot merge_action = kNoSlot;  // In the RETURNING of MERGE.
  bool in_lateral = false;
  bool forbids_columns = false;  // In a default.
  Slot domain_value = kNoSlot;   // What VALUE reads in the check of a domain.
};

}  // namespace throngdb::binder
