#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "binder/variables.h"
#include "routines/compiled_routine.h"
#include "routines/conversions.h"

namespace throngdb::inline routines_layer {

// The values of one invocation's variables, and how the binder finds them by name.
class RoutineVariables final : public Variables {
 public:
  // `memory` lasts for the whole run, and `scratch` for one statement.
  RoutineVariables(const CompiledRoutine& compiled, Context& context, Conversions& conversions,
                   Arena& memory, Arena& scratch);

  // By number. They are the parameters of the routine's plans.
  std::span<Value> values() const { return values_; }
  const SlotType& TypeOf(int variable) const { return compiled_.variable_types[variable]; }
  const plpgsql::Variable& VariableAt(int variable) const {
    return compiled_.program.variables[variable];
  }

  // The value has the variable's type. Its bytes are copied.
  void Store(int variable, Value value);
  // These convert.
  void Assign(const plpgsql::Target& target, const TypedValue& source);
  void AssignRow(std::span<const plpgsql::Target> targets, const TypedRow& row);
  void SetFound(bool found) {
    if (compiled_.found != plpgsql::kNoVariable) values_[compiled_.found] = Value::Bool(found);
  }

  // Names are looked up from this scope, until the next call.
  void BeginBinding(const plpgsql::Name* scope) {
    scope_ = scope;
    used_.clear();
  }
  // Notes in a plan that was just made what it reads, for Fits.
  void Describe(CachedPlan& plan) const;
  // Whether each record that the plan reads has the shape that it had.
  bool Fits(const CachedPlan& plan) const;

 private:
  std::optional<PlanVariable> Find(ast::Names names, bool has_star) override;
  void Use(const PlanVariable& variable) override;
  plpgsql::NameConflict conflict() const override { return compiled_.program.conflict; }
  // The variable for this field of NEW or OLD, if it is a system column.
  int FindSystemColumn(int row, std::string_view field) const;
  CachedPlan::RecordShape ShapeOf(int variable) const;
  bool HasShape(const CachedPlan::RecordShape& shape) const;

  const CompiledRoutine& compiled_;
  Context& context_;
  Conversions& conversions_;
  Arena& memory_;
  Arena& scratch_;
  std::span<Value> values_;
  std::span<std::span<char>> storage_;  // Room for the bytes of the values that were stored.
  const plpgsql::Name* scope_ = nullptr;
  std::vector<int> used_;
};

}  // namespace throngdb::inline routines_layer
