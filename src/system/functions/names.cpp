#include "system/functions/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "binder/definitions.h"
#include "catalog/extension_set.h"
#include "parser/ast_expression.h"
#include "parser/parser.h"
#include "system/builtins.h"
#include "types/collations/collation.h"
#include "types/strings/quoting.h"

namespace throngdb::system {
namespace {

void SkipSpace(std::string_view& text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\n\r\f")));
}

Error InvalidName() { return Error(sqlstate::kInvalidName, "invalid name syntax"); }

std::string TakeIdentifier(std::string_view& text) {
  std::string name;
  if (!text.starts_with('"')) {
    name = text.substr(0, text.find_first_of(". \t\n\r\f"));
    if (name.empty()) throw InvalidName();
    text.remove_prefix(name.size());
    for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  }
  for (bool first = name.empty(); text.starts_with('"'); first = false) {
    const size_t end = text.find('"', 1);
    if (end == std::string_view::npos) throw InvalidName();
    name += text.substr(first ? 1 : 0, first ? end - 1 : end);
    text.remove_prefix(end + 1);
  }
  return std::string(ClipToBytes(name, kMaxNameBytes));
}

struct SchemaAndName {
  std::string schema;
  std::string name;
};

SchemaAndName SplitQualified(StatementContext& session, std::string_view text) {
  const std::vector<std::string> parts = SplitName(text);
  if (parts.size() > 3) {
    throw Error(sqlstate::kSyntaxError, "improper qualified name (too many dotted names): {}",
                text);
  }
  const CatalogView& catalog = session.catalog();
  if (parts.size() == 3 && parts[0] != catalog.Get<Database>(catalog.database()).name) {
    throw Unsupported("a reference to another database");
  }
  return {parts.size() > 1 ? parts[parts.size() - 2] : "", parts.back()};
}

std::string UnqualifiedName(std::string_view text) {
  std::vector<std::string> parts = SplitName(text);
  if (parts.size() != 1) throw InvalidName();
  return std::move(parts[0]);
}

std::vector<Oid> ArgumentTypes(StatementContext& session, std::string_view list, bool is_operator) {
  list = list.substr(0, list.find_last_not_of(' ') + 1);
  if (!list.ends_with(')'))
    throw Error(sqlstate::kInvalidTextRepresentation, "expected a right parenthesis");
  std::vector<Oid> types;
  int depth = 0;
  bool quoted = false;
  size_t start = 1;
  size_t written = 0;
  for (size_t i = 0; i < list.size(); ++i) {
    quoted = quoted != (list[i] == '"');
    if (quoted) continue;
    depth += static_cast<int>(list[i] == '(') - static_cast<int>(list[i] == ')');
    if (i + 1 < list.size() && (list[i] != ',' || depth > 1)) continue;
    std::string_view type = list.substr(start, i - start);
    SkipSpace(type);
    if (!type.empty() && type != "NONE" && type != "none")
      types.push_back(TypeNamed(session, type).type);
    start = i + 1;
    ++written;
  }
  if (is_operator && written == 1) {
    throw Error(sqlstate::kUndefinedParameter, "missing argument")
        .Hint("Use NONE to denote the missing argument of a unary operator.");
  }
  return types;
}

Oid FunctionNamed(StatementContext& session, std::string_view text, bool is_operator,
                  bool has_arguments) {
  const size_t open = has_arguments ? text.find('(') : text.size();
  if (open == std::string_view::npos)
    throw Error(sqlstate::kInvalidTextRepresentation, "expected a left parenthesis");
  const SchemaAndName written = SplitQualified(session, text.substr(0, open));
  if (!written.schema.empty()) session.catalog().GetSchema(session.search_path(), written.schema);
  const std::string_view schema =
      written.schema.empty() ? std::string_view("pg_catalog") : written.schema;
  const std::vector<Oid> types =
      has_arguments ? ArgumentTypes(session, text.substr(open), is_operator) : std::vector<Oid>();
  std::vector<Oid> routines;
  for (const Routine* routine :
       session.catalog().FindRoutines(session.search_path(), written.schema, written.name)) {
    const bool is_shadowed =
        written.schema.empty() && !session.catalog().IsVisible(session.search_path(), *routine);
    if (!is_operator && !is_shadowed && (!has_arguments || routine->InputTypes() == types))
      routines.push_back(routine->oid);
  }
  const std::span<const Function* const> listed =
      session.context().registry->FindListed(written.name);
  std::vector<const Function*> found(listed.begin(), listed.end());
  const auto public_type = [&](const Parameter& parameter) {
    return session.catalog().PublicType(parameter.type);
  };
  std::erase_if(found, [&](const Function* function) {
    return function->is_operator != is_operator || function->schema != schema ||
           !session.catalog().Offers(function->extension) ||
           (has_arguments && !std::ranges::equal(function->parameters, types, {}, public_type));
  });
  if (found.size() + routines.size() > 1 && !(has_arguments && found.size() == 1)) {
    throw Error(sqlstate::kAmbiguousFunction, "more than one {} named \"{}\"",
                is_operator ? "operator" : "function", text);
  }
  if (!found.empty()) return found[0]->oid;
  if (!routines.empty()) return routines[0];
  if (is_operator) throw Error(sqlstate::kUndefinedFunction, "operator does not exist: {}", text);
  throw Error(sqlstate::kUndefinedFunction, "function \"{}\" does not exist", text);
}

std::string NameOfFunction(StatementContext& session, Oid number, bool is_operator,
                           bool with_arguments) {
  const Registry& registry = *session.context().registry;
  if (const auto* routine = is_operator ? nullptr : session.catalog().Find<Routine>(number)) {
    if (!with_arguments) {
      const bool is_unique =
          registry.Find(routine->name).empty() &&
          session.catalog().FindRoutines(session.search_path(), "", routine->name).size() == 1;
      return is_unique ? VisibleName(session, *routine)
                       : QualifiedName(session.catalog(), *routine);
    }
    std::vector<std::string> types;
    for (const Oid type : routine->InputTypes()) types.push_back(FormatType(session, type));
    return fmt::format("{}({})", VisibleName(session, *routine), fmt::join(types, ","));
  }
  const Function* function = registry.Find(number);
  if (function == nullptr || function->is_operator != is_operator) return {};
  std::string name = is_operator ? function->name : QuoteIdentifier(function->name);
  if (SchemaOf(*function) != kCatalogSchema ||
      (!with_arguments && registry.Find(function->name).size() > 1)) {
    name = function->schema + '.' + name;
  }
  if (!with_arguments) return name;
  std::string arguments = is_operator && function->parameters.size() == 1 ? "NONE" : "";
  for (const Parameter& parameter : function->parameters) {
    arguments += (arguments.empty() ? "" : ",") + FormatType(session, parameter.type);
  }
  return fmt::format("{}({})", name, arguments);
}

Oid CollationNamed(StatementContext& session, std::string_view text) {
  const SchemaAndName written = SplitQualified(session, text);
  return ResolveCollation(session, {.name = written.name, .schema = written.schema});
}

// to_regclass and its kin.
Value ToRegType(const Call& call) {
  try {
    return Value::Int(call.context.FindObject(call.site.result_type, call.Bytes(0)));
  } catch (const Error& error) {
    // The types of a signature must exist.
    const bool has_signature =
        call.site.result_type == oid::kRegprocedure || call.site.result_type == oid::kRegoperator;
    if (has_signature && error.Is(sqlstate::kUndefinedObject)) throw;
    for (const SqlState missing :
         {sqlstate::kUndefinedTable, sqlstate::kUndefinedObject, sqlstate::kUndefinedFunction,
          sqlstate::kAmbiguousFunction, sqlstate::kInvalidSchemaName}) {
      if (error.Is(missing)) return Value::Null();
    }
    throw;
  }
}

Value FormatTypeFunction(const Call& call) {
  if (call[0].is_null()) return Value::Null();
  std::optional<int32_t> typmod;
  if (!call[1].is_null()) typmod = call.Int(1);
  return call.Copy(FormatType(SessionOf(call), call.Int(0), typmod));
}

Value TableIsVisible(const Call& call) {
  StatementContext& session = SessionOf(call);
  const Object* object = session.catalog().FindObject(call.Int(0));
  if (object == nullptr ||
      (object->kind != ObjectKind::kTable && object->kind != ObjectKind::kIndex))
    return {};
  return Value::Bool(session.catalog().IsVisible(session.search_path(), *object));
}

bool BuiltinIsVisible(StatementContext& session, const Type& type) {
  for (const Oid schema : session.search_path().schemas) {
    if (schema == kCatalogSchema) break;
    if (session.catalog().FindType(schema, type.name) != nullptr) return false;
  }
  return true;
}

Value TypeIsVisible(const Call& call) {
  StatementContext& session = SessionOf(call);
  if (const Type* builtin = FindBuiltinType(static_cast<Oid>(call.Int(0)))) {
    return Value::Bool(BuiltinIsVisible(session, *builtin));
  }
  const auto* type = session.catalog().Find<UserType>(call.Int(0));
  return type != nullptr ? Value::Bool(session.catalog().IsVisible(session.search_path(), *type))
                         : Value();
}

Value FunctionIsVisible(const Call& call) {
  StatementContext& session = SessionOf(call);
  if (const auto* routine = session.catalog().Find<Routine>(call.Int(0)))
    return Value::Bool(session.catalog().IsVisible(session.search_path(), *routine));
  const Function* function = call.context.registry->Find(static_cast<Oid>(call.Int(0)));
  return function != nullptr ? Value::Bool(SchemaOf(*function) == kCatalogSchema) : Value();
}

Value CollationActualVersion(const Call& call) {
  const std::string version = CollationVersion(call.context.types->ActualCollation(call.Int(0)));
  return version.empty() ? Value() : call.Copy(version);
}

Value DatabaseCollationActualVersion(const Call& call) {
  const auto* database =
      call.context.Attached<StatementContext>().catalog().Find<Database>(call.Int(0));
  if (database == nullptr)
    throw Error(sqlstate::kUndefinedObject, "database with OID {} does not exist", call.Int(0));
  const std::string version = CollationVersion(database->collation);
  return version.empty() ? Value() : call.Copy(version);
}

Value CollationIsVisible(const Call& call) {
  return CollationName(call.Int(0)).empty() ? Value() : Value::Bool(true);
}

Value OperatorClassIsVisible(const Call& call) {
  const CatalogView& catalog = SessionOf(call).catalog();
  for (const OperatorClass& each : catalog.extensions().operator_classes().all()) {
    if (each.oid == call.Int(0) && catalog.Offers(each.extension)) return Value::Bool(true);
  }
  return Value::Null();
}

Value IsOtherTemporarySchema(const Call& call) {
  StatementContext& session = SessionOf(call);
  const auto* schema = session.catalog().Find<Schema>(call.Int(0));
  return Value::Bool(schema != nullptr && schema->temporary &&
                     schema->oid != session.search_path().temporary);
}

Value SerialSequence(const Call& call) {
  StatementContext& session = SessionOf(call);
  const Object& relation = RelationNamed(session, call.Bytes(0));
  const auto* table = relation.As<Table>();
  const int position = table != nullptr ? table->FindColumn(call.Bytes(1)) : -1;
  if (position < 0) {
    throw Error(sqlstate::kUndefinedColumn, R"(column "{}" of relation "{}" does not exist)",
                call.Bytes(1), relation.name);
  }
  for (const Object* dependent : session.catalog().Dependents(table->oid)) {
    const auto* sequence = dependent->As<Table>();
    if (sequence != nullptr && sequence->sequence.owned_by == ColumnRef(table->oid, position)) {
      return call.Copy(QualifiedName(session.catalog(), *sequence));
    }
  }
  return Value::Null();
}

constexpr FunctionEntry kNameFunctions[] = {
    {"to_regclass(text) regclass stable", ToRegType},
    {"to_regtype(text) regtype stable", ToRegType},
    {"to_regproc(text) regproc stable", ToRegType},
    {"to_regprocedure(text) regprocedure stable", ToRegType},
    {"to_regoper(text) regoper stable", ToRegType},
    {"to_regoperator(text) regoperator stable", ToRegType},
    {"to_regnamespace(text) regnamespace stable", ToRegType},
    {"to_regrole(text) regrole stable", ToRegType},
    {"to_regcollation(text) regcollation stable", ToRegType},
    {"format_type(oid, int4) text stable nonstrict", FormatTypeFunction},
    {"pg_table_is_visible(oid) bool stable cost 10", TableIsVisible},
    {"pg_type_is_visible(oid) bool stable cost 10", TypeIsVisible},
    {"pg_function_is_visible(oid) bool stable cost 10", FunctionIsVisible},
    {"pg_operator_is_visible(oid) bool stable cost 10", FunctionIsVisible},
    {"pg_collation_is_visible(oid) bool stable cost 10", CollationIsVisible},
    {"pg_collation_actual_version(oid) text volatile", CollationActualVersion},
    {"pg_database_collation_actual_version(oid) text volatile", DatabaseCollationActualVersion},
    {"pg_opclass_is_visible(oid) bool stable cost 10", OperatorClassIsVisible},
    {"pg_is_other_temp_schema(oid) bool stable", IsOtherTemporarySchema},
    {"pg_get_serial_sequence(text, text) text stable", SerialSequence},
};

}  // namespace

std::string QualifiedName(const CatalogView& catalog, const Object& object) {
  return QuoteIdentifier(catalog.SchemaName(object)) + '.' + QuoteIdentifier(object.name);
}

std::string VisibleName(StatementContext& session, const Object& object) {
  const CatalogView& catalog = session.catalog();
  return catalog.IsVisible(session.search_path(), object) ? QuoteIdentifier(object.name)
                                                          : QualifiedName(catalog, object);
}

const Type* FindType(const CatalogView& catalog, Oid type) {
  const Type* builtin = FindBuiltinType(type);
  return builtin != nullptr ? builtin : catalog.FindUserType(type);
}

std::string FormatType(StatementContext& session, Oid type, std::optional<int32_t> typmod) {
  if (type == oid::kNone) return "-";
  type = session.catalog().PublicType(type);
  if (const auto* user_type = session.catalog().Find<UserType>(type)) {
    if (user_type->type_kind != UserTypeKind::kArray) return VisibleName(session, *user_type);
    return FormatType(session, user_type->element, typmod) + "[]";
  }
  const Type* builtin = FindBuiltinType(type);
  if (builtin == nullptr) return "???";
  if (builtin->name.starts_with('_')) return FormatType(session, builtin->element, typmod) + "[]";
  // In SQL these two names alone would mean a length of 1.
  if (typmod < 0 && typmod.has_value() && type == oid::kBpchar) return "bpchar";
  if (typmod < 0 && typmod.has_value() && type == oid::kBit) return "\"bit\"";
  return typmod >= 0 ? builtin->Format(*typmod) : builtin->sql_name;
}

std::vector<std::string> SplitName(std::string_view text) {
  std::vector<std::string> parts;
  while (true) {
    SkipSpace(text);
    parts.push_back(TakeIdentifier(text));
    SkipSpace(text);
    if (text.empty()) return parts;
    if (text[0] != '.') throw InvalidName();
    text.remove_prefix(1);
  }
}

const Object& RelationNamed(StatementContext& session, std::string_view text) {
  const SchemaAndName written = SplitQualified(session, text);
  if (!written.schema.empty()) session.catalog().GetSchema(session.search_path(), written.schema);
  return session.catalog().GetRelation(session.search_path(), written.schema, written.name);
}

SlotType TypeNamed(StatementContext& session, std::string_view text) {
  Arena arena;
  try {
    return ResolveTypeName(session, ParseTypeName(text, arena));
  } catch (Error& error) {
    error.diagnostic().byte_offset = -1;  // It is not a place in the client's statement.
    throw;
  }
}

void RegisterNameFunctions(Registry& registry) { registry.Add(kNameFunctions); }

}  // namespace throngdb::system

