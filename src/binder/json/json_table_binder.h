#pragma once

#include "binder/json/json_operands.h"
#include "binder/json/json_query_binder.h"
#include "binder/names/scopes.h"
#include "binder/names/source_maker.h"
#include "binder/tree/workspace.h"
#include "parser/ast_json.h"

namespace throngdb::binder {

// Binds JSON_TABLE, as a function in FROM whose rows are records.
class JsonTableBinder {
 public:
  JsonTableBinder(Workspace& work, Scopes& scopes, SourceMaker& sources, JsonOperands& operands,
                  JsonQueryBinder& queries)
      : work_(work), scopes_(scopes), sources_(sources), operands_(operands), queries_(queries) {}

  Source* BindTable(const ast::FromJsonTable& syntax);

 private:
  struct Layout;

  void AddPath(const ast::JsonTableColumn& syntax, Layout& layout);
  void AddColumn(const ast::JsonTableColumn& syntax, Layout& layout);
  void AddEntry(const JsonQueryBinder::Extraction& extraction, Expr* path, std::string_view name,
                Layout& layout);

  Workspace& work_;
  Scopes& scopes_;
  SourceMaker& sources_;
  JsonOperands& operands_;
  JsonQueryBinder& queries_;
};

}  // namespace throngdb::binder
