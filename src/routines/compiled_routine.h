#pragma once

#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "catalog/catalog_view.h"
#include "compiler/compiler.h"
#include "executor/portal/query.h"
#include "parser/plpgsql/program.h"

namespace throngdb::inline routines_layer {

// The variables that a trigger function is given, after FOUND. The last ones stand for
// the system columns of the first two.
inline constexpr std::string_view kTriggerVariables[] = {
    "new",      "old",        "tg_name",       "tg_when",         "tg_level", "tg_op",
    "tg_relid", "tg_relname", "tg_table_name", "tg_table_schema", "tg_nargs", "tg_argv",
    "new.ctid", "old.ctid",   "new.tableoid",  "old.tableoid"};

// What the types of a routine's parameters and result are in one call. For a trigger, the result is
// the table's row type.
struct RoutineTypes {
  bool operator==(const RoutineTypes&) const = default;

  std::vector<Oid> parameters;  // Empty if none is polymorphic.
  Oid result = oid::kNone;
  std::string old_table;  // What the trigger calls its transition tables.
  std::string new_table;
  Oid collation = oid::kNone;  // Of the call. Its parameters and variables take it.
};

// A routine that is ready to run, under one version of the catalog and one search path. Its
// statements keep their plans. One worker's sessions share it.
struct CompiledRoutine {
  CompiledRoutine(PlanHost& host, const Routine& source, RoutineTypes actual);

  bool is_sql() const { return routine.language == Language::kSql; }
  // Parses the statement when it is first asked for.
  const std::shared_ptr<Query>& QueryOf(const plpgsql::Sql& sql) {
    return queries[sql.number] != nullptr ? queries[sql.number] : Parse(sql);
  }
  const std::shared_ptr<Query>& Parse(const plpgsql::Sql& sql);

  CatalogView catalog;  // Keeps the routine alive.
  NameScope scope;
  const Routine& routine;
  RoutineTypes types;
  plpgsql::Program program;
  std::vector<SlotType> variable_types;
  std::vector<int> arguments;  // The variable of each argument, or none.
  std::vector<int> outputs;
  std::vector<TransitionTable> transition_tables;
  int found = plpgsql::kNoVariable;
  std::vector<std::shared_ptr<Query>> queries;
  // By the same numbers: the expressions whose one plan holds for as long as `scope` does.
  std::vector<std::optional<PlainExpression>> settled;
  std::vector<std::shared_ptr<CachedPlan>> settled_plans;
};

class RoutineCache {
 public:
  std::shared_ptr<CompiledRoutine> Get(PlanHost& host, NameScope scope, const Routine& routine,
                                       const RoutineTypes& types);

 private:
  std::unordered_multimap<Oid, std::shared_ptr<CompiledRoutine>> by_oid_;
  uint64_t catalog_version_ = 0;  // Of them all, since each keeps its version alive.
};

}  // namespace throngdb::inline routines_layer
