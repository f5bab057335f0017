// Statements about domains.
#include <vector>

#include "parser/convert/converter.h"

namespace throngdb {

const ast::Statement* Converter::ToCreateDomain(const CreateDomainStmt& raw) {
  auto& create = New<ast::CreateDomain>();
  create.name = ToQualifiedName(raw.domainname);
  create.base = ToType(*raw.typeName);
  create.collation = ToCollation(raw.collClause);
  std::vector<ast::Constraint> checks;
  std::optional<bool> not_null;
  for (size_t i = 0; i < LengthOf(raw.constraints); ++i) {
    const auto& clause = ItemAt<::Constraint>(raw.constraints, i);
    if (clause.contype == CONSTR_DEFAULT) {
      if (create.default_value != nullptr) {
        throw Error(sqlstate::kSyntaxError, "multiple default expressions");
      }
      create.default_value = ToExpr(clause.raw_expr);
    } else if (clause.contype == CONSTR_NULL || clause.contype == CONSTR_NOTNULL) {
      if (not_null == (clause.contype == CONSTR_NULL)) {
        throw Error(sqlstate::kSyntaxError, "conflicting NULL/NOT NULL constraints");
      }
      not_null = clause.contype == CONSTR_NOTNULL;
    } else {
      checks.push_back(ToDomainCheck(clause));
    }
  }
  create.not_null = not_null.value_or(false);
  create.checks = KeepAll(checks);
  return &create;
}

ast::Constraint Converter::ToDomainCheck(const ::Constraint& raw) {
  Refuse(raw.contype >= CONSTR_ATTR_DEFERRABLE, "a deferrable constraint on a domain",
         raw.location);
  if (raw.contype != CONSTR_CHECK) {
    throw Error(sqlstate::kSyntaxError, "this kind of constraint is not possible for domains")
        .At(raw.location);
  }
  if (raw.is_no_inherit) {
    throw Error(sqlstate::kInvalidObjectDefinition,
                "check constraints for domains cannot be marked NO INHERIT");
  }
  return ToConstraint(raw);
}

const ast::Statement* Converter::ToAlterDomain(const AlterDomainStmt& raw) {
  using Type = ast::AlterAction::Type;
  auto& alter = New<ast::AlterDomain>();
  alter.name = ToQualifiedName(raw.typeName);
  ast::AlterAction& action = alter.action;
  action.name = Text(raw.name);
  action.if_exists = raw.missing_ok;
  action.cascade = raw.behavior == DROP_CASCADE;
  switch (raw.subtype) {
    case 'T':
      action.type = raw.def != nullptr ? Type::kSetDefault : Type::kDropDefault;
      action.expr = ToExpr(raw.def);
      break;
    case 'N':
      action.type = Type::kDropNotNull;
      break;
    case 'O':
      action.type = Type::kSetNotNull;
      break;
    case 'C':
      action.type = Type::kAddConstraint;
      action.constraint = Keep(ToDomainCheck(NodeAs<::Constraint>(raw.def)));
      break;
    case 'X':
      action.type = Type::kDropConstraint;
      break;
    default:
      action.type = Type::kValidateConstraint;
  }
  return &alter;
}

}  // namespace throngdb
