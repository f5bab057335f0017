// The casts that follow from rules rather than from a table, and the choice of a common type.

#include "types/resolution/coercion.h"

#include "runtime/fibers/fiber.h"
#include "types/arrays/array.h"
#include "types/core/builtin.h"
#include "types/core/support.h"
#include "types/records/record.h"

namespace throngdb::builtin {
namespace {

Error CannotCast(const Type& source, const Type& target) {
  return Error(sqlstate::kCannotCoerce, "cannot cast type {} to {}", source.sql_name,
               target.sql_name);
}

// Converts the elements of an array or the fields of a record, whose types are seen only at run
// time.
class Converter {
 public:
  Converter(const Type& source, const Type& target, Context& context)
      : source_(source.oid), target_(target), context_(context) {
    CheckStack();
    const std::optional<Coercion> coercion = FindCoercion(
        *context.registry, *context.types, source.oid, target.oid, CastContext::kExplicit);
    if (!coercion) throw CannotCast(source, target);
    function_ = coercion->function;
  }

  Value operator()(Value value, int32_t typmod) const {
    if (function_ != nullptr && !value.is_null()) {
      const CallSite site{.argument_types = {&source_, 1}, .result_type = target_.oid};
      value = function_->scalar(Call{context_, site, {&value, 1}});
    }
    const Type* base = &target_;
    for (; base->is_domain(); base = &context_.TypeOf(base->base)) typmod = base->base_typmod;
    value = base->ApplyTypmod(value, typmod, false, *context_.arena);
    CheckDomains(target_, value, context_);
    return value;
  }

 private:
  Oid source_;
  const Type& target_;
  Context& context_;
  const Function* function_;
};

Value CastByText(const Call& call) {
  const Type& source = call.TypeOf(0);
  const Value text =
      source.codec == &kTextCodec ? call[0] : call.Copy(ToText(call[0], source, call.context));
  return CastTarget(call).Parse(text.AsBytes(), call.context);
}

Value CastArray(const Call& call) {
  const ArrayView array(call[0]);
  const Type& target = call.context.TypeOf(CastTarget(call).element);
  const Converter convert(call.context.TypeOf(array.element_type()), target, call.context);
  const std::span<Value> elements = array.Elements(call.arena());
  for (Value& element : elements) element = convert(element, kNoTypmod);
  return MakeArray(target, elements, array.dimensions(), call.arena());
}

Value CastRecord(const Call& call) {
  const Type& target = CastTarget(call);
  const auto mismatch = [&](const char* detail) {
    return CannotCast(BuiltinType(oid::kRecord), target).Detail(detail);
  };
  std::span<RecordField> rest = ExpandRecord(call[0], call.context);
  const std::span<Value> values = call.arena().NewArray<Value>(target.fields.size());
  for (size_t i = 0; i < values.size(); ++i) {
    const Field& field = target.fields[i];
    if (field.type == oid::kNone) continue;
    if (rest.empty()) throw mismatch("Input has too few columns.");
    const Converter convert(*rest[0].type, call.context.TypeOf(field.type), call.context);
    values[i] = convert(rest[0].value, field.typmod);
    rest = rest.subspan(1);
  }
  if (!rest.empty()) throw mismatch("Input has too many columns.");
  return MakeRecord(target.oid, target.fields, values, call.context);
}

// Each cast that follows from a rule comes in both volatilities.
class RuleCast {
 public:
  RuleCast(const char* name, float cost, ScalarFunction body)
      : immutable_{.name = name, .parameters = {{.type = oid::kAny}}, .cost = cost, .scalar = body},
        stable_(immutable_) {
    stable_.volatility = Volatility::kStable;
  }

  Coercion operator()(bool stable) const { return {stable ? &stable_ : &immutable_}; }

