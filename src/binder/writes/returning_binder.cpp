#include "binder/writes/returning_binder.h"

#include <algorithm>

#include "base/override.h"

namespace throngdb::binder {

// The written table is the first name in scope, if any is.
void ReturningBinder::BindReturning(ast::List<ast::Target> targets, const WriteTarget& row) {
  Namespace names = scopes_.current().names;
  names.resize(std::max<size_t>(names.size(), 1));
  names[0] = {row.named};
  const Override with_row(scopes_.current().names, names);
  const Override in_returning(scopes_.current().clause, clause::kReturning);
  lists_.BindTargets(targets);
  for (Target& target : scopes_.current().query->targets)
    target.value = coercer_.ResolveUnknown(target.value);
}

}  // namespace throngdb::binder
