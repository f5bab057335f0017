#pragma once

#include <tuple>

#include "catalog/routine.h"
#include "catalog/table.h"
#include "catalog/user_type.h"

namespace throngdb::inline catalog_layer {

// Calls `visit` with a null pointer to the class of this kind. False if there is no such kind.
template <typename Visit>
bool WithClassOf(ObjectKind kind, Visit visit) {
  const auto among = [&]<typename... T>(T*... tags) {
    return ((kind == T::kKind && (visit(tags), true)) || ...);
  };
  return std::apply(among,
                    std::tuple<Database*, Role*, Tablespace*, Schema*, Table*, Index*, Constraint*,
                               UserType*, DefaultPrivileges*, Routine*, Trigger*, Extension*>());
}

}  // namespace throngdb::inline catalog_layer
