// Arrays and rows: making them, and reading and assigning their parts.
#include <algorithm>

#include "binder/builtins.h"
#include "binder/clauses/binder.h"
#include "binder/walk.h"
#include "runtime/fibers/fiber.h"
#include "types/arrays/array.h"

namespace throngdb::planning {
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

Expr* Binder::BindArray(const ast::Array& syntax, const SlotType* wanted) {
  CheckStack();
  Expr* array = work_.NewExpr(ExprKind::kArray, oid::kNone, {}, syntax.offset);
  for (const ast::Expr* element : syntax.elements) {
    const auto* inner = element->If<ast::Array>();
    array->args.push_back(inner != nullptr ? BindArray(*inner, wanted) : Bind(*element));
    const Type& type = work_.TypeOf(array->args.back()->type);
    array->nested =
        array->nested || (type.is_array() && !type.is_domain() && type.array == oid::kNone);
  }
  if (wanted != nullptr) {
    const Oid element = array->nested ? wanted->type : work_.TypeOf(wanted->type).element;
    for (Expr*& arg : array->args)
      arg = CastExplicitly(arg, {element, wanted->typmod}, StartOf(arg));
    array->type = wanted->type;
    array->typmod = array->args.empty() ? kNoTypmod : wanted->typmod;
  } else if (array->args.empty()) {
    throw Error(sqlstate::kIndeterminateDatatype, "cannot determine type of empty array")
        .Hint("Explicitly cast to the desired type, for example ARRAY[]::integer[].")
        .At(syntax.offset);
  } else {
    const SlotType common = Unify(array->args, "ARRAY");
    array->type = array->nested ? common.type : ArrayTypeOf(common.type, syntax.offset);
    array->typmod = common.typmod;
  }
  work_.DeriveCollation(*array, array->args);
  return array;
}

Expr* Binder::BindRow(const ast::Row& syntax) {
  Expr* row = work_.NewExpr(ExprKind::kRow, oid::kRecord, BindList(syntax.fields), syntax.offset);
  if (row->args.size() > kMaxTargets) {
    throw Error(sqlstate::kTooManyColumns, "ROW expressions can have at most {} entries",
                kMaxTargets)
        .At(syntax.offset);
  }
  for (size_t i = 1; i <= row->args.size(); ++i) {
    row->names.push_back(work_.Copy(fmt::format("f{}", i)));
  }
  return row;
}

// Empty if it is not a composite, or a record whose fields cannot be traced.
std::optional<std::vector<Field>> Binder::FieldsOf(Expr* composite) {
  CheckStack();
  const Type& type = work_.BaseTypeOf(composite->type);
  if (type.kind == TypeKind::kComposite) return type.fields;
  if (type.oid != oid::kRecord) return std::nullopt;
  switch (composite->kind) {
    case ExprKind::kRow: {
      std::vector<Field> fields;
      for (size_t i = 0; i < composite->args.size(); ++i) {
        const Expr& value = *composite->args[i];
        fields.push_back(
            {std::string(composite->names[i]), value.type, value.typmod, value.collation});
      }
      return fields;
    }
    case ExprKind::kParameter:
    case ExprKind::kCall:
      if (composite->details == nullptr || composite->details->columns.empty()) break;
      return composite->details->columns;
    case ExprKind::kRelabel:
      return FieldsOf(composite->args[0]);
    case ExprKind::kCase:
      if (composite->syntax != Syntax::kSpecial) break;
      return FieldsOf(composite->args[1]);
    case ExprKind::kSubquery:
      return FieldsOf(composite->subquery->query->targets[0].value);
    case ExprKind::kSlot: {
      const Source* source = work_.OriginOf(composite->slot).source;
      const int column = work_.OriginOf(composite->slot).column;
      if (source == nullptr) break;
      const Query* query = source->kind == SourceKind::kCte ? source->cte->query : source->query;
      if (source->kind == SourceKind::kSetOperation) query = source->branches[0].query;
      if (query == nullptr) break;
      return FieldsOf(query->targets[column].value);
    }
    default:
      break;
  }
  return std::nullopt;
}

Expr* Binder::MakeField(Expr* composite, const Field& field, int index) {
  Expr* part = work_.NewExpr(ExprKind::kField, field.type, {composite});
  part->typmod = field.typmod;
  part->collation = types_.CollationOf(field);
  part->index = index;
  part->name = work_.Copy(field.name);
  ReferToField(composite->type, index);
  return part;
}

Expr* Binder::SelectField(Expr* composite, std::string_view name, int offset) {
  Source* source = WholeRowSource(*composite);
  if (source != nullptr) {
    if (Expr* column = FindColumn(*source, name, offset)) return column;
  } else if (const std::optional<std::vector<Field>> fields = FieldsOf(composite)) {
    for (int i = 0; i < std::ssize(*fields); ++i) {
      const Field& field = (*fields)[i];
      if (field.type != oid::kNone && field.name == name) return MakeField(composite, field, i);
    }
  }
  if (Expr* call = CallAsField(name, [composite] { return composite; }, offset)) return call;
  if (source != nullptr) throw MissingColumn(source->name, name, offset);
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

Expr* Binder::BindPath(Expr* base, ast::List<ast::Accessor> path, int offset) {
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
Expr* Binder::BindJsonKey(const ast::Accessor& subscript) {
  if (subscript.type == Access::kSlice) {
    throw Error(sqlstate::kDatatypeMismatch, "jsonb subscript does not support slices");
  }
  Expr* key = Bind(*subscript.upper);
  if (Expr* text = TryCoerce(key, oid::kText, kNoTypmod, CastContext::kImplicit)) return text;
  if (Expr* number = TryCoerce(key, oid::kInt4, kNoTypmod, CastContext::kImplicit)) {
    Expr* text = TryCoerce(number, oid::kText, kNoTypmod, CastContext::kAssignment);
    text->inner_step = true;
    return text;
  }
  throw Error(sqlstate::kDatatypeMismatch, "subscript type {} is not supported",
              work_.NameOf(key->type))
      .Hint("jsonb subscript must be coercible to either integer or text.")
      .At(StartOf(key));
}

Expr* Binder::BindSubscripts(Expr* base, ast::List<ast::Accessor> subscripts) {
  const Type& container = work_.BaseTypeOf(base->type);
  if (container.oid == oid::kJsonb) {
    Expr* path = work_.NewExpr(ExprKind::kArray, oid::kTextArray);
    for (const ast::Accessor& subscript : subscripts) path->args.push_back(BindJsonKey(subscript));
    Expr* part = MakeOperator("#>", base, path);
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
    Expr* bound = Bind(*syntax);
    if (Expr* number = TryCoerce(bound, oid::kInt4, kNoTypmod, CastContext::kAssignment)) {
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
  if (part->slice) part->type = ArrayTypeOf(container.element);
  part->typmod = base->typmod;
  work_.DeriveCollation(*part, std::span(&base, 1));
  return part;
}

Expr* Binder::AssignPath(Expr* base, std::string_view name, ast::List<ast::Accessor> path,
                         Expr* value, int offset) {
  CheckStack();
  const auto assign_part = [&](Expr* part, std::string_view part_name, size_t used) {
    if (used < path.size()) {
      return Coerce(AssignPath(part, part_name, path.subspan(used), value, offset), part->type,
                    part->typmod);
    }
    if (Expr* fitted = TryCoerce(value, part->type, part->typmod, CastContext::kAssignment)) {
      return fitted;
    }
    if (options_.assigned_part != nullptr) {
      // PL/pgSQL assigns anything, by way of text.
      Expr* read = CastExplicitly(CastExplicitly(value, {oid::kText}, offset),
                                  {work_.BaseTypeOf(part->type).oid}, offset);
      return CoerceToColumn(read, {part->type, part->typmod}, part_name);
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
      changed = CallBuiltin("jsonb_assign_subscript", {base, part->args[1], assigned});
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

}  // namespace throngdb::planning
