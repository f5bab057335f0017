// Statements about functions, procedures and triggers.
#include <cstdlib>
#include <string>
#include <vector>

#include "parser/convert/converter.h"

namespace throngdb {
namespace {

char ParallelSafety(std::string_view word) {
  if (word == "safe" || word == "restricted" || word == "unsafe") return word[0];
  throw Error(sqlstate::kSyntaxError, "parameter \"parallel\" must be SAFE, RESTRICTED, or UNSAFE");
}

}  // namespace

ast::TypeReference Converter::ToTypeReference(const ::TypeName& type) {
  ::TypeName plain = type;
  plain.pct_type = false;
  plain.setof = false;
  return {ToType(plain), type.pct_type};
}

ast::List<ast::RoutineParameter> Converter::ToRoutineParameters(const ::List* parameters) {
  return Map<FunctionParameter>(parameters, [&](const FunctionParameter& raw) {
    if (raw.argType->setof)
      throw Error(sqlstate::kInvalidFunctionDefinition, "functions cannot accept set arguments");
    return ast::RoutineParameter{
        Text(raw.name), ToTypeReference(*raw.argType),
        raw.mode == FUNC_PARAM_DEFAULT ? '\0' : static_cast<char>(raw.mode), ToExpr(raw.defexpr)};
  });
}

ast::QualifiedName Converter::ToRoutineName(const ObjectWithArgs& raw) {
  ast::QualifiedName name = ToQualifiedName(raw.objname);
  if (!raw.args_unspecified)
    name.signature = Keep(ast::Signature{ToRoutineParameters(raw.objfuncargs)});
  return name;
}

ast::RoutineOptions Converter::ToRoutineOptions(const ::List* options) {
  ast::RoutineOptions result;
  std::vector<const ast::Set*> settings;
  for (size_t i = 0; i < LengthOf(options); ++i) {
    const auto& option = ItemAt<DefElem>(options, i);
    const std::string_view name = option.defname;
    const auto set = [&](auto& field, auto value) {
      if (field.has_value()) throw ConflictingOptions(option.location);
      field = value;
    };
    if (name == "set") {
      settings.push_back(ToSet(NodeAs<VariableSetStmt>(option.arg)));
    } else if (name == "as") {
      const void* body = option.arg;
      if (TagOf(body) == T_List) {
        Refuse(LengthOf(&NodeAs<::List>(body)) > 1, "a function in a shared library");
        body = &ItemAt<String>(&NodeAs<::List>(body), 0);
      }
      set(result.body, ToOptionValue(body));
    } else if (name == "language") {
      set(result.language, ToOptionValue(option.arg));
    } else if (name == "volatility") {
      set(result.volatility, ToOptionValue(option.arg)[0]);
    } else if (name == "parallel") {
      set(result.parallel, ParallelSafety(ToOptionValue(option.arg)));
    } else if (name == "strict" || name == "security" || name == "leakproof") {
      set(name == "strict"     ? result.strict
          : name == "security" ? result.security_definer
                               : result.leakproof,
          NodeAs<Boolean>(option.arg).boolval);
    } else if (name == "cost" || name == "rows") {
      set(name == "cost" ? result.cost : result.rows,
          std::strtod(std::string(ToOptionValue(option.arg)).c_str(), nullptr));
    } else {
      throw Unsupported(fmt::format("the function option \"{}\"", name)).At(option.location);
    }
  }
  result.settings = KeepAll(settings);
  return result;
}

const ast::Select* Converter::ToStandardBody(const void* node) {
  if (TagOf(node) == T_List) {
    const auto* statements = &ItemAt<::List>(&NodeAs<::List>(node), 0);
    Refuse(LengthOf(statements) != 1, "BEGIN ATOMIC with other than one statement");
    node = &ItemAt<::Node>(statements, 0);
  }
  if (TagOf(node) == T_SelectStmt) return ToSelect(node);
  Refuse(TagOf(node) != T_ReturnStmt, "BEGIN ATOMIC with a statement other than SELECT or RETURN");
  auto& select = New<ast::Select>();
  select.targets = {Keep(ast::Target{ToExpr(NodeAs<ReturnStmt>(node).returnval)}), 1};
  return &select;
}

const ast::Statement* Converter::ToCreateRoutine(const CreateFunctionStmt& raw) {
  auto& create = New<ast::CreateRoutine>();
  create.name = ToQualifiedName(raw.funcname);
  create.is_procedure = raw.is_procedure;
  create.or_replace = raw.replace;
  create.parameters = ToRoutineParameters(raw.parameters);
  if (raw.returnType != nullptr) {
    create.result = ToTypeReference(*raw.returnType);
    create.returns_set = raw.returnType->setof;
  }
  create.options = ToRoutineOptions(raw.options);
  if (raw.sql_body != nullptr) {
    create.standard_body = ToStandardBody(raw.sql_body);
    create.is_atomic = TagOf(raw.sql_body) == T_List;
  }
  return &create;
}

// The grammar reads a function's name as a type's, and either may be a string.
ast::TypeName Converter::ToDefinedName(const DefElem& option) {
  if (option.arg != nullptr && TagOf(option.arg) == T_TypeName)
    return ToType(NodeAs<::TypeName>(option.arg));
  if (option.arg == nullptr || TagOf(option.arg) != T_String)
    throw Error(sqlstate::kSyntaxError, "argument of {} must be a name", option.defname);
  return {.name = {.name = ToOptionValue(option.arg)}};
}

const ast::Statement* Converter::ToCreateAggregate(const DefineStmt& raw) {
  auto& create = New<ast::CreateAggregate>();
  create.name = ToQualifiedName(raw.defnames);
  create.or_replace = raw.replace;
  if (!raw.oldstyle) {
    Refuse(ItemAt<Integer>(raw.args, 1).ival >= 0, "a user-defined ordered-set aggregate");
    create.parameters =
        ToRoutineParameters(static_cast<const ::List*>(raw.args->elements[0].ptr_value));
  }
  for (size_t i = 0; i < LengthOf(raw.definition); ++i) {
    const auto& written = ItemAt<DefElem>(raw.definition, i);
    const ast::Option option = ToOption(written);
    if (option.name == "sfunc") {
      create.step = ToDefinedName(written).name;
    } else if (option.name == "finalfunc") {
      create.finish = ToDefinedName(written).name;
    } else if (option.name == "combinefunc") {
      create.combine = ToDefinedName(written).name;
    } else if (option.name == "stype") {
      create.state_type = ToDefinedName(written);
    } else if (option.name == "basetype" && raw.oldstyle) {
      if (option.value != "any" && option.value != "ANY")
        create.parameters = {Keep(ast::RoutineParameter{.type = {ToDefinedName(written)}}), 1};
    } else if (option.name == "initcond") {
      create.initial_state = option.value;
    } else if (option.name == "finalfunc_extra") {
      create.finish_extra = option.AsBool();
    } else if (option.name == "parallel") {
      create.parallel = ParallelSafety(option.value);
    } else {
      Refuse(option.name != "finalfunc_modify" || option.value != "read_only",
             fmt::format("the aggregate option \"{}\"", option.name), option.offset);
    }
  }
  return &create;
}

const ast::Statement* Converter::ToCreateTrigger(const CreateTrigStmt& raw) {
  auto& create = New<ast::CreateTrigger>();
  create.name = Text(raw.trigname);
  create.table = ToRelationName(*raw.relation);
  create.function = ToQualifiedName(raw.funcname);
  create.arguments = ToNames(raw.args);
  create.timing = static_cast<uint8_t>(raw.timing);
  create.events = static_cast<uint8_t>(raw.events);
  create.per_row = raw.row;
  create.columns = ToNames(raw.columns);
  create.condition = ToExpr(raw.whenClause);
  for (size_t i = 0; i < LengthOf(raw.transitionRels); ++i) {
    const auto& transition = ItemAt<TriggerTransition>(raw.transitionRels, i);
    Refuse(!transition.isTable, "naming a row in REFERENCING");
    std::string_view& name = transition.isNew ? create.new_table : create.old_table;
    if (!name.empty())
      throw Error(sqlstate::kInvalidObjectDefinition, "{} TABLE cannot be specified multiple times",
                  transition.isNew ? "NEW" : "OLD");
    name = Text(transition.name);
  }
  create.or_replace = raw.replace;
  create.is_constraint = raw.isconstraint;
  if (raw.constrrel != nullptr) create.referenced_table = ToRelationName(*raw.constrrel);
  create.deferrable = raw.deferrable;
  create.initially_deferred = raw.initdeferred;
  return &create;
}

const ast::Statement* Converter::ToRoutineStatement(const void* node) {
  switch (TagOf(node)) {
    case T_CreateFunctionStmt:
      return ToCreateRoutine(NodeAs<CreateFunctionStmt>(node));
    case T_CreateTrigStmt:
      return ToCreateTrigger(NodeAs<CreateTrigStmt>(node));
    case T_AlterFunctionStmt: {
      const auto& raw = NodeAs<AlterFunctionStmt>(node);
      auto& alter = New<ast::AlterRoutine>();
      alter.routine = ToObjectName(raw.objtype, raw.func, nullptr);
      alter.options = ToRoutineOptions(raw.actions);
      return &alter;
    }
    case T_CallStmt: {
      auto& call = New<ast::Call>();
      call.call = &ToFunctionCall(*NodeAs<CallStmt>(node).funccall)->As<ast::FunctionCall>();
      return &call;
    }
    case T_DoStmt: {
      const ast::RoutineOptions options = ToRoutineOptions(NodeAs<DoStmt>(node).args);
      if (!options.body) throw Error(sqlstate::kSyntaxError, "no inline code specified");
      auto& block = New<ast::Do>();
      block.language = options.language.value_or("plpgsql");
      block.body = *options.body;
      return &block;
    }
    default:
      return nullptr;
  }
}

}  // namespace throngdb
