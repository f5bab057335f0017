#include "executor/portal/query.h"

#include <algorithm>
#include <utility>

#include "parser/statement_traits.h"

namespace throngdb::inline executor_layer {

bool CachedPlan::Accepts(std::span<const Oid> types) const {
  return std::ranges::equal(types, declared_types) ||
         std::ranges::equal(types, plan->parameter_types);
}

bool CachedPlan::Accepts(std::span<const Literal> literals) const {
  return std::ranges::all_of(
      baked, [&](const BakedLiteral& each) { return literals[each.index].text == each.text; });
}

Query::Query(std::shared_ptr<const Script> source, const ast::Statement* statement,
             const ParsedStatement* part)
    : tree(statement),
      planned(statement != nullptr ? PlannedPart(*statement) : nullptr),
      script(std::move(source)),
      text(script->text) {
  if (tree != nullptr) kind = tree->kind;
  if (part != nullptr) text = text.substr(part->offset, part->length);
}

}  // namespace throngdb::inline executor_layer
