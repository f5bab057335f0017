#pragma once

#include <string_view>

#include "binder/expressions/call_maker.h"
#include "binder/expressions/coercer.h"
#include "binder/expressions/container_binder.h"
#include "binder/names/object_finder.h"
#include "binder/names/scopes.h"
#include "binder/names/text_origin.h"
#include "binder/nesting.h"
#include "binder/options.h"
#include "binder/tree/workspace.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Binds literals, and the forms that call no function: AND, IS, CASE, COALESCE, CAST and COLLATE.
class FormBinder {
 public:
  FormBinder(Workspace& work, const BindOptions& options, const TextOrigin& origin,
             NestedExpressions& expressions, ObjectFinder& objects, Scopes& scopes,
             Coercer& coercer, CallMaker& calls, ContainerBinder& containers)
      : work_(work),
        options_(options),
        origin_(origin),
        expressions_(expressions),
        objects_(objects),
        scopes_(scopes),
        coercer_(coercer),
        calls_(calls),
        containers_(containers) {}

  Expr* BindConstant(const ast::Constant& syntax);
  Expr* BindLogical(const ast::Logical& syntax);
  Expr* BindIsTest(const ast::IsTest& syntax);
  Expr* BindVariadicForm(const ast::VariadicForm& syntax);
  Expr* BindCast(const ast::Cast& syntax);
  Expr* BindCollate(const ast::Collate& syntax);
  Expr* BindCase(const ast::Case& syntax);

 private:
  void RejectSets(Expr* expr, std::string_view construct);

  Workspace& work_;
  const BindOptions& options_;
  const TextOrigin& origin_;
  NestedExpressions& expressions_;
  ObjectFinder& objects_;
  Scopes& scopes_;
  Coercer& coercer_;
  CallMaker& calls_;
  ContainerBinder& containers_;
};

}  // namespace throngdb::binder
