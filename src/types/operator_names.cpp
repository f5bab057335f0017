#include "types/builtin.h"
#include "types/registry.h"

namespace throngdb::builtin {
namespace {

// PostgreSQL implements each operator by a function, which schemas call where the symbol would be
// awkward. These are the ones in common use.
struct OperatorName {
  std::string_view function;
  std::string_view symbol;
  Oid left;
  Oid right = oid::kNone;  // Any, if none.
};

constexpr OperatorName kOperatorNames[] = {
    {"json_array_element", "->", oid::kJson, oid::kInt4},
    {"json_array_element_text", "->>", oid::kJson, oid::kInt4},
    {"json_object_field", "->", oid::kJson, oid::kText},
    {"json_object_field_text", "->>", oid::kJson, oid::kText},
    {"jsonb_array_element", "->", oid::kJsonb, oid::kInt4},
    {"jsonb_array_element_text", "->>", oid::kJsonb, oid::kInt4},
    {"jsonb_object_field", "->", oid::kJsonb, oid::kText},
    {"jsonb_object_field_text", "->>", oid::kJsonb, oid::kText},
    {"jsonb_delete", "-", oid::kJsonb},
    {"jsonb_delete_path", "#-", oid::kJsonb},
    {"arraycontains", "@>", oid::kAnyArray},
    {"arraycontained", "<@", oid::kAnyArray},
    {"arrayoverlap", "&&", oid::kAnyArray},
    {"texteq", "=", oid::kText, oid::kText},
    {"textne", "<>", oid::kText, oid::kText},
    {"textlike", "~~", oid::kText, oid::kText},
    {"texticlike", "~~*", oid::kText, oid::kText},
    {"textregexeq", "~", oid::kText, oid::kText},
    {"texticregexeq", "~*", oid::kText, oid::kText},
    {"int4pl", "+", oid::kInt4, oid::kInt4},
    {"int4mi", "-", oid::kInt4, oid::kInt4},
    {"int4mul", "*", oid::kInt4, oid::kInt4},
    {"int4div", "/", oid::kInt4, oid::kInt4},
    {"int8pl", "+", oid::kInt8, oid::kInt8},
    {"int8mi", "-", oid::kInt8, oid::kInt8},
    {"int8mul", "*", oid::kInt8, oid::kInt8},
    {"int8div", "/", oid::kInt8, oid::kInt8},
    {"float8pl", "+", oid::kFloat8, oid::kFloat8},
    {"float8mul", "*", oid::kFloat8, oid::kFloat8},
    {"numeric_add", "+", oid::kNumeric, oid::kNumeric},
    {"numeric_mul", "*", oid::kNumeric, oid::kNumeric},
};

}  // namespace

void AddOperatorNames(Registry& registry) {
  for (const OperatorName& name : kOperatorNames) {
    for (const Function* known : registry.Find(name.symbol)) {
      const std::vector<Parameter>& operands = known->parameters;
      if (operands.size() != 2 || operands[0].type != name.left ||
          (name.right != oid::kNone && operands[1].type != name.right))
        continue;
      Function function = *known;
      function.name = name.function;
      function.is_operator = false;
      function.comparison = Comparison::kNone;
      registry.Add(std::move(function));
    }
  }
}

}  // namespace throngdb::builtin
