#include "parser/plpgsql/program.h"

namespace throngdb::plpgsql {

Meaning LookUp(const Name* scope, ast::Names names, FunctionRef<bool(int)> has_fields) {
  int member = kNoVariable;  // The one named by the second name, under the next label.
  for (const Name* name = scope; name != nullptr; name = name->previous) {
    if (name->variable == kNoVariable) {
      if (member != kNoVariable && name->text == names[0]) return {member, 2};
      member = kNoVariable;
    } else if (name->text == names[0] && (names.size() == 1 || has_fields(name->variable))) {
      return {name->variable, 1};
    } else if (names.size() > 1 && name->text == names[1] &&
               (names.size() == 2 || has_fields(name->variable))) {
      member = name->variable;
    }
  }
  return {};
}

}  // namespace throngdb::plpgsql
