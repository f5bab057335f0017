#include "binder/expressions/container_binder.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "binder/tree/builtins.h"
#include "binder/tree/walk.h"
#include "runtime/fibers/fiber.h"
#include "types/arrays/array.h"
#include "types/resolution/resolution.h"

namespace throngdb::binder {
namespace {

using Access = ast::Accessor::Type;

// How many accessors at the front of the path are subscripts.
size_t CountSubscripts(ast::List<ast::Accessor> path) {
  const auto end = std::ranges::find_if(path, [](const ast::Accessor& accessor) {
    return accessor.type == Access::kField || accessor.type == Access::kStar;
  });
  return end - path.begin();
}

}  // namespace

Expr* ContainerBinder::BindArray(const ast::Array& syntax, const SlotType* wanted) {
  CheckStack();
  Expr* array = work_.NewExpr(ExprKind::kArray, oid::kNone, {}, syntax.offset);
  for (const ast::Expr* element : syntax.elements) {
    const auto* inner = element->If<ast::Array>();
    array->args.push_back(inner != nullptr ? BindArray(*inner, wanted)
                                           : expressions_.Bind(*element));
    const Type& type = work_.TypeOf(array->args.back()->type);
    array->nested =
        array->nested || (type.is_array() && !type.is_domain() && type.array == oid::kNone);
  }
  if (wanted != nullptr) {
    const Oid element = array->nested ? wanted->type : work_.TypeOf(wanted->type).element;
    for (Expr*& arg : array->args)
      arg = coercer_.CastExplicitly(arg, {element, wanted->typmod}, StartOf(arg));
    array->type = wanted->type;
    array->typmod = array->args.empty() ? kNoTypmod : wanted->typmod;
  } else if (array->args.empty()) {
    throw Error(sqlstate::kIndeterminateDatatype, "cannot determine type of empty array")
        .Hint("Explicitly cast to the desired type, for example ARRAY[]::integer[].")
        .At(syntax.offset);
  } else {
    const SlotType common = coercer_.Unify(array->args, "ARRAY");
    array->type = array->nested ? common.type : coercer_.ArrayTypeOf(common.type, syntax.offset);
    array->typmod = common.typmod;
  }
  work_.DeriveCollation(*array, array->args);
  return array;
}

Expr* ContainerBinder::SelectField(Expr* composite, std::string_view name, int offset) {
  Source* source = WholeRowSource(*composite);
  if (source != nullptr) {
    if (Expr* column = columns_.FindColumn(*source, name, offset)) return column;
  } else if (const std::optional<std::vector<Field>> fields = columns_.FieldsOf(composite)) {
    for (int i = 0; i < std::ssize(*fields); ++i) {
      const Field& field = (*fields)[i];
      if (field.type != oid::kNone && field.name == name)
        return columns_.MakeField(composite, field, i);
    }
  }
  if (Expr* call = call_binder_.CallAsField(name, [composite] { return composite; }, offset))
    return call;
  if (source != nullptr) throw scopes_.MissingColumn(source->name, name, offset);
  const Type& type = work_.BaseTypeOf(composite->type);
  if (type.oid == oid::kRecord) {
    throw Error(sqlstate::kUndefinedColumn, R"(could not identify column "{}" in record data type)",
                name)
        .At(offset);
  }
  if (type.is_row()) {
    throw Error(sqlstate::kUndefinedColumn, R"(column "{}" not found in data type {})", name,
                type.sql_name)
        .At(offset);
  }
  throw Error(sqlstate::kWrongObjectType,
              "column notation .{} applied to type {}, which is not a composite type", name,
              type.sql_name)
      .At(offset);
}

Expr* ContainerBinder::BindPath(Expr* base, ast::List<ast::Accessor> path, int offset) {
  while (!path.empty()) {
    const size_t subscripts = CountSubscripts(path);
    if (subscripts > 0) {
      base = BindSubscripts(base, path.first(subscripts));
    } else if (path[0].type == Access::kField) {
      base = SelectField(base, path[0].field, offset);
    } else {
      throw Error(sqlstate::kFeatureNotSupported, R"(row expansion via "*" is not supported here)")
          .At(offset);
    }
    path = path.subspan(std::max<size_t>(subscripts, 1));
  }
  return base;
}

// A subscript of jsonb, as the text of a path element.
Expr* ContainerBinder::BindJsonKey(const ast::Accessor& subscript) {
  if (subscript.type == Access::kSlice) {
    throw Error(sqlstate::kDatatypeMismatch, "jsonb subscript does not support slices");
  }
  Expr* key = expressions_.Bind(*subscript.upper);
  if (Expr* text = coercer_.TryCoerce(key, oid::kText, kNoTypmod, CastContext::kImplicit))
    return text;
  if (Expr* number = coercer_.TryCoerce(key, oid::kInt4, kNoTypmod, CastContext::kImplicit)) {
    Expr* text = coercer_.TryCoerce(number, oid::kText, kNoTypmod, CastContext::kAssignment);
    text->inner_step = true;
    return text;
  }
  throw Error(sqlstate::kDatatypeMismatch, "subscript type {} is not supported",
              work_.NameOf(key->type))
      .Hint("jsonb subscript must be coercible to either integer or text.")
      .At(StartOf(key));
}

Expr* ContainerBinder::BindSubscripts(Expr* base, ast::List<ast::Accessor> subscripts) {
  const Type& container = work_.BaseTypeOf(base->type);
  if (container.oid == oid::kJsonb) {
    Expr* path = work_.NewExpr(ExprKind::kArray, oid::kTextArray);
    for (const ast::Accessor& subscript : subscripts) path->args.push_back(BindJsonKey(subscript));
    Expr* part = calls_.MakeOperator("#>", base, path);
    part->syntax = Syntax::kSpecial;
    return part;
  }
  if (!container.is_array() && container.oid != oid::kName) {
    throw Error(sqlstate::kDatatypeMismatch,
                "cannot subscript type {} because it does not support subscripting",
                container.sql_name)
        .At(StartOf(base));
  }
  if (subscripts.size() > kMaxArrayDimensions) {
    throw Error(sqlstate::kProgramLimitExceeded,
                "number of array dimensions ({}) exceeds the maximum allowed ({})",
                subscripts.size(), kMaxArrayDimensions);
  }
  const auto bind_bound = [&](const ast::Expr* syntax) -> Expr* {
    if (syntax == nullptr) return nullptr;
    Expr* bound = expressions_.Bind(*syntax);
    if (Expr* number = coercer_.TryCoerce(bound, oid::kInt4, kNoTypmod, CastContext::kAssignment)) {
      return number;
    }
    throw Error(sqlstate::kDatatypeMismatch, "array subscript must have type integer")
        .At(StartOf(bound));
  };
  Expr* part = work_.NewExpr(ExprKind::kSubscript, container.element, {base});
  part->slice = std::ranges::any_of(
      subscripts, [](const ast::Accessor& subscript) { return subscript.type == Access::kSlice; });
  for (const ast::Accessor& subscript : subscripts) {
    if (subscript.type == Access::kSlice) {
      part->args.push_back(bind_bound(subscript.lower));
    } else if (part->slice) {
      part->args.push_back(work_.Constant(oid::kInt4, Value::Int(1)));
    }
    part->args.push_back(bind_bound(subscript.upper));
  }
  if (container.oid == oid::kName) {
    if (part->args.size() != 2) throw Unsupported("a slice of a name");
    return work_.Call(Builtins().name_byte, oid::kChar, part->args);
  }
  if (part->slice) part->type = coercer_.ArrayTypeOf(container.element);
  part->typmod = base->typmod;
  work_.DeriveCollation(*part, std::span(&base, 1));
  return part;
}

Expr* ContainerBinder::AssignPath(Expr* base, std::string_view name, ast::List<ast::Accessor> path,
                                  Expr* value, int offset) {
  CheckStack();
  const auto assign_part = [&](Expr* part, std::string_view part_name, size_t used) {
    if (used < path.size()) {
      return coercer_.Coerce(AssignPath(part, part_name, path.subspan(used), value, offset),
                             part->type, part->typmod);
    }
    if (Expr* fitted =
            coercer_.TryCoerce(value, part->type, part->typmod, CastContext::kAssignment)) {
      return fitted;
    }
    if (options_.assigned_part != nullptr) {
      // PL/pgSQL assigns anything, by way of text.
      Expr* read = coercer_.CastExplicitly(coercer_.CastExplicitly(value, {oid::kText}, offset),
                                           {work_.BaseTypeOf(part->type).oid}, offset);
      return coercer_.CoerceToColumn(read, {part->type, part->typmod}, part_name);
    }
    throw Error(sqlstate::kDatatypeMismatch, "{} type {} but expression is of type {}",
                path[0].type == Access::kField
                    ? fmt::format(R"(subfield "{}" is of)", part_name)
                    : fmt::format(R"(subscripted assignment to "{}" requires)", part_name),
                work_.NameOf(part->type), work_.NameOf(value->type))
        .Hint("You will need to rewrite or cast the expression.")
        .At(offset);
  };
  const Type& container = work_.BaseTypeOf(base->type);
  Expr* changed = nullptr;
  if (const size_t subscripts = CountSubscripts(path); subscripts > 0) {
    Expr* part = BindSubscripts(base, path.first(subscripts));
    Expr* assigned = assign_part(part, name, subscripts);
    if (container.oid == oid::kJsonb) {
      changed = calls_.CallBuiltin("jsonb_assign_subscript", {base, part->args[1], assigned});
    } else if (part->kind == ExprKind::kSubscript) {
      changed = work_.New<Expr>(*part);
      changed->kind = ExprKind::kSetSubscript;
      changed->args.push_back(assigned);
    } else {
      throw Unsupported("assignment to a byte of a name");
    }
  } else {
    if (container.kind != TypeKind::kComposite || path[0].type == Access::kStar) {
      throw Error(sqlstate::kDatatypeMismatch,
                  R"(cannot assign to field "{}" of column "{}" because its type {} is not a )"
                  "composite type",
                  path[0].field, name, container.sql_name)
          .At(offset);
    }
    if (std::ranges::find(container.fields, path[0].field, &Field::name) ==
        container.fields.end()) {
      throw Error(sqlstate::kUndefinedColumn,
                  R"(cannot assign to field "{}" of column "{}" because there is no such column )"
                  "in data type {}",
                  path[0].field, name, container.sql_name)
          .At(offset);
    }
    Expr* part = SelectField(base, path[0].field, offset);
    changed = work_.NewExpr(ExprKind::kSetField, container.oid,
                            {base, assign_part(part, path[0].field, 1)});
    changed->index = part->index;
  }
  changed->type = container.oid;
  return changed;
}

}  // namespace throngdb::binder
