#include "binder/expressions/coercer.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "binder/definitions.h"
#include "binder/names/position.h"
#include "binder/tree/walk.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::binder {
namespace {

Syntax CastSyntax(CastContext context) {
  return context == CastContext::kExplicit ? Syntax::kExplicitCast : Syntax::kImplicitCast;
}

}  // namespace

Oid Coercer::ArrayTypeOf(Oid element, int offset) {
  const Type& type = work_.TypeOf(work_.types().PublicType(element));
  if (type.array != oid::kNone) return type.array;

  throw Error(sqlstate::kUndefinedObject, "could not find array type for data type {}",
              type.sql_name)
      .At(offset);
}

Expr* Coercer::ParseConstant(const Expr& literal, const Type& type, int32_t typmod) {
  Expr* constant = work_.Constant(type.oid, Value::Null());
  constant->offset = literal.offset;
  constant->literal = literal.literal;
  if (literal.value.is_null()) return constant;
  // An interval's fields decide how its text is read. Other modifiers apply afterwards.
  if (type.oid == oid::kInterval) constant->typmod = typmod;
  constant->value = WithPosition(literal.offset, [&] {
    return type.Parse(literal.value.AsBytes(), work_.context(), constant->typmod);
  });
  references_.ReferToConstant(*constant);
  const Type& scalar = type.is_array() ? work_.BaseTypeOf(type.element) : type;
  if (!origin_.is_stored() && (scalar.category == TypeCategory::kDateTime || scalar.is_row())) {
    work_.NoteSessionConstant(*constant);
  }
  return constant;
}

Expr* Coercer::TypeParameter(const Expr& parameter, Oid type) {
  type = work_.types().PublicType(type);
  Oid& declared = work_.statement().parameter_types[parameter.index];
  if (declared != oid::kUnknown && declared != type) {
    throw Error(sqlstate::kAmbiguousParameter, "inconsistent types deduced for parameter ${}",
                parameter.index + 1)
        .Detail(fmt::format("{} versus {}", work_.NameOf(declared), work_.NameOf(type)))
        .At(parameter.offset);
  }
  declared = type;
  Expr* typed = work_.New<Expr>(parameter);
  typed->type = type;
  typed->collation = work_.TypeOf(type).collation;
  return typed;
}

Expr* Coercer::ConvertRow(Expr* row, const Type& target, CastContext context) {
  const auto fail = [&](std::string detail, int offset) {
    return Error(sqlstate::kCannotCoerce, "cannot cast type record to {}", target.sql_name)
        .Detail(std::move(detail))
        .At(offset);
  };
  Expr* typed = work_.NewExpr(ExprKind::kRow, target.oid, {}, row->offset);
  typed->syntax = CastSyntax(context);
  size_t used = 0;
  for (const Field& field : target.fields) {
    typed->names.push_back(work_.Copy(field.name));
    if (field.type == oid::kNone) {
      typed->args.push_back(work_.Constant(oid::kInt4, Value::Null()));
      continue;
    }
    if (used == row->args.size()) throw fail("Input has too few columns.", row->offset);
    Expr* given = row->args[used++];
    Expr* value = TryCoerce(given, field.type, field.typmod, context);
    if (value == nullptr) {
      throw fail(fmt::format("Cannot cast type {} to {} in column {}.", work_.NameOf(given->type),
                             work_.NameOf(field.type), used),
                 StartOf(given));
    }
    typed->args.push_back(value);
  }
  if (used < row->args.size()) throw fail("Input has too many columns.", row->offset);
  return typed;
}

// `target` is not a domain.
Expr* Coercer::ConvertType(Expr* expr, const Type& target, int32_t typmod, CastContext context) {
  if (expr->type == target.oid) return expr;
  if (expr->type == oid::kUnknown && expr->kind == ExprKind::kConst) {
    return ParseConstant(*expr, target, typmod);
  }
  if (expr->type == oid::kRecord && expr->kind == ExprKind::kRow &&
      target.kind == TypeKind::kComposite) {
    return ConvertRow(expr, target, context);
  }
  if (target.oid == oid::kRecord && work_.BaseTypeOf(expr->type).is_row()) return expr;
  const std::optional<Coercion> coercion =
      FindCoercion(work_.registry(), work_.types(), expr->type, target.oid, context);
  if (!coercion) return nullptr;
  Expr* cast = nullptr;
  if (coercion->function != nullptr) {
    cast = work_.Call(*coercion->function, target.oid, {expr});
    auto* site = work_.New<CallSite>(*cast->site);
    if (context == CastContext::kExplicit) site->result_typmod = typmod;
    cast->site = site;
  } else {
    cast = work_.NewExpr(ExprKind::kRelabel, target.oid, {expr});
    work_.DeriveCollation(*cast, cast->args);
  }
  cast->syntax = CastSyntax(context);
  return cast;
}

