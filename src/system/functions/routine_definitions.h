// Functions and procedures as the catalogs show them, where a built-in function looks like a
// user's.
#pragma once

#include "catalog/routine.h"
#include "system/system.h"

namespace throngdb::system {

// Operators included.
std::optional<Routine> FindRoutine(StatementContext& session, Oid oid);
void ForEachRoutine(StatementContext& session, FunctionRef<void(const Routine&)> visit);
Routine AsRoutine(const Function& function);

std::string_view ModeName(ParameterMode mode);
// Empty if there is none.
std::string ParameterDefaultText(StatementContext& session, const Routine& routine,
                                 const RoutineParameter& parameter);

void RegisterRoutineFunctions(Registry& registry);

}  // namespace throngdb::system
