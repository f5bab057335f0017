// Runs a jsonpath on a document.
#pragma once

#include <absl/container/inlined_vector.h>

#include <optional>
#include <span>
#include <string_view>

#include "types/jsonpath/item.h"
#include "types/jsonpath/path.h"

namespace throngdb::builtin {

using PathItems = absl::InlinedVector<PathItem, 2>;

struct PathVariable {
  std::string_view name;
  PathItem value;
};

// The values of `$name`: the members of an object, or a list in which the first of a name counts.
struct PathVariables {
  std::optional<Jsonb> object;
  std::span<const PathVariable> list;
};

// Appends the items that the path gives. They borrow from the inputs or the context's arena.
// Returns false if it has failed silently, and then the items found before that remain.
bool QueryPath(JsonPath path, Jsonb document, const PathVariables& variables,
               const PathEnvironment& environment, PathItems& found);

// Whether the path gives any item. Nothing if it has failed silently.
std::optional<bool> PathExists(JsonPath path, Jsonb document, const PathVariables& variables,
                               const PathEnvironment& environment);

// The items as one array.
Jsonb WrapInArray(std::span<const PathItem> items, Arena& arena);

}  // namespace throngdb::builtin
