#include "parser/grammar/definitions/columns.h"

#include "parser/grammar/definitions/constraints.h"
#include "parser/grammar/definitions/sequences.h"
#include "parser/grammar/expressions/expressions.h"
#include "parser/grammar/expressions/type_names.h"
#include "parser/grammar/names.h"
#include "parser/grammar/options.h"
#include "parser/grammar/queries/queries.h"

namespace throngdb::grammar {
namespace {

using ClauseType = ColumnClause::Type;

void ParseGeneratedClause(Parser& p, ColumnClause& clause) {
  const int offset = p.offset();
  const bool always = ParseGeneratedAlways(p);
  p.Expect("as");
  if (p.At("identity")) {
    clause.type = ClauseType::kIdentity;
    clause.identity = ParseIdentity(p, always);
    return;
  }
  clause.type = ClauseType::kGenerated;
  clause.expr = ParseParenthesizedExpr(p);
  clause.flag = !p.Accept("virtual") && p.Accept("stored");
  if (!always)
    throw SyntaxError("for a generated column, GENERATED ALWAYS must be specified", offset);
}

// False if none is next.
bool ParseNameableClause(Parser& p, ColumnClause& clause) {
  ast::Constraint& constraint = clause.constraint;
  if (p.AcceptPhrase({"not", "null"})) {
    clause.type = ClauseType::kNotNull;
    constraint.no_inherit = p.AcceptPhrase({"no", "inherit"});
  } else if (p.Accept("null")) {
    clause.type = ClauseType::kNull;
  } else if (p.Accept("default")) {
    clause.type = ClauseType::kDefault;
    clause.expr = ParseExprAt(p, Place::kBeforeKeyword);
  } else if (p.Accept("generated")) {
    ParseGeneratedClause(p, clause);
  } else if (p.Accept("check")) {
    constraint.check = ParseParenthesizedExpr(p);
    constraint.no_inherit = p.AcceptPhrase({"no", "inherit"});
  } else if (p.Accept("unique")) {
    constraint.type = ast::Constraint::Type::kUnique;
    constraint.nulls_not_distinct = ParseNullsNotDistinct(p);
    ParseIndexParameters(p, constraint);
  } else if (p.AcceptPhrase({"primary", "key"})) {
    constraint.type = ast::Constraint::Type::kPrimaryKey;
    ParseIndexParameters(p, constraint);
  } else if (p.At("references")) {
    ParseReferences(p, constraint, /*allows_period=*/false);
  } else {
    return false;
  }
  return true;
}

bool ParseModifyingClause(Parser& p, ColumnClause& clause) {
  if (p.Accept("initially")) {
    clause.type = ClauseType::kInitiallyDeferred;
    clause.flag = p.ExpectEither("deferred", "immediate");
    return true;
  }
  if (!p.AtAny({"deferrable", "enforced"}, p.At("not") ? 1 : 0)) return false;
  clause.flag = !p.Accept("not");
  clause.type =
      p.ExpectEither("deferrable", "enforced") ? ClauseType::kDeferrable : ClauseType::kEnforced;
  return true;
}

// Sorts a column's clauses into its definition, and rejects those that contradict each other.
class ColumnBuilder {
 public:
  ColumnBuilder(Parser& parser, ast::ColumnDefinition& column, std::string_view table)
      : p_(parser), column_(column), table_(table) {}

  void Add(const ColumnClause& clause) {
    offset_ = clause.constraint.offset;
    if (clause.type >= ClauseType::kDeferrable) return Modify(clause);
    previous_ = nullptr;
    attributes_ = {};
    Apply(clause);
    const bool has_default = column_.default_value != nullptr;
    Forbid(has_default && column_.identity != nullptr, "both default and identity specified");
    Forbid(has_default && column_.generated != nullptr,
           "both default and generation expression specified");
    Forbid(column_.identity != nullptr && column_.generated != nullptr,
           "both identity and generation expression specified");
  }

 private:
  void Apply(const ColumnClause& clause) {
    switch (clause.type) {
      case ClauseType::kNull:
        return SetNotNull(false);
      case ClauseType::kNotNull:
        return AddNotNull(clause.constraint);
      case ClauseType::kDefault:
        Forbid(column_.default_value != nullptr, "multiple default values specified");
        column_.default_value = clause.expr;
        return;
      case ClauseType::kIdentity:
        Forbid(column_.identity != nullptr, "multiple identity specifications");
        column_.identity = clause.identity;
        return SetNotNull(true);
      case ClauseType::kGenerated:
        Forbid(column_.generated != nullptr, "multiple generation clauses specified");
        column_.generated = clause.expr;
        column_.is_virtual = !clause.flag;
        return;
      default:
        previous_ = &p_.Append(column_.constraints, clause.constraint);
        if (previous_->check == nullptr) previous_->columns = {&column_.name, 1};
    }
  }

  void SetNotNull(bool not_null) {
    Forbid(column_.not_null == !not_null, "conflicting NULL/NOT NULL declarations");
    column_.not_null = not_null;
  }

