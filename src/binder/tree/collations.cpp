#include "binder/tree/collations.h"

#include "base/error.h"
#include "binder/tree/walk.h"
#include "runtime/fibers/fiber.h"
#include "types/collations/collation.h"

namespace throngdb::binder {
namespace {

enum class CollationStrength : uint8_t { kNone, kDefault, kImplicit, kConflict, kExplicit };

CollationStrength StrengthOf(const Expr* expr) {
  using enum CollationStrength;
  if (expr == nullptr || expr->collation == oid::kNone) return kNone;
  if (expr->explicit_collation) return kExplicit;
  if (expr->collation == oid::kDefaultCollation) return kDefault;
  if (expr->collation != kIndeterminateCollation) return kImplicit;
  // A conflict does not reach out of a subquery or a row. What comes out has no collation.
  const bool is_read = expr->kind == ExprKind::kSlot || expr->kind == ExprKind::kSubquery ||
                       expr->kind == ExprKind::kField;
  return is_read ? kNone : kConflict;
}

struct Contest {
  const Expr* strongest = nullptr;
  const Expr* rival = nullptr;  // The first input that is as strong, with another collation.
};

Contest ContestOf(std::span<Expr* const> inputs) {
  Contest contest;
  for (const Expr* input : inputs) {
    const CollationStrength strength = StrengthOf(input);
    if (strength > StrengthOf(contest.strongest)) {
      contest = {input};
    } else if (strength != CollationStrength::kNone && strength == StrengthOf(contest.strongest) &&
               input->collation != contest.strongest->collation && contest.rival == nullptr) {
      contest.rival = input;
    }
  }
  return contest;
}

Error CollationMismatch(const Contest& contest, std::string_view kind) {
  return {sqlstate::kCollationMismatch, R"(collation mismatch between {} collations "{}" and "{}")",
          kind, CollationName(contest.strongest->collation),
          CollationName(contest.rival->collation)};
}

}  // namespace

void DeriveCollation(const TypeResolver& types, CollationConflict conflict, Expr& expr,
                     std::span<Expr* const> inputs) {
  const Contest contest = ContestOf(inputs);
  const Oid of_type = types.TypeOf(expr.type).collation;
  expr.collation = of_type;
  expr.explicit_collation = false;
  if (contest.strongest == nullptr) {
    expr.input_collation = oid::kNone;
    for (const Expr* input : inputs) {
      if (input != nullptr && input->collation != oid::kNone)
        expr.input_collation = kIndeterminateCollation;
    }
    return;
  }
  const bool is_explicit = contest.strongest->explicit_collation;
  if (contest.rival != nullptr && is_explicit)
    throw CollationMismatch(contest, "explicit").At(contest.rival->offset);
  const bool conflicts = contest.rival != nullptr && conflict == CollationConflict::kIndeterminate;
  expr.input_collation = conflicts ? kIndeterminateCollation : contest.strongest->collation;
  // A domain that names a collation gives it to whatever is cast to it.
  if (of_type == oid::kNone ||
      (expr.kind == ExprKind::kCheckDomain && of_type != oid::kDefaultCollation)) {
    return;
  }
  expr.collation = expr.input_collation;
  expr.explicit_collation = is_explicit;
}

void RejectCollationConflict(const Expr& expr) {
  if (StrengthOf(&expr) != CollationStrength::kConflict) return;
  CheckStack();
  const Contest contest = ContestOf(std::span(expr.args).subspan(expr.kind == ExprKind::kLet));
  if (contest.rival != nullptr) {
    throw CollationMismatch(contest, "implicit")
        .Hint(
            "You can choose the collation by applying the COLLATE clause to one or both "
            "expressions.")
        .At(StartOf(contest.rival));
  }
  if (contest.strongest != nullptr) RejectCollationConflict(*contest.strongest);
}

}  // namespace throngdb::binder
