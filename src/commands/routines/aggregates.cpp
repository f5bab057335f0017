#include "commands/routines/aggregates.h"

#include <algorithm>

#include "binder/definitions.h"
#include "catalog/access.h"
#include "catalog/aggregate.h"
#include "commands/routines/routines.h"
#include "commands/tables/columns.h"
#include "types/core/registry.h"

namespace throngdb::ddl {
namespace {

Error BadAggregate(std::string_view message) {
  return {sqlstate::kInvalidFunctionDefinition, "{}", message};
}

struct FoundSupport {
  SupportFunction function;
  Oid result = 0;
  bool strict = false;
};

// Where the aggregate is polymorphic, its functions must be declared with the very same types.
ResolvedCall ResolveDeclared(CommandContext& session, const ast::QualifiedName& name,
                             std::span<const Oid> types) {
  const Registry& registry = *session.context().registry;
  const CatalogView& catalog = session.catalog();
  std::vector<const Function*> functions;
  for (const Routine* routine : catalog.FindRoutines(session.search_path(), name.schema, name.name))
    functions.push_back(&routine->function);
  if (std::ranges::none_of(types, IsPolymorphic)) {
    return ResolveFunction(
        registry, catalog,
        {.schema = name.schema, .name = name.name, .argument_types = types, .routines = functions});
  }
  if (name.schema.empty() || name.schema == "pg_catalog") {
    const std::span<const Function* const> builtins = registry.Find(name.name);
    functions.insert(functions.begin(), builtins.begin(), builtins.end());
  }
  for (const Function* function : functions) {
    if (!std::ranges::equal(function->parameters, types, {}, &Parameter::type)) continue;
    ResolvedCall call{.function = function, .result_type = function->result};
    for (const Oid type : types) call.arguments.push_back({.type = type});
    return call;
  }
  throw Error(sqlstate::kUndefinedFunction, "function {}{} does not exist", name.name,
              TypeList(session, types, ", "));
}

FoundSupport FindSupport(CommandContext& session, const ast::QualifiedName& name,
                         std::span<const Oid> types) {
  const ResolvedCall call = ResolveDeclared(session, name, types);
  RequireDirectCall(*session.context().registry, session.catalog(), call, types);
  // Integers of all widths are held alike here, but a dump of such an aggregate would not restore
  // on PostgreSQL.
  for (size_t i = 0; i < types.size(); ++i) {
    const Type& given = session.catalog().BaseTypeOf(types[i]);
    const Type& taken = session.catalog().BaseTypeOf(call.arguments[i].type);
    if (given.category == TypeCategory::kNumeric && taken.category == given.category &&
        given.length != taken.length)
      throw Error(sqlstate::kDatatypeMismatch, "function {} requires run-time type coercion",
                  name.name);
  }
  FoundSupport found{.result = call.result_type, .strict = call.function->strict};
  if (const auto* routine = session.catalog().Find<Routine>(call.function->oid)) {
    session.access().Require(*routine, privilege::kExecute);
    found.function.routine = routine->oid;
  } else {
    found.function.builtin = call.function->name;
  }
  return found;
}

// For a function that gives the next state.
FoundSupport FindTransition(CommandContext& session, const ast::QualifiedName& name,
                            std::span<const Oid> types) {
  FoundSupport found = FindSupport(session, name, types);
  if (found.result == types[0]) return found;
  throw Error(sqlstate::kDatatypeMismatch, "return type of transition function {} is not {}",
              name.name, session.catalog().TypeOf(types[0]).sql_name);
}

Oid ResolveStateType(CommandContext& session, const ast::CreateAggregate& statement) {
  if (!statement.state_type) throw BadAggregate("aggregate stype must be specified");
  const Type& type = session.catalog().TypeOf(ResolveTypeName(session, *statement.state_type).type);
  if (type.kind == TypeKind::kPseudo && !IsPolymorphic(type.oid))
    throw BadAggregate("aggregate transition data type cannot be " + type.sql_name);
  RequireUsageOfType(session, type.oid);
  if (statement.initial_state && !IsPolymorphic(type.oid)) {
    ConvertValue(Value::Bytes(*statement.initial_state), oid::kUnknown, type.oid, kNoTypmod,
                 session.context());
  }
  return type.oid;
}

}  // namespace

void CreateAggregate(CommandContext& session, const ast::CreateAggregate& statement) {
  Routine routine = DraftRoutine(session, statement.name);
  routine.volatility = Volatility::kImmutable;
  routine.parallel = statement.parallel;
  routine.cost = 1;
  routine.body = "aggregate_dummy";  // As pg_proc shows it.
  AddParameters(session, routine, statement.parameters);
  if (std::ranges::count(routine.parameters, ParameterMode::kVariadic, &RoutineParameter::mode) > 0)
    throw Unsupported("a variadic aggregate");

  AggregateDefinition& aggregate = routine.aggregate;
  const Oid state = aggregate.state_type = ResolveStateType(session, statement);
  aggregate.has_initial_state = statement.initial_state.has_value();
  aggregate.initial_state = statement.initial_state.value_or("");
  std::vector<Oid> types = routine.InputTypes();
  if (IsPolymorphic(state) && std::ranges::none_of(types, IsPolymorphic))
    throw BadAggregate("cannot determine transition data type");
  types.insert(types.begin(), state);

  if (statement.step.name.empty()) throw BadAggregate("aggregate sfunc must be specified");
  const FoundSupport step = FindTransition(session, statement.step, types);
  aggregate.step = step.function;
  if (step.strict && !statement.initial_state &&
      (types.size() == 1 ||
       !IsUsableAs(*session.context().registry, session.catalog(), types[1], state))) {
    throw BadAggregate(
        "must not omit initial value when transition function is strict and transition type is "
        "not compatible with input type");
  }
  if (!statement.combine.name.empty())
    aggregate.combine =
        FindTransition(session, statement.combine, std::array{state, state}).function;

  routine.result = state;
  if (!statement.finish.name.empty()) {
    aggregate.finish_extra = statement.finish_extra;
    const FoundSupport finish =
        FindSupport(session, statement.finish,
                    std::span(types).first(aggregate.finish_extra ? types.size() : 1));
    if (finish.strict && aggregate.finish_extra)
      throw BadAggregate("final function with extra arguments must not be declared STRICT");
    aggregate.finish = finish.function;
    routine.result = finish.result;
  }
  AddOrReplace(session, std::move(routine), statement.or_replace);
}

}  // namespace throngdb::ddl
