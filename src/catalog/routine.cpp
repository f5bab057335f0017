#include "catalog/routine.h"

#include <algorithm>

#include "base/check.h"
#include "base/error.h"
#include "catalog/extension_set.h"
#include "types/aggregates/user_aggregate.h"

namespace throngdb::inline catalog_layer {

std::vector<Oid> Routine::InputTypes() const {
  std::vector<Oid> types;
  for (const RoutineParameter& parameter : parameters) {
    if (parameter.is_input()) types.push_back(parameter.type);
  }
  return types;
}

const RoutineParameter& Routine::ParameterAt(size_t argument) const {
  const RoutineParameter* found = nullptr;
  for (const RoutineParameter& parameter : parameters) {
    if (!IsPassed(parameter)) continue;
    found = &parameter;
    if (argument-- == 0) break;
  }
  THRONG_CHECK(found != nullptr);
  return *found;
}

void Routine::Describe(const TypeResolver& types, const ExtensionSet& extensions) {
  function = {.oid = oid,
              .schema = std::to_string(schema),
              .name = name,
              .result = result,
              .volatility = volatility,
              .cost = cost,
              .leakproof = leakproof};
  for (const RoutineParameter& parameter : parameters) {
    if (parameter.is_output()) {
      function.columns.push_back({parameter.name.empty()
                                      ? fmt::format("column{}", function.columns.size() + 1)
                                      : parameter.name,
                                  parameter.type});
    }
    if (!IsPassed(parameter)) continue;
    Parameter& passed = function.parameters.emplace_back(Parameter{parameter.name, parameter.type});
    if (!parameter.default_value.empty()) passed.default_text.emplace();
    if (parameter.mode != ParameterMode::kVariadic) continue;
    function.variadic = true;
    passed.type = parameter.type == oid::kAnyArray ? oid::kAnyElement
                  : parameter.type == oid::kAnyCompatibleArray
                      ? oid::kAnyCompatible
                      : types.TypeOf(parameter.type).element;
  }
  // A function's only output is its result, and at most gives that a name.
  if (!is_procedure && function.columns.size() == 1) {
    const bool is_named =
        !std::ranges::find_if(parameters, &RoutineParameter::is_output)->name.empty();
    if (!is_named || types.BaseTypeOf(result).is_row()) function.columns.clear();
  }
  // The variadic arguments become an array, which is never null.
  function.strict = strict && !function.variadic;

  if (is_aggregate()) {
    function.aggregate = &kUserAggregate;
  } else if (language == Language::kBuiltIn) {
    const FunctionEntry* entry = extensions.FindFunction(body);
    if (entry == nullptr)
      throw Error(sqlstate::kDataCorrupted, "function {} is from a newer version", name);
    function.scalar = entry->scalar;
    function.set = entry->set;
  } else if (returns_set) {
    function.set = [](const Call& call) { return call.context.routines->CallSetRoutine(call); };
  } else {
    function.scalar = [](const Call& call) { return call.context.routines->CallRoutine(call); };
  }
}

Language LanguageNamed(std::string_view name) {
  if (name == "sql") return Language::kSql;
  if (name == "plpgsql") return Language::kPlpgsql;
  if (name == "c" || name == "internal" || name.starts_with("pl"))
    throw Unsupported(fmt::format("language \"{}\"", name));
  throw Error(sqlstate::kUndefinedObject, "language \"{}\" does not exist", name);
}

std::string_view NameOf(Language language) {
  if (language == Language::kBuiltIn) return "c";
  return language == Language::kSql ? "sql" : "plpgsql";
}

}  // namespace throngdb::inline catalog_layer