  void AddNotNull(const ast::Constraint& constraint) {
    if (column_.not_null == true && column_.not_null_no_inherit != constraint.no_inherit) {
      p_.Reject(
          Error(sqlstate::kSyntaxError,
                "conflicting NO INHERIT declarations for not-null constraints on column \"{}\"",
                column_.name));
    }
    SetNotNull(true);
    column_.not_null_no_inherit = constraint.no_inherit;
    if (column_.not_null_name.empty()) column_.not_null_name = constraint.name;
  }

  void Modify(const ColumnClause& clause) {
    using enum ast::Constraint::Type;
    const bool has_previous = previous_ != nullptr;
    const bool may_defer = has_previous && previous_->type != kCheck;
    if (clause.type == ClauseType::kDeferrable) {
      Set(attributes_.deferrable, clause.flag, may_defer, "DEFERRABLE", "NOT DEFERRABLE",
          "DEFERRABLE/NOT DEFERRABLE");
    } else if (clause.type == ClauseType::kInitiallyDeferred) {
      Set(attributes_.initially_deferred, clause.flag, may_defer, "INITIALLY DEFERRED",
          "INITIALLY IMMEDIATE", "INITIALLY IMMEDIATE/DEFERRED");
    } else {
      Set(attributes_.enforced, clause.flag,
          has_previous && (previous_->type == kCheck || previous_->type == kForeignKey), "ENFORCED",
          "NOT ENFORCED", "ENFORCED/NOT ENFORCED");
    }
    if (!has_previous) return;
    previous_->deferrable = attributes_.is_deferrable();
    previous_->initially_deferred = attributes_.is_deferred();
    previous_->enforced = attributes_.enforced.value_or(true);
    if (previous_->initially_deferred && !previous_->deferrable)
      p_.Reject(DeferredButNotDeferrable(offset_));
  }

  void Set(std::optional<bool>& attribute, bool value, bool fits, std::string_view if_true,
           std::string_view if_false, std::string_view either) {
    if (!fits) {
      p_.Reject(
          SyntaxError(fmt::format("misplaced {} clause", value ? if_true : if_false), offset_));
    } else if (std::exchange(attribute, value).has_value()) {
      p_.Reject(SyntaxError(fmt::format("multiple {} clauses not allowed", either), offset_));
    }
  }

  void Forbid(bool conflicts, std::string_view what) {
    if (!conflicts) return;
    p_.Reject(SyntaxError(
        fmt::format(R"({} for column "{}" of table "{}")", what, column_.name, table_), offset_));
  }

  Parser& p_;
  ast::ColumnDefinition& column_;
  std::string_view table_;
  int offset_ = -1;
  ast::Constraint* previous_ = nullptr;
  ConstraintAttributes attributes_;
};

const ast::ColumnDefinition* FinishColumn(Parser& p, ast::ColumnDefinition& column,
                                          std::string_view table) {
  ColumnBuilder builder(p, column, table);
  for (const ColumnClause& clause : ParseColumnClauses(p, column.collation)) builder.Add(clause);
  return &column;
}

}  // namespace

ast::List<ColumnClause> ParseColumnClauses(Parser& p, ast::QualifiedName& collation) {
  ast::List<ColumnClause> clauses;
  int second_collation = -1;
  for (;;) {
    ColumnClause clause{.constraint = {.offset = p.offset()}};
    if (p.At("collate")) {
      if (!collation.name.empty() && second_collation < 0) second_collation = p.offset();
      collation = ParseOptionalCollation(p);
      continue;
    }
    if (p.Accept("constraint")) {
      clause.constraint.name = p.TakeName();
      if (!ParseNameableClause(p, clause)) p.Fail();
    } else if (!ParseModifyingClause(p, clause) && !ParseNameableClause(p, clause)) {
      break;
    }
    p.Append(clauses, clause);
  }
  if (second_collation >= 0)
    throw SyntaxError("multiple COLLATE clauses not allowed", second_collation);
  return clauses;
}

const ast::ColumnDefinition* ParseColumnDefinition(Parser& p, std::string_view table) {
  auto& column = p.New<ast::ColumnDefinition>(p.offset());
  column.name = p.TakeName();
  column.type = ParseType(p);
  if (p.Accept("storage")) column.storage = ParseNameOrDefault(p);
  if (p.Accept("compression")) {
    p.Refuse("column compression", column.offset);
    ParseNameOrDefault(p);
  }
  if (SkipForeignOptions(p)) p.Refuse("a foreign table's option", column.offset);
  return FinishColumn(p, column, table);
}

const ast::ColumnDefinition* ParseColumnOptions(Parser& p, std::string_view table) {
  auto& column = p.New<ast::ColumnDefinition>(p.offset());
  column.name = p.TakeName();
  p.AcceptPhrase({"with", "options"});
  return FinishColumn(p, column, table);
}

bool ParseGeneratedAlways(Parser& p) {
  if (p.Accept("always")) return true;
  p.ExpectPhrase({"by", "default"});
  return false;
}

const ast::Identity* ParseIdentity(Parser& p, bool always) {
  ast::Identity identity{always};
  p.Expect("identity");
  if (p.Accept("(")) {
    if (!AtSequenceOption(p)) p.Fail();
    identity.options = ParseSequenceOptions(p);
    p.Expect(")");
  }
  return p.Keep(identity);
}

std::string_view ParseNameOrDefault(Parser& p) {
  return p.At("default") ? p.TakeSpelling() : p.TakeName();
}

}  // namespace throngdb::grammar
