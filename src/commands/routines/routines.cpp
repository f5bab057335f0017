#include "commands/routines/routines.h"

#include <fmt/format.h>

#include <algorithm>

#include "binder/definitions.h"
#include "catalog/catalog_session.h"
#include "catalog/catalog_version.h"
#include "commands/objects/extensions.h"
#include "commands/objects/lookup.h"
#include "commands/tables/columns.h"
#include "parser/ast_utility.h"
#include "types/resolution/resolution.h"

namespace throngdb::ddl {
namespace {

constexpr size_t kMaxParameters = 100;

void RefuseIf(bool wrong, std::string_view message) {
  if (wrong) throw Error(sqlstate::kInvalidFunctionDefinition, "{}", message);
}

Oid Resolve(CommandContext& session, const ast::TypeReference& type) {
  if (!type.of_column) return ResolveTypeName(session, type.name).type;
  const ast::QualifiedName& name = type.name.name;
  const Object& relation = OpenRelation(session, {name.schema, name.database},
                                        TableLockMode::kAccessShare, kNeedsNothing);
  if (relation.kind != ObjectKind::kTable) RequireType(relation, ast::ObjectType::kTable);
  return relation.As<Table>()->columns[ColumnOf(*relation.As<Table>(), name.name)].type;
}

ParameterMode ModeOf(const ast::RoutineParameter& written) {
  return written.mode != 0 ? static_cast<ParameterMode>(written.mode) : ParameterMode::kIn;
}

void AddParameter(CommandContext& session, Routine& routine, const ast::RoutineParameter& written) {
  RoutineParameter parameter{std::string(written.name), Resolve(session, written.type),
                             ModeOf(written)};
  if (written.default_value != nullptr) {
    RefuseIf(!parameter.is_input(), "only input parameters can have default values");
    parameter.default_value =
        BindExpression(session, *written.default_value, DefaultScope(parameter)).sql;
  }
  for (const RoutineParameter& earlier : routine.parameters) {
    const bool share_side = (earlier.is_input() && parameter.is_input()) ||
                            (earlier.is_output() && parameter.is_output());
    RefuseIf(!parameter.name.empty() && earlier.name == parameter.name &&
                 (share_side || routine.language == Language::kPlpgsql),
             fmt::format("parameter name \"{}\" used more than once", parameter.name));
    if (!routine.IsPassed(parameter)) continue;
    RefuseIf(earlier.mode == ParameterMode::kVariadic,
             "VARIADIC parameter must be the last input parameter");
    RefuseIf(!earlier.default_value.empty() && parameter.default_value.empty(),
             parameter.is_input()
                 ? "input parameters after one with a default value must also have defaults"
                 : "procedure OUT parameters cannot appear after one with a default value");
  }
  const Type& type = session.catalog().TypeOf(parameter.type);
  RefuseIf(parameter.mode == ParameterMode::kVariadic && !(type.is_array() && !type.is_domain()) &&
               type.oid != oid::kAnyArray && type.oid != oid::kAnyCompatibleArray,
           "VARIADIC parameter must be an array");
  routine.parameters.push_back(std::move(parameter));
}

void ChooseResult(CommandContext& session, Routine& routine, const ast::CreateRoutine& statement) {
  const auto outputs = std::ranges::count_if(routine.parameters, &RoutineParameter::is_output);
  routine.returns_set = statement.returns_set;
  if (outputs > 0) {
    routine.result =
        outputs > 1 || routine.is_procedure
            ? oid::kRecord
            : std::ranges::find_if(routine.parameters, &RoutineParameter::is_output)->type;
    RefuseIf(statement.result && Resolve(session, *statement.result) != routine.result,
             fmt::format("function result type must be {} because of OUT parameters",
                         TypeName(session, routine.result)));
  } else if (!routine.is_procedure) {
    RefuseIf(!statement.result, "function result type must be specified");
    routine.result = Resolve(session, *statement.result);
  }
}

void CheckTypes(CommandContext& session, const Routine& routine) {
  const bool is_sql = routine.language == Language::kSql;
  const auto check = [&](Oid oid, bool is_output, bool is_result) {
    RequireUsageOfType(session, oid);
    const Type& type = session.catalog().TypeOf(oid);
    if (IsPolymorphic(oid)) {
      RefuseIf(is_output && std::ranges::none_of(routine.InputTypes(),
                                                 [&](Oid input) {
                                                   return IsPolymorphic(input) &&
                                                          IsCompatibleKind(input) ==
                                                              IsCompatibleKind(oid);
                                                 }),
               "cannot determine result data type");
      RefuseIf(!routine.standard_body.empty(),
               "SQL function with unquoted function body cannot have polymorphic arguments");
      return;
    }
    if (type.kind != TypeKind::kPseudo || (oid == oid::kRecord && (is_result || !is_sql)) ||
        (is_result &&
         (oid == oid::kVoid || (oid == oid::kTrigger && !is_sql && !routine.returns_set))))
      return;
    throw Error(is_sql ? sqlstate::kInvalidFunctionDefinition : sqlstate::kFeatureNotSupported,
                "{} functions cannot {} type {}", is_sql ? "SQL" : "PL/pgSQL",
                is_result ? "return"
                : is_sql  ? "have arguments of"
                          : "accept",
                type.sql_name);
  };
  for (const RoutineParameter& parameter : routine.parameters)
    check(parameter.type, parameter.is_output(), false);
  check(routine.result, true, true);
  RefuseIf(routine.result == oid::kTrigger && !routine.parameters.empty(),
           "trigger functions cannot have declared arguments");
}

void ApplySetting(CommandContext& session, Options& settings, const ast::Set& change) {
  using enum ast::Set::Action;
  if (change.action == kResetAll) return settings.clear();
  const ScopedSetting setting = session.settings().CheckSetting(change);
  const auto old = std::ranges::find(settings, setting.name, &Options::value_type::first);
  if (change.action != kValue && change.action != kFromCurrent) {
    if (old != settings.end()) settings.erase(old);
  } else if (old != settings.end()) {
    old->second = setting.value;
  } else {
    settings.emplace_back(setting.name, setting.value);
  }
}

void ApplyRoutineOptions(CommandContext& session, Routine& routine,
                         const ast::RoutineOptions& options) {
  RefuseIf(routine.is_procedure && (options.volatility || options.strict || options.leakproof ||
                                    options.cost || options.rows || options.parallel),
           "invalid attribute in procedure definition");
  if (options.leakproof == true) session.access().RequireSuperuser("define a leakproof function");
  if (options.cost.value_or(1) <= 0)
    throw Error(sqlstate::kInvalidParameterValue, "COST must be positive");
  if (options.rows.value_or(1) <= 0)
    throw Error(sqlstate::kInvalidParameterValue, "ROWS must be positive");
  if (options.rows && !routine.returns_set)
    throw Error(sqlstate::kInvalidParameterValue,
                "ROWS is not applicable when function does not return a set");
  routine.volatility =
      static_cast<Volatility>(options.volatility.value_or(Raw(routine.volatility)));
  routine.parallel = options.parallel.value_or(routine.parallel);
  routine.strict = options.strict.value_or(routine.strict);
  routine.security_definer = options.security_definer.value_or(routine.security_definer);
  routine.leakproof = options.leakproof.value_or(routine.leakproof);
  routine.cost = static_cast<float>(options.cost.value_or(routine.cost));
  routine.rows = static_cast<float>(options.rows.value_or(routine.rows));
  for (const ast::Set* change : options.settings) ApplySetting(session, routine.settings, *change);
}

// Plans and stored expressions go on calling it as they did.
void CheckReplacement(CommandContext& session, const Routine& old, Routine& routine) {
  if (old.is_procedure != routine.is_procedure || old.is_aggregate() != routine.is_aggregate()) {
    throw Error(sqlstate::kWrongObjectType, "cannot change routine kind")
        .Detail(fmt::format("\"{}\" is {} {}.", old.name, old.is_aggregate() ? "an aggregate" : "a",
                            KindName(old)));
  }
  const auto refuse_if = [&](bool wrong, std::string_view message) {
    if (!wrong) return;
    throw Error(sqlstate::kInvalidFunctionDefinition, "{}", message)
        .Hint(fmt::format("Use DROP {} {}{} first.", old.is_procedure ? "PROCEDURE" : "FUNCTION",
                          DisplayName(session, old), TypeList(session, old.InputTypes())));
  };
  routine.Describe(session.catalog(), session.catalog().extensions());
  const Function& was = old.function;
  const Function& now = routine.function;
  const auto is_same = [](const Field& one, const Field& other) {
    return one.name == other.name && one.type == other.type;
  };
  refuse_if(
      old.result != routine.result || old.returns_set != routine.returns_set ||
          (old.result == oid::kRecord && !std::ranges::equal(was.columns, now.columns, is_same)) ||
          !std::ranges::equal(was.parameters, now.parameters, {}, &Parameter::type,
                              &Parameter::type),
      was.variadic != now.variadic ? "cannot change whether a parameter is VARIADIC"
                                   : "cannot change return type of existing function");
  for (size_t i = 0; i < was.parameters.size(); ++i) {
    const Parameter& parameter = was.parameters[i];
    refuse_if(!parameter.name.empty() && parameter.name != now.parameters[i].name,
              fmt::format("cannot change name of input parameter \"{}\"", parameter.name));
    refuse_if(parameter.default_text && !now.parameters[i].default_text,
              "cannot remove parameter defaults from existing function");
  }
}

std::vector<Oid> WrittenTypes(CommandContext& session, const ast::Signature& signature) {
  std::vector<Oid> types;
  for (const ast::RoutineParameter& written : signature.parameters) {
    if (ModeOf(written) != ParameterMode::kOut) types.push_back(Resolve(session, written.type));
  }
  return types;
}

}  // namespace

Routine DraftRoutine(CommandContext& session, const ast::QualifiedName& name) {
  Routine routine;
  routine.name = name.name;
  routine.schema = CreationSchema(session, name);
  routine.owner = session.current_role();
  return routine;
}

void AddParameters(CommandContext& session, Routine& routine,
                   ast::List<ast::RoutineParameter> parameters) {
  if (parameters.size() > kMaxParameters)
    throw Error(sqlstate::kTooManyArguments, "functions cannot have more than {} arguments",
                kMaxParameters);
  for (const ast::RoutineParameter& written : parameters) AddParameter(session, routine, written);
}

const Routine& AddOrReplace(CommandContext& session, Routine routine, bool or_replace) {
  CheckTypes(session, routine);
  CatalogSession& catalog = session.catalog_session();
  const Routine* old = ClaimSignature(session, routine.schema, routine.name, routine.InputTypes());
  if (old == nullptr) return catalog.Create(std::move(routine));
  if (!or_replace)
    throw Error(sqlstate::kDuplicateFunction,
                "function \"{}\" already exists with same argument types", routine.name);
  session.access().RequireOwner(*old);
  return catalog.Alter<Routine>(old->oid, [&](Routine& edited) {
    CheckReplacement(session, edited, routine);
    static_cast<Object&>(routine) = edited;
    routine.extension = edited.extension;
    edited = routine;
  });
}

void RequireNoAggregate(const Object& routine, std::string_view hint) {
  if (!routine.As<Routine>()->is_aggregate()) return;
  throw Error(sqlstate::kWrongObjectType, "\"{}\" is an aggregate function", routine.name)
      .Hint(std::string(hint));
}

void CreateRoutine(CommandContext& session, const ast::CreateRoutine& statement) {
  const ast::RoutineOptions& options = statement.options;
  Routine routine = DraftRoutine(session, statement.name);
  routine.is_procedure = statement.is_procedure;
  RefuseIf(!options.language && statement.standard_body == nullptr, "no language specified");
  routine.language = LanguageNamed(options.language.value_or("sql"));
  AddParameters(session, routine, statement.parameters);
  ChooseResult(session, routine, statement);
  if (routine.returns_set) routine.rows = 1000;
  ApplyRoutineOptions(session, routine, options);

  RefuseIf(options.body.has_value() == (statement.standard_body != nullptr),
           options.body ? "duplicate function body specified" : "no function body specified");
  routine.body = options.body.value_or("");
  if (statement.standard_body != nullptr) {
    RefuseIf(routine.language != Language::kSql,
             "inline SQL function body only valid for language SQL");
    routine.standard_body = BindStandardBody(session, routine, *statement.standard_body);
    routine.is_atomic = statement.is_atomic;
  }
  session.routine_checker().CheckRoutine(
      AddOrReplace(session, std::move(routine), statement.or_replace));
}

void AlterRoutine(CommandContext& session, const ast::AlterRoutine& statement) {
  const Object& routine = OpenObject(session, statement.routine.type, statement.routine.name,
                                     TableLockMode::kAccessShare);
  RequireNoExtension(session, routine);
  RequireNoAggregate(routine);
  session.catalog_session().Alter<Routine>(routine.oid, [&](Routine& edited) {
    ApplyRoutineOptions(session, edited, statement.options);
  });
}

const Routine* LookForRoutine(CommandContext& session, ast::ObjectType type,
                              const ast::QualifiedName& name) {
  std::vector<const Routine*> routines =
      session.catalog().FindRoutines(session.search_path(), name.schema, name.name);
  const auto is_other_kind = [type](const Routine* routine) {
    if (type == ast::ObjectType::kAggregate) return !routine->is_aggregate();
    return type != ast::ObjectType::kRoutine &&
           routine->is_procedure != (type == ast::ObjectType::kProcedure);
  };
  if (name.signature == nullptr) {
    std::erase_if(routines, is_other_kind);
    if (std::ranges::all_of(routines, [&](const Routine* other) {
          return other->InputTypes() == routines[0]->InputTypes();
        }))
      return routines.empty() ? nullptr : routines[0];
    throw Error(sqlstate::kAmbiguousFunction, "{} name \"{}\" is not unique", KindName(type),
                Written(name))
        .Hint(fmt::format("Specify the argument list to select the {} unambiguously.",
                          KindName(type)));
  }
  std::vector<Oid> types;
  try {
    types = WrittenTypes(session, *name.signature);
  } catch (const Error& error) {
    if (error.Is(sqlstate::kUndefinedObject) || error.Is(sqlstate::kInvalidSchemaName))
      return nullptr;
    throw;
  }
  auto found = std::ranges::find(routines, types, &Routine::InputTypes);
  // A procedure's outputs may be listed too, if no parameter has a mode.
  if (type != ast::ObjectType::kFunction && type != ast::ObjectType::kAggregate &&
      std::ranges::all_of(name.signature->parameters,
                          [](const ast::RoutineParameter& written) { return written.mode == 0; })) {
    for (auto other = routines.begin(); other != routines.end(); ++other) {
      if (!(*other)->is_procedure ||
          !std::ranges::equal((*other)->parameters, types, {}, &RoutineParameter::type))
        continue;
      if (found != routines.end() && (*found)->schema != (*other)->schema) {
        found = std::min(found, other);
      } else if (found != routines.end() && found != other) {
        throw Error(sqlstate::kAmbiguousFunction, "{} name \"{}\" is not unique", KindName(type),
                    Written(name));
      } else {
        found = other;
      }
    }
  }
  if (found == routines.end()) return nullptr;
  if (is_other_kind(*found))
    throw Error(sqlstate::kWrongObjectType, "{}{}{} is not {} {}",
                type == ast::ObjectType::kAggregate ? "function " : "", Written(name),
                TypeList(session, types, ", "), type == ast::ObjectType::kAggregate ? "an" : "a",
                KindName(type));
  return *found;
}

Error MissingRoutine(CommandContext& session, ast::ObjectType type,
                     const ast::QualifiedName& name) {
  const std::string_view kind = type == ast::ObjectType::kRoutine ? "function" : KindName(type);
  if (name.signature == nullptr)
    return {sqlstate::kUndefinedFunction, "could not find a {} named \"{}\"", kind, Written(name)};
  try {
    return {sqlstate::kUndefinedFunction, "{} {}{} does not exist", kind, Written(name),
            TypeList(session, WrittenTypes(session, *name.signature), ", ")};
  } catch (const Error& error) {
    return error;
  }
}

const Routine* ClaimSignature(CommandContext& session, Oid schema, std::string_view name,
                              std::span<const Oid> types) {
  // No name has a zero byte, so this only takes the lock.
  session.catalog_session().ClaimName(ObjectKind::kRoutine, schema,
                                      fmt::format("{}{}{}", name, '\0', fmt::join(types, " ")));
  const CatalogView& catalog = session.catalog();
  for (const Object* object :
       catalog.contents().FindAllByName(catalog.database(), ObjectKind::kRoutine, schema, name)) {
    if (std::ranges::equal(object->As<Routine>()->InputTypes(), types))
      return object->As<Routine>();
  }
  return nullptr;
}

std::string TypeList(StatementContext& session, std::span<const Oid> types,
                     std::string_view comma) {
  std::vector<std::string> names;
  for (const Oid type : types) names.push_back(TypeName(session, type));
  return fmt::format("({})", fmt::join(names, comma));
}

}  // namespace throngdb::ddl