 private:
  Function immutable_;
  Function stable_;
};

// Whether a setting or the catalog can change the type's text.
bool HasStableText(const Type& type) {
  return type.category == TypeCategory::kDateTime || type.category == TypeCategory::kTimespan ||
         type.codec == &kRegCodec || type.codec == &kArrayCodec || type.is_row() ||
         type.kind == TypeKind::kEnum;
}

bool CoercesImplicitly(const Registry& registry, const TypeResolver& types, Oid source,
                       Oid target) {
  return FindCoercion(registry, types, source, target, CastContext::kImplicit).has_value();
}

}  // namespace

CommonType FindCommonType(const Registry& registry, const TypeResolver& types,
                          std::span<const Oid> inputs) {
  bool all_same = !inputs.empty() && inputs[0] != oid::kUnknown;
  for (const Oid input : inputs) all_same = all_same && input == inputs[0];
  if (all_same) return {inputs[0]};

  const Type* best = nullptr;
  for (const Oid input : inputs) {
    const Type& next = types.BaseTypeOf(input);
    if (next.oid == oid::kUnknown || &next == best) continue;
    if (best == nullptr) {
      best = &next;
    } else if (next.category != best->category) {
      return {best->oid, next.oid};
    } else if (!best->preferred && CoercesImplicitly(registry, types, best->oid, next.oid) &&
               !CoercesImplicitly(registry, types, next.oid, best->oid)) {
      best = &next;
    }
  }
  return {best == nullptr ? oid::kText : types.PublicType(best->oid)};
}

}  // namespace throngdb::builtin

namespace throngdb::inline types_layer {

std::optional<Coercion> FindCoercion(const Registry& registry, const TypeResolver& types,
                                     Oid source, Oid target, CastContext context) {
  static const builtin::RuleCast by_text("cast_by_text", 2, builtin::CastByText);
  static const builtin::RuleCast by_element("cast_array", 10, builtin::CastArray);
  static const builtin::RuleCast by_field("cast_record", 2, builtin::CastRecord);

  if (source == target || target == oid::kAny) return Coercion{};
  const Type& from = types.BaseTypeOf(source);
  const Type& to = types.BaseTypeOf(target);
  if (from.oid == to.oid) return Coercion{};
  if (from.oid == oid::kUnknown) return by_text(builtin::HasStableText(to));
  if (const Cast* cast = registry.FindCast(from.oid, to.oid)) {
    if (cast->context > context) return std::nullopt;
    return Coercion{cast->function};
  }

  if (from.is_row() && to.oid == oid::kRecord) return Coercion{};
  if (from.oid == oid::kRecord && to.is_row()) return by_field(true);
  if (from.is_array() && to.is_array() && to.codec != &builtin::kVectorCodec) {
    CheckStack();
    if (const auto each = FindCoercion(registry, types, from.element, to.element, context)) {
      return by_element(each->function != nullptr &&
                        each->function->volatility != Volatility::kImmutable);
    }
  }

  if ((to.category == TypeCategory::kString && context >= CastContext::kAssignment) ||
      (from.category == TypeCategory::kString && context == CastContext::kExplicit)) {
    return by_text(builtin::HasStableText(from) || builtin::HasStableText(to));
  }
  return std::nullopt;
}

Oid SelectCommonType(const Registry& registry, const TypeResolver& types,
                     std::span<const Oid> inputs, std::string_view construct) {
  const builtin::CommonType common = builtin::FindCommonType(registry, types, inputs);
  if (common.conflict != oid::kNone) {
    throw Error(sqlstate::kDatatypeMismatch, "{} types {} and {} cannot be matched", construct,
                types.TypeOf(common.type).sql_name, types.TypeOf(common.conflict).sql_name);
  }
  return common.type;
}

Value ConvertValue(Value value, Oid source, Oid target, int32_t typmod, Context& context) {
  const Type& declared = context.TypeOf(target);
  const Type* base = &declared;
  for (; base->is_domain(); base = &context.TypeOf(base->base)) typmod = base->base_typmod;
  if (!value.is_null()) {
    const std::optional<Coercion> coercion = FindCoercion(*context.registry, *context.types, source,
                                                          base->oid, CastContext::kAssignment);
    const CallSite site{.argument_types = {&source, 1}, .result_type = base->oid};
    const Call call{context, site, {&value, 1}};
    if (!coercion) {
      value = builtin::CastByText(call);
    } else if (coercion->function != nullptr) {
      value = coercion->function->scalar(call);
    }
    if (typmod >= 0) value = base->ApplyTypmod(value, typmod, false, *context.arena);
  }
  if (declared.is_domain()) builtin::CheckDomains(declared, value, context);
  return value;
}

}  // namespace throngdb::inline types_layer
