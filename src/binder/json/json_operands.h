#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "binder/expressions/coercer.h"
#include "binder/names/object_finder.h"
#include "binder/nesting.h"
#include "binder/tree/workspace.h"
#include "parser/ast_json.h"
#include "types/sqljson/forms.h"

namespace throngdb::binder {

// Binds what all of SQL/JSON shares: FORMAT JSON on the way in, and RETURNING on the way out.
class JsonOperands {
 public:
  JsonOperands(Workspace& work, NestedExpressions& expressions, ObjectFinder& objects,
               Coercer& coercer)
      : work_(work), expressions_(expressions), objects_(objects), coercer_(coercer) {}

  // A literal becomes text.
  Expr* BindPlain(const ast::Expr& syntax);

  // Leaves a value of any other type as it is.
  Expr* StringToText(Expr* value) {
    return IsString(value->type) ? coercer_.Coerce(value, oid::kText) : value;
  }

  // A value of any type, unless FORMAT JSON makes it json. With `implies_format` it always does.
  Expr* BindMember(const ast::JsonInput& syntax, bool implies_format = false);

  // The two steps that give a document: its value as it is, and that cast to json or to jsonb.
  Expr* BindFormatted(const ast::JsonInput& syntax);
  Expr* ToDocument(Expr* value, const ast::JsonFormat& format, Oid type);

  // A value of PASSING. It becomes jsonb unless jsonpath has items of its type.
  Expr* BindVariable(const ast::JsonInput& syntax);

  // Nothing without RETURNING. With `formats_any_type`, FORMAT JSON needs no string type.
  std::optional<SlotType> BindOutput(const ast::JsonOutput& syntax, bool formats_any_type);

  Expr* NewOptions(const JsonOptions& options);
  // The options become its first argument, and give its typmod.
  Expr* NewForm(JsonForm form, const JsonOptions& options, Oid type, std::vector<Expr*> args,
                bool is_immutable, int offset);

  bool IsString(Oid type) const { return work_.TypeOf(type).category == TypeCategory::kString; }

 private:
  Expr* Convert(Expr* value, const ast::JsonFormat& format, Oid type);

  Workspace& work_;
  NestedExpressions& expressions_;
  ObjectFinder& objects_;
  Coercer& coercer_;
};

constexpr bool IsJsonType(Oid type) { return type == oid::kJson || type == oid::kJsonb; }

}  // namespace throngdb::binder
