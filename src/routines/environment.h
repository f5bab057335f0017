#pragma once

#include "base/pool.h"
#include "executor/portal/portals.h"
#include "executor/statement_context.h"
#include "routines/statement_runner.h"

namespace throngdb::inline routines_layer {

class RoutineCache;

struct RoutineSettings {
  bool checks_routines = true;  // check_function_bodies
  bool checks_asserts = true;   // plpgsql.check_asserts
};

// What routines run in. All of it must outlive them.
struct RoutineEnvironment {
  StatementContext& statement;
  StatementRunner& runner;
  Portals& portals;
  const RoutineSettings& settings;
  // These two are the worker's.
  Pool<Workspace>& workspaces;
  RoutineCache& cache;
};

}  // namespace throngdb::inline routines_layer
