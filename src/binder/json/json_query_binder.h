#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "binder/expressions/coercer.h"
#include "binder/json/json_operands.h"
#include "binder/nesting.h"
#include "binder/tree/workspace.h"
#include "parser/ast_json.h"

namespace throngdb::binder {

// Binds JSON_EXISTS, JSON_VALUE and JSON_QUERY, and the parts that JSON_TABLE shares with them.
class JsonQueryBinder {
 public:
  struct Extraction {
    JsonOptions options;
    SlotType type;
    Expr* on_empty = nullptr;
    Expr* on_error = nullptr;
  };

  JsonQueryBinder(Workspace& work, NestedExpressions& expressions, Coercer& coercer,
                  JsonOperands& operands)
      : work_(work), expressions_(expressions), coercer_(coercer), operands_(operands) {}

  Expr* BindQuery(const ast::JsonQuery& syntax);

  Expr* BindDocument(const ast::JsonInput& syntax);
  Expr* BindPath(const ast::Expr& syntax);
  // Names and values in turn.
  std::vector<Expr*> BindVariables(ast::List<ast::JsonVariable> variables);
  // `column` is empty unless it is one of JSON_TABLE.
  Extraction BindExtraction(const ast::JsonExtraction& syntax, std::string_view column, int offset);

 private:
  Expr* BindBehavior(const ast::JsonBehavior& syntax, SlotType type,
                     JsonOptions::Behavior& behavior);
  void CheckDefault(Expr* value, SlotType type) const;
  bool IsImmutable(const Expr& path, std::span<Expr* const> variables) const;

  Workspace& work_;
  NestedExpressions& expressions_;
  Coercer& coercer_;
  JsonOperands& operands_;
};

}  // namespace throngdb::binder