Expr* Coercer::FitTypmod(Expr* expr, int32_t typmod, CastContext context, bool continues_cast) {
  if (typmod == expr->typmod || (typmod < 0 && context != CastContext::kExplicit)) return expr;
  if (continues_cast) expr->inner_step = true;
  Expr* fitted =
      work_.NewExpr(typmod < 0 ? ExprKind::kRelabel : ExprKind::kApplyTypmod, expr->type, {expr});
  fitted->typmod = typmod;
  fitted->syntax = CastSyntax(context);
  work_.DeriveCollation(*fitted, fitted->args);
  return fitted;
}

Expr* Coercer::CheckDomain(Expr* expr, const Type& domain, CastContext context,
                           bool continues_cast) {
  if (continues_cast) expr->inner_step = true;
  Expr* checked = work_.NewExpr(ExprKind::kCheckDomain, domain.oid, {expr});
  checked->syntax = CastSyntax(context);
  work_.DeriveCollation(*checked, checked->args);
  references_.Refer(domain.oid);
  AddDomainChecks(*checked);
  return checked;
}

void Coercer::AddDomainChecks(Expr& cast) {
  const Type& domain = work_.TypeOf(cast.type);
  cast.slot = work_.NewSlotFor(*cast.args[0]);
  // The constraints of the innermost domain come first, and each domain's go by name.
  std::vector<const Constraint*> constraints;
  for (const Type* level = &domain; level->is_domain(); level = &work_.TypeOf(level->base)) {
    const auto* definition = work_.catalog().Find<UserType>(level->oid);
    if (definition == nullptr) continue;
    cast.not_null = cast.not_null || definition->not_null;
    const size_t outer = constraints.size();
    for (const auto& constraint : definition->constraints) {
      if (constraint->type == ConstraintKind::kCheck)
        constraints.insert(constraints.begin(), constraint.get());
    }
    std::ranges::sort(std::span(constraints).first(constraints.size() - outer), {},
                      &Constraint::name);
  }
  for (const Constraint* constraint : constraints) {
    const ExpressionScope scope{.use = ExpressionUse::kCheck, .type = cast.args[0]->type};
    cast.args.push_back(definitions_.BindStored(constraint->check, scope, cast.slot));
    cast.names.push_back(constraint->name);
  }
}

Expr* Coercer::TryCoerce(Expr* expr, Oid type, int32_t typmod, CastContext context) {
  CheckStack();
  if (expr->kind == ExprKind::kCollate && expr->type != type) {
    // The cast goes under the COLLATE clause, which stays only if the new type has collations.
    Expr* operand = TryCoerce(expr->args[0], type, typmod, context);
    if (operand == nullptr || work_.TypeOf(type).collation == oid::kNone) return operand;
    Expr* collated = work_.New<Expr>(*expr);
    collated->args = {operand};
    collated->type = operand->type;
    collated->typmod = operand->typmod;
    return collated;
  }
  if (expr->type == oid::kUnknown && expr->kind == ExprKind::kParameter && type != oid::kUnknown) {
    expr = TypeParameter(*expr, type);
  }
  if (expr->type == type) return FitTypmod(expr, typmod, context, false);
  const Type& target = work_.TypeOf(type);
  const Type* base = &target;
  for (; base->is_domain(); base = &work_.TypeOf(base->base)) typmod = base->base_typmod;
  Expr* converted = ConvertType(expr, *base, typmod, context);
  if (converted == nullptr) return nullptr;
  if (typmod >= 0) converted = FitTypmod(converted, typmod, context, converted != expr);
  return target.is_domain() ? CheckDomain(converted, target, context, converted != expr)
                            : converted;
}

Expr* Coercer::Coerce(Expr* expr, Oid type, int32_t typmod) {
  if (Expr* coerced = TryCoerce(expr, type, typmod, CastContext::kImplicit)) return coerced;
  throw Error(sqlstate::kCannotCoerce, "cannot cast type {} to {}", work_.NameOf(expr->type),
              work_.NameOf(type))
      .At(StartOf(expr));
}

