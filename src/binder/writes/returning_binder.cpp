#include "binder/writes/returning_binder.h"

#include <algorithm>
#include <utility>

#include "base/override.h"

namespace throngdb::binder {

Source& ReturningBinder::NewStandIn(Source& row, bool may_be_absent) {
  Source& stand_in = *sources_.NewSource(SourceKind::kSubquery, {});
  stand_in.stands_for = &row;
  stand_in.row.table = row.row.table;
  stand_in.columns = row.columns;
  stand_in.aliased = true;
  stand_in.nullable = may_be_absent;
  return stand_in;
}

// A name that WITH gives must be free. OLD and NEW give way to whatever else has their name.
void ReturningBinder::NameRows(const ast::ReturningAliases& aliases, Source& old_row,
                               Source& new_row) {
  struct Naming {
    Source* row;
    std::string_view given;
    int offset;
    std::string_view usual;
  };
  Naming namings[] = {{&old_row, aliases.old_name, aliases.old_offset, "old"},
                      {&new_row, aliases.new_name, aliases.new_offset, "new"}};
  // What is given goes first, in the order of the text.
  std::ranges::sort(namings, {}, [](const Naming& naming) {
    return std::pair(naming.given.empty(), naming.offset);
  });
  Namespace& names = scopes_.current().names;
  for (const auto& [row, given, offset, usual] : namings) {
    const std::string_view name = given.empty() ? usual : given;
    const auto has_name = [&](const Visible& item) {
      return item.by_name && item.source->name == name;
    };
    if (std::ranges::none_of(names, has_name)) {
      row->name = work_.Copy(name);
      names.push_back({.source = row, .by_column = false, .is_implicit = given.empty()});
    } else if (!given.empty()) {
      throw Error(sqlstate::kDuplicateAlias, R"(table name "{}" specified more than once)", name)
          .At(offset);
    }
  }
}

void ReturningBinder::BindReturning(ast::List<ast::Target> targets,
                                    const ast::ReturningAliases& aliases, Source& old_row,
                                    Source& new_row) {
  if (targets.empty()) return;
  Scope& scope = scopes_.current();
  Query& query = *scope.query;
  const CommandKind command = query.command;
  const Override own_names(scope.names, scope.names);
  const auto written = std::ranges::find(scope.names, &old_row, &Visible::source);
  (written != scope.names.end() ? *written : scope.names.emplace_back()) = {&new_row};

  const bool merges = command == CommandKind::kMerge;
  Source& before = NewStandIn(old_row, merges || command == CommandKind::kInsert);
  Source& after = NewStandIn(new_row, merges || command == CommandKind::kDelete);
  NameRows(aliases, before, after);
  if (merges) {
    query.outcome.action =
        sources_.AddColumn(*sources_.NewSource(SourceKind::kFunction, "merge_action"),
                           "merge_action", {oid::kText, kNoTypmod, oid::kDefaultCollation});
  }

  const Override with_action(scope.merge_action, query.outcome.action);
  const Override in_returning(scope.clause, clause::kReturning);
  lists_.BindTargets(targets);
  if (query.width == 0) {
    throw Error(sqlstate::kSyntaxError, "RETURNING must have at least one column")
        .At(targets[0].expr->offset);
  }
  for (Target& target : query.targets) target.value = coercer_.ResolveUnknown(target.value);
  query.outcome.has_old_row = before.present;
  query.outcome.has_new_row = after.present;
}

}  // namespace throngdb::binder
