#include "binder/stored/stored_sql_binder.h"

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>

#include "binder/tree/walk.h"
#include "parser/parser.h"
#include "types/resolution/resolution.h"

namespace throngdb::binder {
namespace {

Clause ClauseOf(ExpressionUse use) {
  static constexpr std::pair<std::string_view, std::string_view> kNames[] = {
      {"DEFAULT expressions", "DEFAULT expression"},
      {"column generation expressions", "column generation expression"},
      {"check constraints", "check constraint"},
      {"index expressions", "index expression"},
      {"index predicates", "index predicate"},
      {"transform expressions", "transform expression"},
      {"COPY FROM WHERE conditions", "COPY FROM WHERE condition"},
      {"EXECUTE parameters", "EXECUTE parameter"},
      {"trigger WHEN conditions", "trigger WHEN condition"},
      {"partition key expressions", "partition key expression"},
      {"partition bound", "partition bound"},
  };
  const auto [plural, singular] = kNames[static_cast<size_t>(use)];
  return {.name = plural, .without_subqueries = singular};
}

Error CannotAssign(const ExpressionScope& scope, std::string_view wanted, std::string_view given) {
  if (scope.use == ExpressionUse::kAlterUsing) {
    return Error(
               sqlstate::kDatatypeMismatch,
               R"(result of USING clause for column "{}" cannot be cast automatically to type {})",
               scope.column, wanted)
        .Hint("You might need to add an explicit cast.");
  }
  if (scope.use == ExpressionUse::kPartitionBound) {
    return {sqlstate::kDatatypeMismatch,
            R"(specified value cannot be cast to type {} for column "{}")", wanted, scope.column};
  }
  const std::string message =
      scope.use == ExpressionUse::kExecuteParameter
          ? fmt::format("parameter {} of type {} cannot be coerced to the expected type {}",
                        scope.column, given, wanted)
          : fmt::format(R"(column "{}" is of type {} but default expression is of type {})",
                        scope.column, wanted, given);
  return Error(sqlstate::kDatatypeMismatch, "{}", message)
      .Hint("You will need to rewrite or cast the expression.");
}

// A position in stored text would mislead the client.
template <typename Step>
auto WithoutPosition(Step step) {
  try {
    return step();
  } catch (Error& error) {
    error.diagnostic().byte_offset = -1;
    throw;
  }
}

}  // namespace

void StoredSqlBinder::CheckDefinition(Expr* expr, const ExpressionScope& scope) {
  const bool is_generated = scope.use == ExpressionUse::kGenerated;
  const bool is_index = scope.use == ExpressionUse::kIndexKey ||
                        scope.use == ExpressionUse::kIndexPredicate ||
                        scope.use == ExpressionUse::kPartitionKey;
  Visit(expr, [&](Expr& part) {
    if (is_generated && WholeRowSource(part) != nullptr) {
      throw Error(sqlstate::kInvalidObjectDefinition,
                  "cannot use whole-row variable in column generation expression")
          .At(part.offset);
    }
    if (part.kind != ExprKind::kSlot || work_.OriginOf(part.slot).source == nullptr) return true;
    const int column = work_.OriginOf(part.slot).column;
    // The condition is tested before they are computed.
    if (scope.use == ExpressionUse::kCopyWhere && column >= 0 &&
        scope.table->columns[column].generated) {
      throw Error(sqlstate::kInvalidColumnReference,
                  "generated columns are not supported in COPY FROM WHERE conditions")
          .Detail(fmt::format("Column \"{}\" is a generated column.",
                              scope.table->columns[column].name));
    }
    if (column < 0 && is_index) {
      throw Error(sqlstate::kFeatureNotSupported,
                  "index creation on system columns is not supported");
    }
    if (column < 0 && scope.use == ExpressionUse::kTriggerCondition)
      throw Unsupported(
          fmt::format("the system column {} in this WHEN condition", SystemColumnName(column)));
    if (column < 0) {
      throw Error(sqlstate::kInvalidColumnReference,
                  R"(system column "{}" reference in {} is invalid)", SystemColumnName(column),
                  ClauseOf(scope.use).without_subqueries)
          .At(part.offset);
    }
    if (is_generated && scope.table->columns[column].generated) {
      throw Error(sqlstate::kInvalidObjectDefinition,
                  R"(cannot use generated column "{}" in column generation expression)",
                  scope.table->columns[column].name)
          .Detail("A generated column cannot reference another generated column.")
          .At(part.offset);
    }
    return true;
  });
  if (is_generated && !IsImmutable(expr)) {
    throw Error(sqlstate::kInvalidObjectDefinition, "generation expression is not immutable");
  }
  if (is_index && !IsImmutable(expr)) {
    throw Error(sqlstate::kInvalidObjectDefinition, "functions in {} must be marked IMMUTABLE",
                ClauseOf(scope.use).without_subqueries);
  }
}

Expr* StoredSqlBinder::BindDefinition(const ast::Expr& expression, const ExpressionScope& scope,
                                      Slot first, Slot first_of_new) {
  return InDefinition(scope, first, first_of_new, [&] {
    Expr* expr = expressions_.Bind(expression);
    CheckDefinition(expr, scope);
    return expr;
  });
}

Expr* StoredSqlBinder::InDefinition(const ExpressionScope& scope, Slot first, Slot first_of_new,
                                    FunctionRef<Expr*()> bind) {
  Scopes::Level level(scopes_, scopes_.NewQuery(CommandKind::kSelect));
  level.scope.parent = nullptr;
  level.scope.clause = ClauseOf(scope.use);
  const bool is_domain_check = scope.use == ExpressionUse::kCheck && scope.table == nullptr;
  if (is_domain_check && first == kNoSlot) {
    first = work_.NewSlot({scope.type, scope.typmod, work_.TypeOf(scope.type).collation});
  }
  if (is_domain_check) level.scope.domain_value = first;
  level.scope.forbids_columns =
      scope.use == ExpressionUse::kDefault || scope.use == ExpressionUse::kPartitionBound;
  if (scope.use == ExpressionUse::kTriggerCondition) {
    for (const bool is_new : {false, true}) {
      Source* row = sources_.NewTableSource(*scope.table, is_new ? first_of_new : first);
      sources_.ApplyAlias(*row, {is_new ? "new" : "old"});
      level.scope.sources.push_back(row);
      level.scope.names.push_back({row});
    }
  } else if (scope.table != nullptr) {
    level.scope.sources = {sources_.NewTableSource(*scope.table, first)};
    level.scope.names = {{level.scope.sources[0]}};
  }
  Expr* expr = bind();
  if (scope.use == ExpressionUse::kCheck) return coercer_.CoerceArgument(expr, oid::kBool, "CHECK");
  if (scope.use == ExpressionUse::kIndexPredicate || scope.use == ExpressionUse::kCopyWhere) {
    return coercer_.CoerceArgument(expr, oid::kBool, "WHERE");
  }
  if (scope.use == ExpressionUse::kTriggerCondition)
    return coercer_.CoerceArgument(expr, oid::kBool, "WHEN");
  // The default of a polymorphic parameter gets its type from each call.
  if (scope.type == oid::kNone)
    return scope.use == ExpressionUse::kDefault ? expr : coercer_.ResolveUnknown(expr);
  if (Expr* fitted = coercer_.TryCoerce(expr, scope.type, scope.typmod, CastContext::kAssignment)) {
    return fitted;
  }
  throw CannotAssign(scope, work_.NameOf(scope.type), work_.NameOf(expr->type));
}

Expr* StoredSqlBinder::ReadStored(const StoredSql& stored) {
  if (stored.text.empty()) return stored::TreeReader(parts_, stored).ReadExpression();
  return WithoutPosition([&] {
    return expressions_.Bind(ParseExpression(stored.text, trees_, Vocabulary::kPostgres15));
  });
}

Expr* StoredSqlBinder::BindStored(const StoredSql& stored, const ExpressionScope& scope, Slot first,
                                  Slot first_of_new) {
  const TextOrigin::InCatalog reading(origin_, stored);
  return InDefinition(scope, first, first_of_new, [&] { return ReadStored(stored); });
}

Expr* StoredSqlBinder::RefitStored(const StoredSql& stored, const ExpressionScope& scope) {
  references_.StartWith(stored.references);
  const TextOrigin::InCatalog reading(origin_, stored);
  return InDefinition(scope, kNoSlot, kNoSlot, [&] {
    Expr* expr = ReadStored(stored);
    while (expr->syntax == Syntax::kImplicitCast && expr->kind != ExprKind::kRow)
      expr = expr->args[0];
    expr->inner_step = false;
    return expr;
  });
}

Query* StoredSqlBinder::BindStoredQuery(const StoredSql& query) {
  const TextOrigin::InCatalog reading(origin_, query);
  Scopes::Level barrier(scopes_, scopes_.NewQuery(CommandKind::kSelect));
  barrier.scope.parent = nullptr;
  if (query.text.empty()) return stored::TreeReader(parts_, query).ReadQuery();
  return WithoutPosition([&] {
    return queries_.BindStatement(ParseStatement(query.text, trees_, Vocabulary::kPostgres15));
  });
}

}  // namespace throngdb::binder
