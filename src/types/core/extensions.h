// The extensions that are built in. CREATE EXTENSION gives their functions names in a schema.
#pragma once

#include "types/core/registry.h"

namespace throngdb {

struct ExtensionDefinition {
  std::string_view name;
  std::string_view version;
  std::string_view comment;
  bool trusted = true;  // It takes no superuser.
};

std::span<const ExtensionDefinition> AvailableExtensions();

struct ExtensionFunction {
  std::string_view extension;
  std::string_view symbol;  // Stored, as the body of the function.
  FunctionEntry entry;
};

std::span<const ExtensionFunction> ExtensionFunctions();

// A part of that list.
std::span<const ExtensionFunction> UuidMembers();

}  // namespace throngdb