namespace throngdb::inline system_layer {

namespace {

Oid FindRegObject(Context& context, Oid reg_type, std::string_view name) {
  StatementContext& session = context.Attached<StatementContext>();
  switch (reg_type) {
    case oid::kRegclass:
      return system::RelationNamed(session, name).oid;
    case oid::kRegtype:
      return system::TypeNamed(session, name).type;
    case oid::kRegcollation:
      return system::CollationNamed(session, name);
    case oid::kRegnamespace:
      return session.catalog().GetSchema(session.search_path(), system::UnqualifiedName(name)).oid;
    case oid::kRegrole: {
      const std::string role_name = system::UnqualifiedName(name);
      if (const Role* role = session.catalog().FindRole(role_name)) return role->oid;
      throw Error(sqlstate::kUndefinedObject, "role \"{}\" does not exist", role_name);
    }
    default:
      return system::FunctionNamed(session, name,
                                   reg_type == oid::kRegoper || reg_type == oid::kRegoperator,
                                   reg_type == oid::kRegprocedure || reg_type == oid::kRegoperator);
  }
}

std::string NameRegObject(Context& context, Oid reg_type, Oid object) {
  StatementContext& session = context.Attached<StatementContext>();
  const Object* found = session.catalog().FindObject(object);
  const auto is = [&](ObjectKind kind) { return found != nullptr && found->kind == kind; };
  switch (reg_type) {
    case oid::kRegclass:
      return is(ObjectKind::kTable) || is(ObjectKind::kIndex) ? system::VisibleName(session, *found)
                                                              : "";
    case oid::kRegtype:
      return system::FindType(session.catalog(), object) != nullptr
                 ? system::FormatType(session, object)
                 : "";
    case oid::kRegcollation: {
      const std::string_view name = CollationName(object);
      return name.empty() ? "" : QuoteIdentifier(name);
    }
    case oid::kRegnamespace:
      return is(ObjectKind::kSchema) ? QuoteIdentifier(found->name) : "";
    case oid::kRegrole:
      return is(ObjectKind::kRole) ? QuoteIdentifier(found->name) : "";
    default:
      return system::NameOfFunction(
          session, object, reg_type == oid::kRegoper || reg_type == oid::kRegoperator,
          reg_type == oid::kRegprocedure || reg_type == oid::kRegoperator);
  }
}

}  // namespace

const ObjectNames& SystemObjectNames() {
  static constexpr ObjectNames kNames{FindRegObject, NameRegObject};
  return kNames;
}

}  // namespace throngdb::inline system_layer
