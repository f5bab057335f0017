#pragma once

#include <vector>

#include "binder/expressions/aggregate_binder.h"
#include "binder/json/json_operands.h"
#include "binder/names/text_origin.h"
#include "binder/nesting.h"
#include "binder/tree/workspace.h"
#include "parser/ast_json.h"

namespace throngdb::binder {

// Binds IS JSON and the constructors of SQL/JSON.
class JsonConstructorBinder {
 public:
  JsonConstructorBinder(Workspace& work, const TextOrigin& origin, NestedExpressions& expressions,
                        JsonOperands& operands, AggregateBinder& aggregates)
      : work_(work),
        origin_(origin),
        expressions_(expressions),
        operands_(operands),
        aggregates_(aggregates) {}

  Expr* BindIsJson(const ast::IsJson& syntax);
  Expr* BindConstructor(const ast::JsonConstructor& syntax);
  // A user's function comes first, if it takes that many arguments.
  Expr* BindEither(const ast::JsonOrCall& syntax);

 private:
  Expr* BindParse(const ast::JsonConstructor& syntax);
  Expr* BindSerialize(const ast::JsonConstructor& syntax);
  Expr* BindArrayOfQuery(const ast::JsonConstructor& syntax);
  Expr* BindContainer(const ast::JsonConstructor& syntax, JsonForm form);
  Expr* BindAggregate(const ast::JsonConstructor& syntax, JsonForm form);
  // Whether no setting bears on the text of these values.
  bool HaveFixedText(const std::vector<Expr*>& values) const;

  Workspace& work_;
  const TextOrigin& origin_;
  NestedExpressions& expressions_;
  JsonOperands& operands_;
  AggregateBinder& aggregates_;
};

}  // namespace throngdb::binder