Expr* Coercer::CastExplicitly(Expr* expr, SlotType type, int offset) {
  const bool is_polymorphic = work_.TypeOf(type.type).kind == TypeKind::kPseudo &&
                              work_.NameOf(type.type).starts_with("any");
  if (is_polymorphic || type.type == oid::kAny) return expr;
  Expr* cast = TryCoerce(expr, type.type, type.typmod, CastContext::kExplicit);
  if (cast == nullptr) {
    throw Error(sqlstate::kCannotCoerce, "cannot cast type {} to {}", work_.NameOf(expr->type),
                work_.NameOf(type.type))
        .At(offset);
  }
  if (cast->offset < 0) cast->offset = offset;
  return cast;
}

Expr* Coercer::CoerceArgument(Expr* expr, Oid type, std::string_view construct) {
  Expr* coerced = TryCoerce(expr, type, kNoTypmod, CastContext::kAssignment);
  if (coerced == nullptr) {
    throw Error(sqlstate::kDatatypeMismatch, "argument of {} must be type {}, not type {}",
                construct, work_.NameOf(type), work_.NameOf(expr->type))
        .At(StartOf(expr));
  }
  if (scopes_.current().query->returns_sets && ReturnsSet(coerced)) {
    throw Error(sqlstate::kDatatypeMismatch, "argument of {} must not return a set", construct)
        .At(StartOf(expr));
  }
  return coerced;
}

Expr* Coercer::CoerceToColumn(Expr* value, SlotType type, std::string_view column) {
  if (Expr* fitted = TryCoerce(value, type.type, type.typmod, CastContext::kAssignment)) {
    return fitted;
  }
  throw Error(sqlstate::kDatatypeMismatch,
              R"(column "{}" is of type {} but expression is of type {})", column,
              work_.NameOf(type.type), work_.NameOf(value->type))
      .Hint("You will need to rewrite or cast the expression.")
      .At(StartOf(value));
}

Expr* Coercer::ResolveUnknown(Expr* expr) {
  return expr->type == oid::kUnknown ? Coerce(expr, oid::kText) : expr;
}

Oid Coercer::CommonType(std::span<Expr* const> exprs, std::string_view construct) {
  std::vector<Oid> types;
  for (const Expr* expr : exprs) types.push_back(expr->type);
  try {
    return SelectCommonType(work_.registry(), work_.types(), types, construct);
  } catch (Error& error) {
    // Blame the first input whose category differs from that of the first typed one.
    std::optional<TypeCategory> category;
    for (const Expr* expr : exprs) {
      if (expr->type == oid::kUnknown) continue;
      const TypeCategory own = work_.BaseTypeOf(expr->type).category;
      if (category.value_or(own) != own) {
        error.diagnostic().byte_offset = StartOf(expr);
        break;
      }
      category = own;
    }
    throw;
  }
}

Expr* Coercer::CoerceToCommon(Expr* expr, Oid type, std::string_view construct) {
  if (Expr* coerced = TryCoerce(expr, type, kNoTypmod, CastContext::kImplicit)) return coerced;
  throw Error(sqlstate::kCannotCoerce, "{} could not convert type {} to {}", construct,
              work_.NameOf(expr->type), work_.NameOf(type))
      .At(StartOf(expr));
}

SlotType Coercer::Unify(std::span<Expr*> exprs, std::string_view construct) {
  Expr common;
  common.type = CommonType(exprs, construct);
  for (Expr*& expr : exprs) expr = CoerceToCommon(expr, common.type, construct);
  const int32_t typmod = exprs[0]->typmod;
  const bool same = std::ranges::all_of(exprs, [&](Expr* expr) { return expr->typmod == typmod; });
  work_.DeriveCollation(common, exprs);
  return {common.type, same ? typmod : kNoTypmod, common.collation};
}

// `what` is "ordering" or "equality".
void Coercer::RequireOrdering(const Expr& expr, std::string_view what, int offset) {
  RejectCollationConflict(expr);
  const Type& type = work_.BaseTypeOf(expr.type);
  if (type.ordering != nullptr && (!type.is_array() || work_.OrderingOf(type.element) != nullptr)) {
    return;
  }
  throw Error(sqlstate::kUndefinedFunction, "could not identify an {} operator for type {}", what,
              work_.NameOf(expr.type))
      .Hint(what == "ordering" ? "Use an explicit ordering operator or modify the query." : "")
      .At(offset >= 0 ? offset : StartOf(&expr));
}

}  // namespace throngdb::binder
