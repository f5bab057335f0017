// Built-in objects that exist only to be named: the engine itself has no use for them.
#pragma once

#include <cstdint>

#include "types/core/registry.h"

namespace throngdb::system {

inline constexpr Oid kHeapMethod = 2;

// Drivers choose how to read a type by the names of these functions. Most cannot be called.
enum class TypeRoutine : uint8_t { kInput, kOutput, kReceive, kSend };
Oid RoutineOf(const Registry& registry, const Type& type, TypeRoutine routine);

// The registry must have all of its types, and those of their routines that can be called.
void RegisterUncallableFunctions(Registry& registry);

Oid SchemaOf(const Function& function);

}  // namespace throngdb::system
