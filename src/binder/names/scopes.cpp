#include "binder/names/scopes.h"

#include <fmt/format.h>

#include <string>
#include <utility>
#include <vector>

#include "base/edit_distance.h"
#include "binder/tree/walk.h"

namespace throngdb::binder {
namespace {

std::string Dotted(ast::Names names) {
  std::string text;
  for (const std::string_view name : names) text.append(text.empty() ? "" : ".").append(name);
  return text;
}

}  // namespace

void CheckLateralUse(const Scope& scope, const Visible& item, int offset) {
  if (!item.lateral_only || item.lateral_allowed) return;
  const std::string_view name = item.source->name;
  const bool is_target = scope.query->command != CommandKind::kSelect && &item == &scope.names[0];
  throw Error(sqlstate::kInvalidColumnReference,
              R"(invalid reference to FROM-clause entry for table "{}")", name)
      .Detail(is_target ? ""
                        : "The combining JOIN type must be INNER or LEFT for a LATERAL reference.")
      .Hint(is_target ? fmt::format(R"(There is an entry for table "{}", but it cannot be )"
                                    "referenced from this part of the query.",
                                    name)
                      : "")
      .At(offset);
}

void CheckNameConflicts(const Namespace& earlier, const Namespace& later) {
  const auto is_bare_table = [](const Source& source) {
    return source.row.table != nullptr && !source.aliased;
  };
  for (const Visible& first : earlier) {
    for (const Visible& second : later) {
      const Source& a = *first.source;
      const Source& b = *second.source;
      if (!first.by_name || !second.by_name || a.name != b.name) continue;
      if (is_bare_table(a) && is_bare_table(b) && a.row.table != b.row.table) continue;
      throw Error(sqlstate::kDuplicateAlias, R"(table name "{}" specified more than once)", a.name);
    }
  }
}

Query* Scopes::NewQuery(CommandKind command) {
  auto* query = work_.New<Query>();
  query->command = command;
  query->level = scope_ != nullptr ? scope_->query->level + 1 : 0;
  return query;
}

int Scopes::LevelOf(Slot slot) const {
  const Source* source = work_.OriginOf(slot).source;
  return source != nullptr ? source->level : -1;
}

Expr* Scopes::FindLocalColumn(Expr* expr) {
  return FindPart(expr, [&](const Expr& part) {
    return part.kind == ExprKind::kSlot && LevelOf(part.slot) == scope_->query->level;
  });
}

void Scopes::AddNames(const Namespace& names) {
  CheckNameConflicts(scope_->names, names);
  scope_->names.insert(scope_->names.end(), names.begin(), names.end());
}

Source* Scopes::FindSource(std::string_view schema, std::string_view name, int offset) {
  const Object* relation =
      schema.empty() ? nullptr : work_.catalog().FindRelation(origin_.search_path(), schema, name);
  for (const Scope* scope = scope_; scope != nullptr; scope = scope->parent) {
    Source* found = nullptr;
    for (const Visible& item : scope->names) {
      const Source& source = *item.source;
      if (!item.by_name || source.name != name || (item.lateral_only && !scope->in_lateral))
        continue;
      if (!schema.empty() &&
          (source.aliased || relation == nullptr || source.row.table == nullptr ||
           source.row.table->oid != relation->oid)) {
        continue;
      }
      if (found != nullptr) {
        throw Error(sqlstate::kAmbiguousAlias, R"(table reference "{}" is ambiguous)", name)
            .At(offset);
      }
      CheckLateralUse(*scope, item, offset);
      found = item.source;
    }
    if (found != nullptr) return found;
  }
  return nullptr;
}

bool Scopes::IsImplicit(std::string_view name) const {
  for (const Scope* scope = scope_; scope != nullptr; scope = scope->parent) {
    for (const Visible& item : scope->names) {
      if (item.by_name && item.source->name == name) return item.is_implicit;
    }
  }
  return false;
}

Slot Scopes::FindMergeAction() const {
  for (const Scope* scope = scope_; scope != nullptr; scope = scope->parent) {
    if (scope->merge_action != kNoSlot) return scope->merge_action;
  }
  return kNoSlot;
}

Source& Scopes::GetSource(ast::Names qualifier, int offset) {
  if (qualifier.size() > 3) {
    throw Error(sqlstate::kSyntaxError, "improper qualified name (too many dotted names): {}",
                Dotted(qualifier))
        .At(offset);
  }
  const std::string_view name = qualifier.back();
  const std::string_view schema = qualifier.size() > 1 ? qualifier[qualifier.size() - 2] : "";
  if (qualifier.size() == 3) objects_.CheckDatabase({name, schema, qualifier[0], offset});
  if (Source* source = FindSource(schema, name, offset)) return *source;
  for (const Scope* scope = scope_; scope != nullptr; scope = scope->parent) {
    for (const Source* source : scope->sources) {
      const bool is_renamed =
          source->name != name && source->row.table != nullptr && source->row.table->name == name;
      if (source->name != name && !is_renamed) continue;
      throw Error(sqlstate::kUndefinedTable,
                  R"(invalid reference to FROM-clause entry for table "{}")", name)
          .Hint(is_renamed && FindSource("", source->name, offset) == source
                    ? fmt::format(R"(Perhaps you meant to reference the table alias "{}".)",
                                  source->name)
                    : fmt::format(R"(There is an entry for table "{}", but it cannot be )"
                                  "referenced from this part of the query.",
                                  source->name))
          .At(offset);
    }
  }
  throw Error(sqlstate::kUndefinedTable, R"(missing FROM-clause entry for table "{}")", name)
      .At(offset);
}

Error Scopes::MissingColumn(std::string_view table, std::string_view name, int offset) {
  constexpr size_t kMaxDistance = 3;
  size_t best = kMaxDistance;
  std::vector<std::pair<std::string_view, std::string_view>> closest;
  for (const Scope* scope = scope_; scope != nullptr; scope = scope->parent) {
    for (const Source* source : scope->sources) {
      if (source->kind == SourceKind::kJoin) continue;
      const size_t penalty = table.empty() ? 0 : EditDistance(table, source->name);
      for (const SourceColumn& column : source->columns) {
        const size_t distance = EditDistance(column.name, name);
        if (column.name.empty() || distance > name.size() / 2 || distance + penalty > best)
          continue;
        if (distance + penalty < std::exchange(best, distance + penalty)) closest.clear();
        closest.emplace_back(source->name, column.name);
      }
    }
  }
  std::string hint;
  if (best == 0) {
    hint = fmt::format(R"(There is a column named "{}" in table "{}", but it cannot be referenced )"
                       "from this part of the query.",
                       name, closest[0].first);
  } else if (closest.size() == 1 || closest.size() == 2) {
    hint = "Perhaps you meant to reference";
    for (const auto& [source, column] : closest) {
      hint +=
          fmt::format(R"({} the column "{}.{}")", hint.ends_with('"') ? " or" : "", source, column);
    }
    hint += '.';
  }
  const std::string spelled =
      table.empty() ? fmt::format(R"("{}")", name) : fmt::format("{}.{}", table, name);
  return Error(sqlstate::kUndefinedColumn, "column {} does not exist", spelled)
      .Hint(hint)
      .At(offset);
}

}  // namespace throngdb::binder
