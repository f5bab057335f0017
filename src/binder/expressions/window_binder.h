#pragma once

#include <string_view>

#include "binder/expressions/call_maker.h"
#include "binder/expressions/coercer.h"
#include "binder/expressions/operand_binder.h"
#include "binder/names/scopes.h"
#include "binder/nesting.h"
#include "binder/tree/workspace.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Binds the definitions of windows, and their frames.
class WindowBinder {
 public:
  WindowBinder(Workspace& work, NestedExpressions& expressions, Scopes& scopes, Coercer& coercer,
               CallMaker& calls, OperandBinder& operands)
      : work_(work),
        expressions_(expressions),
        scopes_(scopes),
        coercer_(coercer),
        calls_(calls),
        operands_(operands) {}

  WindowSpec* FindWindow(std::string_view name, int offset);
  WindowSpec* BindWindow(const ast::Window& syntax);

 private:
  FrameBound BindFrameBound(const ast::FrameBound& syntax, const WindowSpec& window);
  void BindRangeOffset(FrameBound& bound, const SortKey& key);

  Workspace& work_;
  NestedExpressions& expressions_;
  Scopes& scopes_;
  Coercer& coercer_;
  CallMaker& calls_;
  OperandBinder& operands_;
};

}  // namespace throngdb::binder
