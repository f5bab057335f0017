#pragma once

#include <string_view>

#include "binder/expressions/call_binder.h"
#include "binder/expressions/call_maker.h"
#include "binder/expressions/coercer.h"
#include "binder/names/column_reader.h"
#include "binder/names/scopes.h"
#include "binder/nesting.h"
#include "binder/options.h"
#include "binder/tree/workspace.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Binds arrays, and the reading and assigning of the parts of arrays, rows and jsonb.
class ContainerBinder {
 public:
  ContainerBinder(Workspace& work, const BindOptions& options, NestedExpressions& expressions,
                  Scopes& scopes, ColumnReader& columns, Coercer& coercer, CallMaker& calls,
                  CallBinder& call_binder)
      : work_(work),
        options_(options),
        expressions_(expressions),
        scopes_(scopes),
        columns_(columns),
        coercer_(coercer),
        calls_(calls),
        call_binder_(call_binder) {}

  Expr* BindArray(const ast::Array& syntax, const SlotType* wanted);
  Expr* SelectField(Expr* composite, std::string_view name, int offset);
  Expr* BindPath(Expr* base, ast::List<ast::Accessor> path, int offset);
  // Gives the base type of a domain, whose constraints need hold only after the last assignment.
  Expr* AssignPath(Expr* base, std::string_view name, ast::List<ast::Accessor> path, Expr* value,
                   int offset);

 private:
  Expr* BindJsonKey(const ast::Accessor& subscript);
  Expr* BindSubscripts(Expr* base, ast::List<ast::Accessor> subscripts);

  Workspace& work_;
  const BindOptions& options_;
  NestedExpressions& expressions_;
  Scopes& scopes_;
  ColumnReader& columns_;
  Coercer& coercer_;
  CallMaker& calls_;
  CallBinder& call_binder_;
};

}  // namespace throngdb::binder
