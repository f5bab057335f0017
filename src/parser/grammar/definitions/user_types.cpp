#include "parser/grammar/definitions/user_types.h"

#include "parser/grammar/definitions/alter_table.h"
#include "parser/grammar/definitions/columns.h"
#include "parser/grammar/definitions/constraints.h"
#include "parser/grammar/definitions/objects.h"
#include "parser/grammar/expressions/expressions.h"
#include "parser/grammar/expressions/type_names.h"
#include "parser/grammar/names.h"
#include "parser/grammar/options.h"

namespace throngdb::grammar {
namespace {

ast::AlterAction ParseAttributeAction(Parser& p) {
  if (p.AcceptPhrase({"drop", "attribute"}))
    return ParseDropAction(p, ast::AlterAction::Type::kDropColumn);
  const bool adds = p.ExpectEither("add", "alter");
  p.Expect("attribute");
  const int offset = p.offset();
  ast::AlterAction action;
  if (adds) {
    const ast::TypedColumn attribute = ParseTypedColumn(p);
    action.column = p.Keep(ast::ColumnDefinition{.name = attribute.name,
                                                 .type = attribute.type,
                                                 .collation = attribute.collation,
                                                 .offset = offset});
  } else {
    action.name = p.TakeName();
    ParseNewColumnType(p, action, offset);
  }
  action.cascade = ParseCascade(p);
  return action;
}

const ast::Statement* ParseAlterEnum(Parser& p, const ast::QualifiedName& name) {
  auto& alter = p.New<ast::AlterEnum>();
  alter.name = name;
  const int offset = p.offset();
  if (p.Accept("drop", "value")) {
    p.TakeString();
    throw NotImplemented("dropping an enum value is not implemented", offset);
  }
  if (p.Accept("rename", "value")) {
    alter.old_label = p.TakeString();
    p.Expect("to");
    alter.label = p.TakeString();
    return &alter;
  }
  p.ExpectPhrase({"add", "value"});
  alter.if_not_exists = p.AcceptPhrase({"if", "not", "exists"});
  alter.label = p.TakeString();
  alter.after = !p.At("before");
  if (p.AcceptAny({"before", "after"})) alter.neighbor = p.TakeString();
  return &alter;
}

void RequireDomainCheck(Parser& p, const ast::Constraint& constraint) {
  if (constraint.check == nullptr) {
    p.Reject(SyntaxError("this kind of constraint is not possible for domains", constraint.offset));
  } else if (constraint.no_inherit) {
    p.Reject(Error(sqlstate::kInvalidObjectDefinition,
                   "check constraints for domains cannot be marked NO INHERIT"));
  }
}

void AddDomainClause(Parser& p, const ColumnClause& clause, ast::CreateDomain& create,
                     std::optional<bool>& not_null) {
  using enum ColumnClause::Type;
  const int offset = clause.constraint.offset;
  if (clause.type == kDefault) {
    if (std::exchange(create.default_value, clause.expr) != nullptr)
      p.Reject(SyntaxError("multiple default expressions"));
  } else if (clause.type == kNull || clause.type == kNotNull) {
    if (std::exchange(not_null, clause.type == kNotNull) == (clause.type == kNull))
      p.Reject(SyntaxError("conflicting NULL/NOT NULL constraints"));
    if (clause.constraint.no_inherit) {
      p.Reject(Error(sqlstate::kInvalidObjectDefinition,
                     "not-null constraints for domains cannot be marked NO INHERIT"));
    }
    if (clause.type == kNotNull && !clause.constraint.name.empty())
      p.Append(create.checks, clause.constraint).type = ast::Constraint::Type::kNotNull;
  } else if (clause.type == kEnforced) {
    p.Refuse("[NOT] ENFORCED on a domain", offset);
  } else if (clause.type >= kDeferrable) {
    p.Refuse("a deferrable constraint on a domain", offset);
  } else {
    RequireDomainCheck(p, p.Append(create.checks, clause.constraint));
  }
}

ast::AlterAction ParseNewDomainConstraint(Parser& p) {
  ast::Constraint constraint{.offset = p.offset()};
  if (p.Accept("constraint")) constraint.name = p.TakeName();
  if (p.AcceptPhrase({"not", "null"})) {
    ParseConstraintAttributes(p, "NOT NULL", /*allowed=*/0);
    constraint.type = ast::Constraint::Type::kNotNull;
    return {.type = ast::AlterAction::Type::kAddConstraint, .constraint = p.Keep(constraint)};
  }
  p.Expect("check");
  constraint.check = ParseParenthesizedExpr(p);
  const ConstraintAttributes attributes =
      ParseConstraintAttributes(p, "CHECK", kMayBeInvalid | kMayNotInherit);
  constraint.not_valid = attributes.not_valid;
  constraint.no_inherit = attributes.no_inherit;
  RequireDomainCheck(p, constraint);
  return {.type = ast::AlterAction::Type::kAddConstraint, .constraint = p.Keep(constraint)};
}

ast::AlterAction ParseDomainAction(Parser& p) {
  using enum ast::AlterAction::Type;
  if (p.Accept("add")) return ParseNewDomainConstraint(p);
  if (p.AcceptPhrase({"validate", "constraint"})) return {kValidateConstraint, p.TakeName()};
  if (p.Accept("drop", "constraint")) return ParseDropAction(p, kDropConstraint);
  const bool sets = p.ExpectEither("set", "drop");
  if (p.AcceptPhrase({"not", "null"})) return {sets ? kSetNotNull : kDropNotNull};
  p.Expect("default");
  return {.type = sets ? kSetDefault : kDropDefault, .expr = sets ? ParseExpr(p) : nullptr};
}

}  // namespace

const ast::Statement* ParseCreateType(Parser& p) {
  const int offset = p.offset();
  const ast::QualifiedName name = ParseObjectName(p);
  if (!p.Accept("as")) {
    if (p.At("(")) ParseDefinitions(p);
    return p.RefuseStatement("a user-defined base type");
  }
  if (p.Accept("range")) {
    p.Refuse("CREATE TYPE AS RANGE");
    ParseDefinitions(p);
    return p.Placeholder();
  }
  if (p.Accept("enum")) {
    auto& create = p.New<ast::CreateEnum>();
    create.name = name;
    create.labels = p.ParenthesizedListOrNone(ParseString);
    return &create;
  }
  auto& create = p.New<ast::CreateComposite>();
  create.name = name;
  create.name.offset = offset;
  create.attributes = p.ParenthesizedListOrNone(ParseTypedColumn);
  return &create;
}

const ast::Statement* ParseCreateDomain(Parser& p) {
  auto& create = p.New<ast::CreateDomain>();
  create.name = ParseObjectName(p);
  p.Accept("as");
  create.base = ParseType(p);
  std::optional<bool> not_null;
  for (const ColumnClause& clause : ParseColumnClauses(p, create.collation))
    AddDomainClause(p, clause, create, not_null);
  create.not_null = not_null.value_or(false);
  return &create;
}

const ast::Statement* ParseCreateCollation(Parser& p) {
  auto& create = p.New<ast::CreateCollation>();
  create.if_not_exists = ParseIfNotExists(p);
  create.name = ParseObjectName(p);
  if (p.Accept("from")) {
    create.from = ParseObjectName(p);
    return &create;
  }
  const ast::List<Definition> definitions = ParseDefinitions(p);
  const Definition& first = definitions[0];
  if (definitions.size() == 1 && first.name == "from" && (first.type || first.is_string)) {
    create.from = first.type ? first.type->name : ast::QualifiedName{first.value};
  } else {
    create.options = ToOptions(p, definitions);
  }
  return &create;
}

const ast::Statement* ParseAlterType(Parser& p, const ast::QualifiedName& name, int offset) {
  if (p.AtAny({"add", "rename", "drop"}) && p.Then("value")) return ParseAlterEnum(p, name);
  if (p.At("set", "(")) {
    p.Refuse("ALTER TYPE ... SET");
    p.Skip();
    ParseDefinitions(p);
    return p.Placeholder();
  }
  ast::QualifiedName relation = name;
  relation.offset = offset;
  if (p.Accept("rename", "attribute")) {
    const ast::Rename& rename = ParseRenameTo(
        p, {ast::ObjectType::kAttribute, relation, p.TakeName()}, ast::ObjectType::kType);
    ParseCascade(p);
    return &rename;
  }
  if (!p.AtAny({"add", "drop", "alter"})) return nullptr;
  auto& alter = p.New<ast::AlterTable>();
  alter.object_type = ast::ObjectType::kType;
  alter.name = relation;
  alter.actions = p.CommaList(ParseAttributeAction);
  return &alter;
}

const ast::Statement* ParseAlterDomain(Parser& p, const ast::QualifiedName& name) {
  if (p.Accept("rename", "constraint")) {
    return &ParseRenameTo(p, {ast::ObjectType::kDomainConstraint, name, p.TakeName()},
                          ast::ObjectType::kDomain);
  }
  if (!p.AtAny({"add", "drop", "set", "validate"}) || p.At("set", "schema")) return nullptr;
  auto& alter = p.New<ast::AlterDomain>();
  alter.name = name;
  alter.action = ParseDomainAction(p);
  return &alter;
}

}  // namespace throngdb::grammar
