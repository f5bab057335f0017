#include "parser/grammar/definitions/constraints.h"

#include "parser/grammar/definitions/indexes.h"
#include "parser/grammar/expressions/expressions.h"
#include "parser/grammar/names.h"
#include "parser/grammar/options.h"
#include "parser/grammar/queries/queries.h"

namespace throngdb::grammar {
namespace {

using ConstraintType = ast::Constraint::Type;

// False if none is next.
bool ParseConstraintAttribute(Parser& p, ConstraintAttributes& attributes) {
  const int offset = p.offset();
  bool conflicts = false;
  const auto set = [&](std::optional<bool>& attribute, bool value) {
    conflicts = std::exchange(attribute, value) == !value;
  };
  const bool negated = p.Accept("not");
  if (p.Accept("deferrable")) {
    set(attributes.deferrable, !negated);
  } else if (p.Accept("enforced")) {
    set(attributes.enforced, !negated);
  } else if (negated) {
    p.Expect("valid");
    attributes.not_valid = true;
  } else if (p.Accept("initially")) {
    set(attributes.initially_deferred, p.ExpectEither("deferred", "immediate"));
  } else if (p.AcceptPhrase({"no", "inherit"})) {
    attributes.no_inherit = true;
  } else {
    return false;
  }
  if (attributes.is_deferred() && !attributes.is_deferrable())
    throw DeferredButNotDeferrable(offset);
  if (conflicts) throw SyntaxError("conflicting constraint properties", offset);
  return true;
}

void ApplyAttributes(Parser& p, ast::Constraint& constraint, std::string_view kind,
                     uint8_t allowed) {
  const ConstraintAttributes attributes = ParseConstraintAttributes(p, kind, allowed);
  constraint.deferrable = attributes.is_deferrable();
  constraint.initially_deferred = attributes.is_deferred();
  constraint.enforced = attributes.enforced.value_or(true);
  constraint.not_valid = attributes.not_valid;
  constraint.no_inherit = attributes.no_inherit;
}

ast::Names ParseForeignKeyColumns(Parser& p) {
  p.Expect("(");
  ast::Names columns = p.ListOf({p.TakeName()});
  while (p.Accept(",")) {
    const bool is_period = p.At("period") && p.ThenName();
    if (is_period) p.Refuse("a foreign key with PERIOD", p.Skip());
    p.Append(columns, p.TakeName());
    if (is_period) break;
  }
  p.Expect(")");
  return columns;
}

ast::ReferentialAction ParseReferentialAction(Parser& p, ast::Names& columns) {
  using enum ast::ReferentialAction;
  if (p.AcceptPhrase({"no", "action"})) return kNoAction;
  if (p.Accept("restrict")) return kRestrict;
  if (p.Accept("cascade")) return kCascade;
  p.Expect("set");
  const bool to_null = p.ExpectEither("null", "default");
  columns = ParseOptionalColumnList(p);
  return to_null ? kSetNull : kSetDefault;
}

void ParseOnUpdate(Parser& p, ast::Constraint& constraint, int offset) {
  ast::Names columns;
  constraint.on_update = ParseReferentialAction(p, columns);
  if (columns.empty()) return;
  throw Error(sqlstate::kFeatureNotSupported,
              "a column list with {} is only supported for ON DELETE actions",
              constraint.on_update == ast::ReferentialAction::kSetNull ? "SET NULL" : "SET DEFAULT")
      .At(offset);
}

void ParseKeyConstraint(Parser& p, ast::Constraint& constraint) {
  const bool is_primary = p.AcceptPhrase({"primary", "key"});
  constraint.type = is_primary ? ConstraintType::kPrimaryKey : ConstraintType::kUnique;
  if (!is_primary) p.Expect("unique");
  if (p.AcceptPhrase({"using", "index"})) {
    constraint.using_index = p.TakeName();
  } else {
    constraint.nulls_not_distinct = !is_primary && ParseNullsNotDistinct(p);
    p.Expect("(");
    constraint.columns = p.CommaList(ParseName);
    if (p.AcceptPhrase({"without", "overlaps"})) p.Refuse("WITHOUT OVERLAPS", constraint.offset);
    p.Expect(")");
    if (p.Accept("include")) constraint.include = ParseColumnList(p);
    ParseIndexParameters(p, constraint);
  }
  ApplyAttributes(p, constraint, is_primary ? "PRIMARY KEY" : "UNIQUE", kMayDefer);
}

void SkipExclusion(Parser& p, ast::Constraint& constraint) {
  p.Refuse("an exclusion constraint", constraint.offset);
  if (p.Accept("using")) p.TakeName();
  p.ParenthesizedList([](Parser& in) {
    ParseIndexElement(in);
    in.Expect("with");
    if (!in.At("operator", "(")) return Qualify(in, ParseDottedOperator(in));
    return ParseOperator(in);
  });
  if (p.Accept("include")) ParseColumnList(p);
  ParseIndexParameters(p, constraint);
  if (p.Accept("where")) ParseParenthesizedExpr(p);
  ApplyAttributes(p, constraint, "EXCLUDE", kMayDefer);
}

}  // namespace

Error DeferredButNotDeferrable(int offset) {
  return SyntaxError("constraint declared INITIALLY DEFERRED must be DEFERRABLE", offset);
}

ConstraintAttributes ParseConstraintAttributes(Parser& p, std::string_view kind, uint8_t allowed) {
  ConstraintAttributes attributes;
  while (ParseConstraintAttribute(p, attributes)) {
  }
  const auto require = [&](bool used, AllowedAttribute attribute, std::string_view words) {
    if (used && (allowed & attribute) == 0)
      throw Error(sqlstate::kFeatureNotSupported, "{} constraints cannot be marked {}", kind,
                  words);
  };
  require(attributes.is_deferrable(), kMayDefer, "DEFERRABLE");
  require(attributes.not_valid, kMayBeInvalid, "NOT VALID");
  require(attributes.no_inherit, kMayNotInherit, "NO INHERIT");
  require(attributes.enforced == false, kMayBeUnenforced, "NOT ENFORCED");
  require(attributes.enforced == true, kMayBeUnenforced, "ENFORCED");
  return attributes;
}

void ParseIndexParameters(Parser& p, ast::Constraint& constraint) {
  constraint.index_options = ParseOptionalDefinitions(p);
  if (p.AcceptPhrase({"using", "index", "tablespace"})) constraint.index_tablespace = p.TakeName();
}

void ParseReferences(Parser& p, ast::Constraint& constraint, bool allows_period) {
  constraint.type = ConstraintType::kForeignKey;
  p.Expect("references");
  constraint.referenced_table = ParseRelationName(p);
  if (p.At("("))
    constraint.referenced_columns = allows_period ? ParseForeignKeyColumns(p) : ParseColumnList(p);
  if (p.At("match", "partial"))
    throw NotImplemented("MATCH PARTIAL not yet implemented", p.offset());
  constraint.match_full = p.Accept("match") && p.ExpectEither("full", "simple");
  for (bool has_update = false, has_delete = false; p.At("on") && !(has_update && has_delete);) {
    const int offset = p.Skip();
    if (!has_update && p.Accept("update")) {
      has_update = true;
      ParseOnUpdate(p, constraint, offset);
    } else {
      if (std::exchange(has_delete, true)) p.Fail();
      p.Expect("delete");
      constraint.on_delete = ParseReferentialAction(p, constraint.on_delete_columns);
    }
  }
}

bool AtTableConstraint(Parser& p) {
  if (p.At("exclude")) return p.AtAny({"(", "using"}, 1);
  return p.AtAny({"constraint", "check", "not", "unique", "primary", "foreign"});
}

ast::Constraint ParseTableConstraint(Parser& p) {
  ast::Constraint constraint{.offset = p.offset()};
  if (p.Accept("constraint")) constraint.name = p.TakeName();
  if (p.Accept("check")) {
    constraint.check = ParseParenthesizedExpr(p);
    ApplyAttributes(p, constraint, "CHECK", kMayBeInvalid | kMayNotInherit | kMayBeUnenforced);
  } else if (p.AcceptPhrase({"not", "null"})) {
    constraint.type = ConstraintType::kNotNull;
    constraint.columns = p.ListOf({p.TakeName()});
    ApplyAttributes(p, constraint, "NOT NULL", kMayBeInvalid | kMayNotInherit);
  } else if (p.AcceptPhrase({"foreign", "key"})) {
    constraint.columns = ParseForeignKeyColumns(p);
    ParseReferences(p, constraint, /*allows_period=*/true);
    ApplyAttributes(p, constraint, "FOREIGN KEY", kMayDefer | kMayBeInvalid | kMayBeUnenforced);
  } else if (p.Accept("exclude")) {
    SkipExclusion(p, constraint);
  } else {
    ParseKeyConstraint(p, constraint);
  }
  return constraint;
}

}  // namespace throngdb::grammar
