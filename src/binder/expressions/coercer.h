#pragma once

#include <span>
#include <string_view>

#include "binder/names/references.h"
#include "binder/names/scopes.h"
#include "binder/names/text_origin.h"
#include "binder/nesting.h"
#include "binder/tree/workspace.h"
#include "types/resolution/resolution.h"

namespace throngdb::binder {

// Casts bound expressions, and finds their common types.
class Coercer {
 public:
  Coercer(Workspace& work, const TextOrigin& origin, NestedDefinitions& definitions,
          ReferenceList& references, Scopes& scopes)
      : work_(work),
        origin_(origin),
        definitions_(definitions),
        references_(references),
        scopes_(scopes) {}

  Oid ArrayTypeOf(Oid element, int offset = -1);
  Expr* ParseConstant(const Expr& literal, const Type& type, int32_t typmod);
  void AddDomainChecks(Expr& cast);
  // Null if there is no such cast.
  Expr* TryCoerce(Expr* expr, Oid type, int32_t typmod, CastContext context);
  Expr* Coerce(Expr* expr, Oid type, int32_t typmod = kNoTypmod);
  Expr* CastExplicitly(Expr* expr, SlotType type, int offset);
  Expr* CoerceArgument(Expr* expr, Oid type, std::string_view construct);
  Expr* CoerceToColumn(Expr* value, SlotType type, std::string_view column);
  Expr* ResolveUnknown(Expr* expr);
  Oid CommonType(std::span<Expr* const> exprs, std::string_view construct);
  Expr* CoerceToCommon(Expr* expr, Oid type, std::string_view construct);
  SlotType Unify(std::span<Expr*> exprs, std::string_view construct);
  void RequireOrdering(const Expr& expr, std::string_view what, int offset = -1);

 private:
  Expr* TypeParameter(const Expr& parameter, Oid type);
  Expr* ConvertRow(Expr* row, const Type& target, CastContext context);
  Expr* ConvertType(Expr* expr, const Type& target, int32_t typmod, CastContext context);
  Expr* FitTypmod(Expr* expr, int32_t typmod, CastContext context, bool continues_cast);
  Expr* CheckDomain(Expr* expr, const Type& domain, CastContext context, bool continues_cast);

  Workspace& work_;
  const TextOrigin& origin_;
  NestedDefinitions& definitions_;
  ReferenceList& references_;
  Scopes& scopes_;
};

}  // namespace throngdb::binder
