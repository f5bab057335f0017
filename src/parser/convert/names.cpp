// Names, roles, types and option lists.
#include <charconv>
#include <string>

#include "parser/convert/converter.h"

namespace throngdb {
namespace {

std::string Dotted(ast::Names parts) {
  std::string text;
  for (const std::string_view part : parts) {
    if (!text.empty()) text += '.';
    text += part;
  }
  return text;
}

int32_t ToTypeModifier(const ::Node& node, int offset) {
  std::string_view text;
  if (node.type == T_A_Const && !NodeAs<A_Const>(&node).isnull) {
    const auto& value = NodeAs<A_Const>(&node).val;
    if (value.node.type == T_Integer) return value.ival.ival;
    if (value.node.type == T_Float) text = value.fval.fval;
    if (value.node.type == T_String) text = value.sval.sval;
  } else if (node.type == T_ColumnRef) {
    const ::List* fields = NodeAs<::ColumnRef>(&node).fields;
    if (LengthOf(fields) == 1) text = ItemAt<String>(fields, 0).sval;
  }
  if (text.data() == nullptr) {
    throw Error(sqlstate::kSyntaxError, "type modifiers must be simple constants or identifiers")
        .At(offset);
  }
  int32_t number = 0;
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
  if (problem == std::errc::result_out_of_range) {
    throw Error(sqlstate::kNumericValueOutOfRange, "value \"{}\" is out of range for type integer",
                text)
        .At(offset);
  }
  if (problem != std::errc() || end != text.end()) {
    throw Error(sqlstate::kInvalidTextRepresentation,
                "invalid input syntax for type integer: \"{}\"", text)
        .At(offset);
  }
  return number;
}

}  // namespace

const A_Const& RequireConstant(const void* node) {
  if (TagOf(node) == T_ParamRef) {
    const auto& parameter = NodeAs<ParamRef>(node);
    throw Error(sqlstate::kSyntaxError, "syntax error at or near \"${}\"", parameter.number)
        .At(parameter.location);
  }
  if (TagOf(node) != T_A_Const) throw Error(sqlstate::kSyntaxError, "a constant is required here");
  return NodeAs<A_Const>(node);
}

Error ConflictingOptions(int offset) {
  return Error(sqlstate::kSyntaxError, "conflicting or redundant options").At(offset);
}

std::string_view Converter::Text(const char* text) {
  return text == nullptr ? std::string_view() : arena_.Copy(text);
}

std::optional<std::string_view> Converter::OptionalText(const char* text) {
  if (text == nullptr) return std::nullopt;
  return Text(text);
}

ast::Names Converter::ToNames(const ::List* strings) {
  return Map<::Node>(strings, [&](const ::Node& name) {
    if (name.type != T_String) throw Error(sqlstate::kSyntaxError, "a name is required here");
    return Text(NodeAs<String>(&name).sval);
  });
}

ast::QualifiedName Converter::ToQualifiedName(const ::List* strings, int offset) {
  return ToQualifiedName(ToNames(strings), offset);
}

ast::QualifiedName Converter::ToQualifiedName(ast::Names parts, int offset) {
  ast::QualifiedName name{.offset = offset};
  const size_t count = parts.size();
  if (count > 3) {
    throw Error(sqlstate::kSyntaxError, "improper qualified name (too many dotted names): {}",
                Dotted(parts))
        .At(offset);
  }
  if (count >= 1) name.name = parts[count - 1];
  if (count >= 2) name.schema = parts[count - 2];
  if (count == 3) name.database = parts[0];
  return name;
}

ast::QualifiedName Converter::ToRelationName(const RangeVar& relation) {
  return {Text(relation.relname),
          Text(relation.schemaname),
          Text(relation.catalogname),
          relation.location,
          nullptr,
          !relation.inh};
}

ast::List<ast::QualifiedName> Converter::ToRelationNames(const ::List* relations) {
  return Map<RangeVar>(relations, [&](const RangeVar& name) { return ToRelationName(name); });
}

ast::QualifiedName Converter::ToCollation(const CollateClause* clause) {
  if (clause == nullptr) return {};
  return ToQualifiedName(clause->collname, clause->location);
}

ast::TypeName Converter::ToType(const ::TypeName& type) {
  Refuse(type.pct_type, "%TYPE", type.location);
  Refuse(type.setof, "SETOF", type.location);
  return {
      .name = ToQualifiedName(type.names, type.location),
      .modifiers = Map<::Node>(
          type.typmods, [&](const ::Node& node) { return ToTypeModifier(node, type.location); }),
      .array_dimensions = static_cast<int>(LengthOf(type.arrayBounds)),
  };
}

ast::RoleName Converter::ToRole(const RoleSpec& role) {
  using Type = ast::RoleName::Type;
  switch (role.roletype) {
    case ROLESPEC_CSTRING:
      return {Type::kNamed, Text(role.rolename)};
    case ROLESPEC_SESSION_USER:
      return {Type::kSessionUser};
    case ROLESPEC_PUBLIC:
      return {Type::kPublic};
    default:
      return {Type::kCurrentUser};
  }
}

std::optional<ast::RoleName> Converter::ToOptionalRole(const RoleSpec* role) {
  if (role == nullptr) return std::nullopt;
  return ToRole(*role);
}

ast::List<ast::RoleName> Converter::ToRoles(const ::List* roles) {
  return Map<RoleSpec>(roles, [&](const RoleSpec& role) { return ToRole(role); });
}

std::string_view Converter::ToOptionValue(const void* node) {
  switch (TagOf(node)) {
    case T_Integer:
      return arena_.Copy(std::to_string(NodeAs<Integer>(node).ival));
    case T_Float:
      return Text(NodeAs<Float>(node).fval);
    case T_Boolean:
      return NodeAs<Boolean>(node).boolval ? "true" : "false";
    case T_String:
      return Text(NodeAs<String>(node).sval);
    case T_TypeName:  // A bare word.
      return arena_.Copy(Dotted(ToNames(NodeAs<::TypeName>(node).names)));
    case T_List:
      return arena_.Copy(Dotted(ToNames(&NodeAs<::List>(node))));
    case T_A_Star:
      return "*";
    default:
      return ToOptionValue(&RequireConstant(node).val);
  }
}

ast::Option Converter::ToOption(const DefElem& option) {
  ast::Option result{.name = Text(option.defname), .offset = option.location};
  if (option.defnamespace != nullptr) {
    result.name = arena_.Copy(fmt::format("{}.{}", option.defnamespace, option.defname));
  }
  result.has_value = option.arg != nullptr;
  if (result.has_value) result.value = ToOptionValue(option.arg);
  return result;
}

ast::List<ast::Option> Converter::ToOptions(const ::List* options) {
  return Map<DefElem>(options, [&](const DefElem& option) { return ToOption(option); });
}

}  // namespace throngdb
