#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "binder/expressions/coercer.h"
#include "binder/names/demands.h"
#include "binder/names/references.h"
#include "binder/names/scopes.h"
#include "binder/names/text_origin.h"
#include "binder/nesting.h"
#include "binder/tree/workspace.h"
#include "parser/ast_query.h"
#include "types/resolution/resolution.h"

namespace throngdb::binder {

// Chooses a function or an operator for bound arguments, and makes the call.
class CallMaker {
 public:
  CallMaker(Workspace& work, const TextOrigin& origin, NestedDefinitions& definitions,
            ReferenceList& references, DemandList& demands, Scopes& scopes, Coercer& coercer)
      : work_(work),
        origin_(origin),
        definitions_(definitions),
        references_(references),
        demands_(demands),
        scopes_(scopes),
        coercer_(coercer) {}

  Expr* MakeCall(const ResolvedCall& resolved, std::span<Expr* const> written, int offset);
  Expr* RoutineDefault(const Routine& routine, size_t argument);
  ResolvedCall ResolveAmongRoutines(const ast::FunctionCall& syntax, FunctionRequest request);
  const AggregateSteps* BindAggregateSteps(const Routine& aggregate, const CallSite& call);
  Expr* MakeOperator(std::string_view symbol, Expr* left, Expr* right, int offset = -1);
  Expr* CallBuiltin(std::string_view name, std::vector<Expr*> args);
  Expr* CompareRows(std::string_view symbol, std::span<Expr* const> left,
                    std::span<Expr* const> right, int offset);

 private:
  void LeaveOutLaterOverloads(std::vector<const Routine*>& routines) const;

  Workspace& work_;
  const TextOrigin& origin_;
  NestedDefinitions& definitions_;
  ReferenceList& references_;
  DemandList& demands_;
  Scopes& scopes_;
  Coercer& coercer_;
};

std::vector<Oid> TypesOf(std::span<Expr* const> exprs);
// Throws 42601 unless two rows that are compared have as many fields.
void RequireSameLength(size_t left, size_t right, int offset);

}  // namespace throngdb::binder
