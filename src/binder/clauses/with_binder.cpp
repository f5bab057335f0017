#include "binder/clauses/with_binder.h"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "base/override.h"
#include "binder/tree/walk.h"
#include "types/collations/collation.h"

namespace throngdb::binder {
namespace {

using State = CteBinding::State;

Error BadReference(std::string_view name, std::string_view problem, int offset) {
  return Error(sqlstate::kInvalidRecursion, R"(recursive reference to query "{}" must not {})",
               name, problem)
      .At(offset);
}

bool ReadsRecursively(const Query& query, const Cte& cte, int offset);

// Whether the recursive reference is within the source. Throws if it stands where it may not.
bool ReadsRecursively(const Source& source, const Cte& cte, int offset) {
  if (source.kind == SourceKind::kJoin) {
    const bool left = ReadsRecursively(*source.left, cte, offset);
    const bool right = ReadsRecursively(*source.right, cte, offset);
    if ((left && (source.join == JoinKind::kRight || source.join == JoinKind::kFull)) ||
        (right && (source.join == JoinKind::kLeft || source.join == JoinKind::kFull))) {
      throw BadReference(cte.name, "appear within an outer join", offset);
    }
    return left || right;
  }
  for (size_t i = 0; i < source.branches.size(); ++i) {
    if (!ReadsRecursively(*source.branches[i].query, cte, offset)) continue;
    if (source.set_operator == SetOperator::kExcept && (source.all || i > 0)) {
      throw BadReference(cte.name, "appear within EXCEPT", offset);
    }
    if (source.set_operator == SetOperator::kIntersect && source.all) {
      throw BadReference(cte.name, "appear within INTERSECT", offset);
    }
    return true;
  }
  if (source.query != nullptr) return ReadsRecursively(*source.query, cte, offset);
  return source.kind == SourceKind::kWorkTable && source.cte == &cte;
}

bool ReadsRecursively(const Query& query, const Cte& cte, int offset) {
  for (const Source* source : query.from) {
    if (!ReadsRecursively(*source, cte, offset)) continue;
    if (!query.aggregates.empty() && source->query == nullptr) {
      throw Error(sqlstate::kInvalidRecursion,
                  "aggregate functions are not allowed in a recursive query's recursive term")
          .At(query.aggregates[0]->offset);
    }
    return true;
  }
  return false;
}

}  // namespace

void WithBinder::BindWith(const ast::With& with) {
  Scope& scope = scopes_.current();
  scope.query->with_recursive = with.recursive;
  scope.ctes.reserve(with.tables.size());
  for (const ast::CommonTable& table : with.tables) {
    const auto same_name = [&](const CteBinding& other) { return other.cte->name == table.name; };
    if (std::ranges::any_of(scope.ctes, same_name)) {
      throw Error(sqlstate::kDuplicateAlias, R"(WITH query name "{}" specified more than once)",
                  table.name)
          .At(table.offset);
    }
    if (!table.query->Is<ast::Select>() && scope.query->level > 0) {
      throw Error(sqlstate::kFeatureNotSupported,
                  "WITH clause containing a data-modifying statement must be at the top level")
          .At(table.offset);
    }
    auto* cte = work_.New<Cte>();
    cte->name = work_.Copy(table.name);
    cte->materialize = static_cast<Cte::Materialize>(table.materialize);
    scope.ctes.push_back(
        {.cte = cte, .syntax = &table, .subquery_depth = scopes_.subquery_depth()});
  }
  for (CteBinding& binding : scope.ctes) {
    if (binding.state == State::kWaiting) BindCte(scope, binding);
  }
}

void WithBinder::BindCte(Scope& owner, CteBinding& binding) {
  const Override in_owner = scopes_.ReturnTo(owner);
  const Override depth = scopes_.AtSubqueryDepth(binding.subquery_depth);
  binding.state = State::kBody;
  Cte& cte = *binding.cte;
  const auto* select = binding.syntax->query->If<ast::Select>();
  if (select != nullptr) {
    const bool may_recur =
        owner.query->with_recursive && select->set_op == ast::Select::SetOp::kUnion;
    cte.query = queries_.BindSelect(*select, false, may_recur ? &binding : nullptr);
  } else {
    cte.query = queries_.BindStatement(*binding.syntax->query);
  }
  if (cte.recursive) {
    CheckRecursiveCte(binding);
  } else {
    DescribeCte(binding, *cte.query);
  }
  binding.state = State::kDone;
  owner.query->ctes.push_back(&cte);
}

void WithBinder::DescribeCte(CteBinding& binding, const Query& query) {
  Cte& cte = *binding.cte;
  const ast::Names aliases = binding.syntax->columns;
  if (aliases.size() > query.width) {
    throw Error(sqlstate::kInvalidColumnReference,
                R"(WITH query "{}" has {} columns available but {} columns specified)", cte.name,
                query.width, aliases.size())
        .At(binding.syntax->offset);
  }
  cte.columns_aliased = !aliases.empty();
  cte.column_names.clear();
  cte.column_types.clear();
  for (size_t i = 0; i < query.width; ++i) {
    const Expr& value = *query.targets[i].value;
    cte.column_names.push_back(i < aliases.size() ? work_.Copy(aliases[i]) : query.targets[i].name);
    const Oid of_literal = value.collation != oid::kNone ? value.collation : oid::kDefaultCollation;
    cte.column_types.push_back(value.type == oid::kUnknown
                                   ? SlotType{oid::kText, kNoTypmod, of_literal}
                                   : SlotType{value.type, value.typmod, value.collation});
  }
}

void WithBinder::CheckRecursiveCte(const CteBinding& binding) {
  const Cte& cte = *binding.cte;
  const Query& query = *cte.query;
  const std::pair<bool, std::string_view> clauses[] = {{!query.order_by.empty(), "ORDER BY"},
                                                       {query.offset != nullptr, "OFFSET"},
                                                       {query.limit != nullptr, "LIMIT"}};
  for (const auto& [present, name] : clauses) {
    if (!present) continue;
    throw Error(sqlstate::kFeatureNotSupported, "{} in a recursive query is not implemented", name);
  }
  const std::vector<SetBranch>& branches = query.from[0]->branches;
  ReadsRecursively(*branches[1].query, cte, binding.self_reference);
  for (size_t i = 0; i < query.width; ++i) {
    const SlotType first = cte.column_types[i];
    const Expr& overall = *query.targets[i].value;
    if (first.type == overall.type && first.typmod == overall.typmod) {
      if (first.collation == overall.collation ||
          work_.collation_conflict() == CollationConflict::kFirstWins) {
        continue;
      }
      throw Error(sqlstate::kCollationMismatch,
                  R"(recursive query "{}" column {} has collation "{}" in non-recursive term but )"
                  R"(collation "{}" overall)",
                  cte.name, i + 1, CollationName(first.collation), CollationName(overall.collation))
          .Hint("Use the COLLATE clause to set the collation of the non-recursive term.")
          .At(StartOf(branches[0].query->targets[i].value));
    }
    throw Error(sqlstate::kDatatypeMismatch,
                R"(recursive query "{}" column {} has type {} in non-recursive term but type {} )"
                "overall",
                cte.name, i + 1, work_.TypeOf(first.type).Format(first.typmod),
                work_.TypeOf(overall.type).Format(overall.typmod))
        .Hint("Cast the output of the non-recursive term to the correct type.")
        .At(StartOf(branches[0].query->targets[i].value));
  }
}

Source* WithBinder::FindCte(const ast::QualifiedName& name) {
  if (!name.schema.empty()) return nullptr;
  for (Scope* scope = &scopes_.current(); scope != nullptr; scope = scope->parent) {
    for (CteBinding& binding : scope->ctes) {
      Cte& cte = *binding.cte;
      if (cte.name != name.name) continue;
      if (binding.state != State::kDone && !scope->query->with_recursive) continue;
      if (binding.state == State::kWaiting) BindCte(*scope, binding);
      if (binding.state != State::kDone) NoteSelfReference(*scope, binding, name.offset);
      const bool is_done = binding.state == State::kDone;
      if (is_done && cte.query->command != CommandKind::kSelect && cte.query->width == 0) {
        throw Error(sqlstate::kFeatureNotSupported,
                    R"(WITH query "{}" does not have a RETURNING clause)", cte.name)
            .At(name.offset);
      }
      if (is_done) ++cte.references;
      Source* source =
          sources_.NewSource(is_done ? SourceKind::kCte : SourceKind::kWorkTable, cte.name);
      source->cte = &cte;
      for (size_t i = 0; i < cte.column_names.size(); ++i) {
        sources_.AddColumn(*source, cte.column_names[i], cte.column_types[i]);
      }
      return source;
    }
  }
  return nullptr;
}

void WithBinder::NoteSelfReference(const Scope& owner, CteBinding& binding, int offset) {
  const std::string_view name = binding.cte->name;
  // The reference stands in the text of the last item that starts before it.
  const int start = binding.syntax->offset;
  const auto starts_between = [&](const CteBinding& other) {
    return start < other.syntax->offset && other.syntax->offset < offset;
  };
  if (offset < start || std::ranges::any_of(owner.ctes, starts_between)) {
    throw Error(sqlstate::kFeatureNotSupported,
                "mutual recursion between WITH items is not implemented")
        .At(binding.syntax->offset);
  }
  if (binding.state == State::kBody) {
    throw Error(sqlstate::kInvalidRecursion, R"(recursive query "{}" {})", name,
                binding.syntax->query->Is<ast::Select>()
                    ? "does not have the form non-recursive-term UNION [ALL] recursive-term"
                    : "must not contain data-modifying statements")
        .At(binding.syntax->offset);
  }
  if (binding.state == State::kFirstTerm) {
    throw BadReference(name, "appear within its non-recursive term", offset);
  }
  if (scopes_.subquery_depth() != binding.subquery_depth) {
    throw BadReference(name, "appear within a subquery", offset);
  }
  if (binding.cte->recursive) throw BadReference(name, "appear more than once", offset);
  binding.cte->recursive = true;
  binding.self_reference = offset;
}

}  // namespace throngdb::binder
