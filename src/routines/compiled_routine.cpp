#include "routines/compiled_routine.h"

#include "binder/definitions.h"
#include "parser/ast_ddl.h"
#include "routines/row_sets.h"
#include "runtime/fibers/fiber.h"
#include "types/collations/collation.h"
#include "types/resolution/resolution.h"

namespace throngdb::inline routines_layer {
namespace {

using plpgsql::Heading;
using plpgsql::Variable;

Heading::Result ResultOf(const Routine& routine) {
  using enum Heading::Result;
  const bool has_outputs = std::ranges::any_of(routine.parameters, &RoutineParameter::is_output);
  if (routine.language == Language::kSql && has_outputs) return routine.returns_set ? kSet : kValue;
  if (routine.is_procedure) return kProcedure;
  if (routine.language == Language::kSql && routine.result == oid::kVoid) return kVoid;
  if (routine.returns_set) return has_outputs ? kSetOfOutputs : kSet;
  if (has_outputs) return kOutputs;
  return routine.result == oid::kVoid ? kVoid : kValue;
}

ast::QualifiedName NameOf(ast::Names parts) {
  const auto part = [&](size_t from_end) {
    return from_end < parts.size() ? parts[parts.size() - 1 - from_end] : std::string_view();
  };
  return {part(0), part(1), part(2)};
}

const Table& RelationNamed(PlanHost& host, ast::Names parts) {
  const ast::QualifiedName name = NameOf(parts);
  const auto* table =
      host.catalog().GetRelation(host.search_path(), name.schema, name.name).As<Table>();
  if (table == nullptr)
    throw Error(sqlstate::kWrongObjectType, "relation \"{}\" does not have a composite type",
                name.name);
  return *table;
}

// `earlier` has the types of the variables before this one.
SlotType TypeLike(PlanHost& host, const Variable& variable, std::span<const SlotType> earlier) {
  const std::vector<std::string_view> names(variable.like.begin(), variable.like.end());
  if (variable.typed == Variable::Type::kLikeRow) {
    const Oid type = RelationNamed(host, names).row_type;
    return {type != oid::kNone ? type : oid::kRecord};
  }
  const auto type_of = [&](int number) -> const Type& {
    return host.catalog().BaseTypeOf(earlier[number].type);
  };
  const plpgsql::Meaning meaning =
      plpgsql::LookUp(variable.scope, names, [&](int number) { return type_of(number).is_row(); });
  if (meaning.names_used == names.size()) return earlier[meaning.variable];
  if (meaning.variable != plpgsql::kNoVariable) {
    for (const Field& field : type_of(meaning.variable).fields) {
      if (field.name == names.back())
        return {field.type, field.typmod, host.catalog().CollationOf(field)};
    }
  }
  if (names.size() == 1)
    throw Error(sqlstate::kUndefinedObject, "variable \"{}\" does not exist", names[0]);
  const Table& table = RelationNamed(host, std::span(names).first(names.size() - 1));
  const int position = table.FindColumn(names.back());
  if (position < 0)
    throw Error(sqlstate::kUndefinedColumn, R"(column "{}" of relation "{}" does not exist)",
                names.back(), table.name);
  const Column& column = table.columns[position];
  return {column.type, column.typmod, column.collation};
}

SlotType UnderCollation(SlotType type, Oid of_call) {
  if (type.collation != oid::kNone && of_call != oid::kNone && of_call != kIndeterminateCollation)
    type.collation = DeclaredCollation(of_call);
  return type;
}

SlotType TypeOfVariable(PlanHost& host, const Variable& variable, Oid call_collation,
                        std::span<const SlotType> earlier) {
  Arena arena;
  SlotType type = variable.typed == Variable::Type::kNamed
                      ? UnderCollation(ResolveTypeName(host, ParseTypeName(variable.type, arena)),
                                       call_collation)
                      : TypeLike(host, variable, earlier);
  const Type& found = host.catalog().TypeOf(type.type);
  if (!variable.collation.empty()) {
    if (found.collation == oid::kNone) {
      throw Error(sqlstate::kDatatypeMismatch, "collations are not supported by type {}",
                  found.sql_name);
    }
    type.collation = ResolveCollation(host, {variable.collation});
  }
  if (found.kind == TypeKind::kPseudo && !found.is_row()) {
    throw Error(sqlstate::kFeatureNotSupported, "variable \"{}\" has pseudo-type {}", variable.name,
                found.sql_name);
  }
  return type;
}

// A row variable takes a whole row, so it cannot be one target among several, or of a diagnostic.
void CheckTargets(const CompiledRoutine& compiled, const plpgsql::Statement& statement) {
  CheckStack();
  const bool are_scalars =
      statement.targets.size() > 1 || statement.kind == plpgsql::Statement::Kind::kDiagnostics;
  for (const plpgsql::Target& target : statement.targets) {
    if (!are_scalars || !target.field.empty() ||
        !compiled.catalog.BaseTypeOf(compiled.variable_types[target.variable].type).is_row())
      continue;
    throw Error(sqlstate::kSyntaxError, "\"{}\" is not a scalar variable",
                compiled.program.variables[target.variable].name);
  }
  for (const plpgsql::Statement& inner : statement.body) CheckTargets(compiled, inner);
  for (const plpgsql::Branch& branch : statement.branches) {
    for (const plpgsql::Statement& inner : branch.body) CheckTargets(compiled, inner);
  }
}

}  // namespace

CompiledRoutine::CompiledRoutine(PlanHost& host, const Routine& source, RoutineTypes actual)
    : catalog(host.catalog()), routine(source), types(std::move(actual)) {
  Heading heading{.name = routine.name, .result = ResultOf(routine)};
  // A standard body was bound when it was written.
  const Oid collation = routine.standard_body.empty() ? types.collation : oid::kNone;
  const auto give = [&](std::string_view name, Oid type) {
    heading.given.emplace_back(name);
    variable_types.push_back(
        UnderCollation({type, kNoTypmod, catalog.TypeOf(type).collation}, collation));
    return static_cast<int>(variable_types.size() - 1);
  };
  for (size_t i = 0; i < routine.parameters.size(); ++i) {
    const RoutineParameter& parameter = routine.parameters[i];
    const int variable =
        is_sql() && !parameter.is_input()
            ? plpgsql::kNoVariable
            : give(parameter.name, types.parameters.empty() ? parameter.type : types.parameters[i]);
    if (routine.IsPassed(parameter))
      arguments.push_back(parameter.is_input() ? variable : plpgsql::kNoVariable);
    if (parameter.is_output() && !is_sql()) outputs.push_back(variable);
  }
  heading.parameter_count = heading.given.size();

  if (is_sql()) {
    // A standard body is bound already. A bare SELECT holds its place in the program.
    plpgsql::ParseSqlBody(routine.standard_body.empty() ? routine.body : "SELECT", heading,
                          program);
  } else {
    if (IsPolymorphic(routine.result)) give("$0", types.result);
    found = give("found", oid::kBool);
    if (routine.result == oid::kTrigger) {
      const Oid given[] = {types.result, types.result, oid::kName, oid::kText,
                           oid::kText,   oid::kText,   oid::kOid,  oid::kName,
                           oid::kName,   oid::kName,   oid::kInt4, oid::kTextArray,
                           oid::kTid,    oid::kTid,    oid::kOid,  oid::kOid};
      for (size_t i = 0; i < std::size(given); ++i) give(kTriggerVariables[i], given[i]);
    }
    plpgsql::ParsePlpgsql(routine.body, heading, program);
  }
  for (const bool of_new : {false, true}) {
    const std::string& name = of_new ? types.new_table : types.old_table;
    if (!name.empty()) transition_tables.push_back({name, types.result, &TransitionRows(of_new)});
  }
  queries.resize(program.sql.size());
  settled.resize(program.sql.size());

  for (const Variable& variable : std::span(program.variables).subspan(variable_types.size())) {
    try {
      variable_types.push_back(TypeOfVariable(host, variable, collation, variable_types));
    } catch (Error& error) {
      error.diagnostic().byte_offset = -1;
      error.diagnostic().context = fmt::format(
          "compilation of PL/pgSQL function \"{}\" near line {}", routine.name, variable.line);
      throw;
    }
  }
  CheckTargets(*this, program.main);
}

const std::shared_ptr<Query>& CompiledRoutine::Parse(const plpgsql::Sql& sql) {
  const auto script = std::make_shared<Script>(sql.text);
  script->Parse();
  if (script->statements.size() != 1) throw Error(sqlstate::kSyntaxError, "expected one statement");
  const ast::Statement* tree = script->statements[0].tree;
  if (sql.is_expression && tree->Is<ast::CreateTableAs>())
    throw Error(sqlstate::kSyntaxError, "syntax error at or near \"INTO\"");
  auto query = std::make_shared<Query>(script, tree);
  if (!sql.element.empty()) {
    query->assigned_part = &ParseExpression(sql.element, script->arena);
    const auto* indirection = query->assigned_part->If<ast::Indirection>();
    if (!(indirection != nullptr ? indirection->operand : query->assigned_part)
             ->Is<ast::ColumnRef>()) {
      throw Error(sqlstate::kSyntaxError, "cannot assign to \"{}\"", sql.element);
    }
  }
  // Another session may have parsed it while this one waited.
  if (queries[sql.number] == nullptr) queries[sql.number] = std::move(query);
  return queries[sql.number];
}

std::shared_ptr<CompiledRoutine> RoutineCache::Get(PlanHost& host, NameScope scope,
                                                   const Routine& routine,
                                                   const RoutineTypes& types) {
  constexpr size_t kMostKept = 2048;
  for (auto [entry, end] = by_oid_.equal_range(routine.oid); entry != end; ++entry) {
    if (entry->second->scope == scope && entry->second->types == types) return entry->second;
  }
  auto compiled = std::make_shared<CompiledRoutine>(host, routine, types);
  compiled->scope = scope;
  if (std::exchange(catalog_version_, scope.catalog_version) != scope.catalog_version ||
      by_oid_.size() >= kMostKept)
    by_oid_.clear();
  by_oid_.emplace(routine.oid, compiled);
  return compiled;
}

}  // namespace throngdb::inline routines_layer
