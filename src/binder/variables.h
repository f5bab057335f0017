#pragma once

#include <optional>
#include <vector>

#include "binder/tree/statement.h"
#include "parser/plpgsql/program.h"
#include "types/core/type.h"

namespace throngdb::inline binder_layer {

struct PlanVariable {
  int index = 0;  // Of the parameter that holds it.
  SlotType type;
  size_t names_used = 1;      // The names after these select its fields.
  std::vector<Field> fields;  // Of a `record`.
};

// The variables of a routine, which its statements read as parameters.
class Variables {
 public:
  // The variable that a dotted name starts with. `$1` is a name too. With `has_star`, the names are
  // followed by `.*`.
  virtual std::optional<PlanVariable> Find(ast::Names names, bool has_star) = 0;
  // It has been found, and the statement reads it.
  virtual void Use(const PlanVariable& variable) = 0;
  virtual plpgsql::NameConflict conflict() const = 0;

 protected:
  ~Variables() = default;
};

}  // namespace throngdb::inline binder_layer
