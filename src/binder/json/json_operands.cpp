#include "binder/json/json_operands.h"

#include <utility>

#include "binder/tree/walk.h"

namespace throngdb::binder {

Expr* JsonOperands::BindPlain(const ast::Expr& syntax) {
  return coercer_.ResolveUnknown(expressions_.Bind(syntax));
}

Expr* JsonOperands::BindFormatted(const ast::JsonInput& syntax) {
  Expr* value = BindPlain(*syntax.expr);
  if (syntax.format.encoding != ast::JsonFormat::Encoding::kDefault && value->type != oid::kBytea) {
    throw Error(sqlstate::kDatatypeMismatch,
                "JSON ENCODING clause is only allowed for bytea input type")
        .At(syntax.format.offset);
  }
  if (syntax.format.encoding > ast::JsonFormat::Encoding::kUtf8) {
    throw Error(sqlstate::kInvalidParameterValue, "invalid source encoding name \"UTF{}\"",
                syntax.format.encoding == ast::JsonFormat::Encoding::kUtf16 ? 16 : 32);
  }
  return value;
}

Expr* JsonOperands::Convert(Expr* value, const ast::JsonFormat& format, Oid type) {
  if (value->type == type) return value;
  const JsonOptions options{.format_json = format.written,
                            .encoding = format.encoding != ast::JsonFormat::Encoding::kDefault};
  const bool is_immutable = IsString(value->type) || IsJsonType(work_.BaseTypeOf(value->type).oid);
  return NewForm(JsonForm::kInput, options, type, {value}, is_immutable, StartOf(value));
}

Expr* JsonOperands::BindMember(const ast::JsonInput& syntax, bool implies_format) {
  Expr* value = BindFormatted(syntax);
  if (IsJsonType(value->type) || (!syntax.format.written && !implies_format)) return value;
  if (value->type != oid::kBytea && !IsString(value->type)) {
    throw Error(sqlstate::kDatatypeMismatch,
                "cannot use non-string types with {} FORMAT JSON clause",
                syntax.format.written ? "explicit" : "implicit")
        .At(syntax.format.written ? syntax.format.offset : StartOf(value));
  }
  return Convert(value, syntax.format, oid::kJson);
}

Expr* JsonOperands::ToDocument(Expr* value, const ast::JsonFormat& format, Oid type) {
  const bool is_encoded = value->type == oid::kBytea && (format.written || type == oid::kJson);
  if (!is_encoded && !IsString(value->type) && !IsJsonType(work_.BaseTypeOf(value->type).oid)) {
    throw Error(sqlstate::kCannotCoerce, "cannot cast type {} to {}", work_.NameOf(value->type),
                work_.NameOf(type))
        .At(StartOf(value));
  }
  return Convert(value, format, type);
}

Expr* JsonOperands::BindVariable(const ast::JsonInput& syntax) {
  Expr* value = BindFormatted(syntax);
  if (IsJsonType(value->type)) return value;
  if (syntax.format.written) return Convert(value, syntax.format, oid::kJsonb);
  switch (value->type) {
    case oid::kBool:
    case oid::kInt2:
    case oid::kInt4:
    case oid::kInt8:
    case oid::kFloat4:
    case oid::kFloat8:
    case oid::kNumeric:
    case oid::kDate:
    case oid::kTime:
    case oid::kTimeTz:
    case oid::kTimestamp:
    case oid::kTimestampTz:
      return value;
    default:
      return IsString(value->type) ? value : Convert(value, syntax.format, oid::kJsonb);
  }
}

std::optional<SlotType> JsonOperands::BindOutput(const ast::JsonOutput& syntax,
                                                 bool formats_any_type) {
  if (syntax.type == nullptr) return std::nullopt;
  const SlotType type = objects_.ResolveType(*syntax.type);
  const auto refuse = [&](std::string_view message) {
    return Error(sqlstate::kFeatureNotSupported, "{}", message).At(syntax.format.offset);
  };
  if (work_.TypeOf(type.type).kind == TypeKind::kPseudo) {
    throw refuse("returning pseudo-types is not supported in SQL/JSON functions").At(-1);
  }
  const bool is_bytes = type.type == oid::kBytea;
  if (syntax.format.written && !formats_any_type && !is_bytes && !IsJsonType(type.type) &&
      !IsString(type.type)) {
    throw refuse("cannot use JSON format with non-string output types");
  }
  if (syntax.format.encoding != ast::JsonFormat::Encoding::kDefault && !is_bytes) {
    throw refuse("cannot set JSON encoding for non-bytea output types");
  }
  if (syntax.format.encoding > ast::JsonFormat::Encoding::kUtf8) {
    throw refuse("unsupported JSON encoding").Hint("Only UTF8 JSON encoding is supported.");
  }
  return type;
}

Expr* JsonOperands::NewOptions(const JsonOptions& options) {
  return work_.Constant(oid::kBytea, Value::Bytes(work_.Copy(BytesOf(options))));
}

Expr* JsonOperands::NewForm(JsonForm form, const JsonOptions& options, Oid type,
                            std::vector<Expr*> args, bool is_immutable, int offset) {
  args.insert(args.begin(), NewOptions(options));
  Expr* call = work_.NewExpr(ExprKind::kCall, type, std::move(args), offset);
  call->typmod = options.typmod;
  call->collation = work_.TypeOf(type).collation;
  std::vector<Oid> types;
  for (const Expr* arg : call->args) types.push_back(arg->type);
  work_.SetFunction(*call, JsonFormFunction(form, is_immutable), types);
  return call;
}

}  // namespace throngdb::binder
