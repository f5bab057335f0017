#include "types/sqljson/forms.h"

#include <algorithm>
#include <functional>
#include <vector>

#include "types/sqljson/bodies.h"

namespace throngdb::inline types_layer {
namespace {

// In the order of `JsonForm`: first the immutable ones, and then the stable ones.
const std::vector<Function>& JsonFormFunctions() {
  static const std::vector<Function> functions = [] {
    const Function forms[] = {
        {.name = "json_input", .scalar = builtin::ConvertJsonInput},
        {.name = "is_json", .scalar = builtin::TestIsJson},
        {.name = "json", .scalar = builtin::ConstructParsedJson},
        {.name = "json_scalar", .scalar = builtin::ConstructJsonScalar},
        {.name = "json_serialize", .strict = false, .scalar = builtin::SerializeJson},
        {.name = "json_object", .strict = false, .scalar = builtin::ConstructJsonObject},
        {.name = "json_array", .strict = false, .scalar = builtin::ConstructJsonArray},
        {.name = "json_objectagg",
         .strict = false,
         .aggregate = &builtin::kJsonObjectAggregateForm},
        {.name = "json_arrayagg", .strict = false, .aggregate = &builtin::kJsonArrayAggregateForm},
        {.name = "json_extract", .strict = false, .scalar = builtin::ExtractFromJson},
        {.name = "json_table", .strict = false, .set = builtin::ListJsonTable},
    };
    std::vector<Function> all;
    for (const Volatility volatility : {Volatility::kImmutable, Volatility::kStable}) {
      for (const Function& form : forms) all.emplace_back(form).volatility = volatility;
    }
    return all;
  }();
  return functions;
}

constexpr size_t kJsonForms = Raw(JsonForm::kTable) + 1;

}  // namespace

std::string_view SpellingOf(JsonOptions::Behavior behavior) {
  constexpr std::string_view kSpellings[] = {"NULL",    "ERROR",       "TRUE",         "FALSE",
                                             "UNKNOWN", "EMPTY ARRAY", "EMPTY OBJECT", "DEFAULT"};
  return kSpellings[Raw(std::min(behavior, JsonOptions::Behavior::kDefault))];
}

const Function& JsonFormFunction(JsonForm form, bool is_immutable) {
  return JsonFormFunctions()[Raw(form) + (is_immutable ? 0 : kJsonForms)];
}

const Function* FindJsonFormFunction(std::string_view name, bool is_immutable) {
  const auto forms = std::span(JsonFormFunctions()).subspan(is_immutable ? 0 : kJsonForms);
  const auto found = std::ranges::find(forms, name, &Function::name);
  return found != forms.end() ? &*found : nullptr;
}

std::optional<JsonForm> JsonFormOf(const Function* function) {
  const std::vector<Function>& all = JsonFormFunctions();
  if (std::less()(function, &all.front()) || std::less()(&all.back(), function))
    return std::nullopt;
  return static_cast<JsonForm>((function - all.data()) % kJsonForms);
}

}  // namespace throngdb::inline types_layer
