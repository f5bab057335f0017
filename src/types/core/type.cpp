#include "types/core/type.h"

#include <algorithm>

#include "types/arrays/array.h"
#include "types/core/builtin.h"
#include "types/strings/quoting.h"
#include "types/time/interval.h"

namespace throngdb::inline types_layer {
namespace {

Type MakeUserType(Oid type, std::string name, TypeKind kind, TypeCategory category) {
  Type result;
  result.oid = type;
  result.sql_name = QuoteIdentifier(name);
  result.name = std::move(name);
  result.kind = kind;
  result.category = category;
  return result;
}

}  // namespace

Value Type::Parse(std::string_view text, Context& context, int32_t typmod) const {
  if (typmod < 0) return codec->parse(text, *this, context);
  // The fields of an interval also say what a bare number in it means.
  const Value value = oid == oid::kInterval ? builtin::ParseInterval(text, typmod, context)
                                            : codec->parse(text, *this, context);
  return ApplyTypmod(value, typmod, false, *context.arena);
}

Value Type::Receive(std::string_view bytes, Context& context, int32_t typmod) const {
  return ApplyTypmod(codec->receive(bytes, *this, context), typmod, false, *context.arena);
}

int32_t Type::EncodeTypmod(std::span<const int32_t> modifiers) const {
  if (modifiers.empty()) return kNoTypmod;
  if (typmod_rules == nullptr) {
    throw Error(sqlstate::kSyntaxError, "type modifier is not allowed for type \"{}\"", name);
  }
  return typmod_rules->encode(modifiers, is_array() ? BuiltinType(element) : *this);
}

Value Type::ApplyTypmod(Value value, int32_t typmod, bool is_explicit, Arena& arena) const {
  if (typmod < 0 || typmod_rules == nullptr || value.is_null()) return value;
  if (!is_array()) return typmod_rules->apply(value, typmod, is_explicit, arena);
  const ArrayView view(value);
  const std::span<Value> elements = view.Elements(arena);
  for (Value& item : elements) {
    if (!item.is_null()) item = typmod_rules->apply(item, typmod, is_explicit, arena);
  }
  return view.Rebuild(elements, view.dimensions(), arena);
}

std::string Type::Format(int32_t typmod) const {
  if (typmod < 0 || typmod_rules == nullptr) return sql_name;
  // The modifier goes before "with time zone" and before an array's brackets.
  const size_t split = std::min({sql_name.find(" with"), sql_name.find('['), sql_name.size()});
  std::string text = sql_name.substr(0, split);
  typmod_rules->print(typmod, text);
  return text.append(sql_name, split);
}

Type MakeEnumType(Oid type, std::string name, std::vector<EnumLabel> labels) {
  Type result = MakeUserType(type, std::move(name), TypeKind::kEnum, TypeCategory::kEnum);
  result.width = 8;
  result.length = 4;
  result.representation = oid::kAnyEnum;
  result.labels = std::move(labels);
  result.codec = &builtin::kEnumCodec;
  result.ordering = &builtin::kWordOrdering;
  return result;
}

Type MakeDomainType(Oid type, std::string name, const Type& base, int32_t base_typmod) {
  Type result = MakeUserType(type, std::move(name), TypeKind::kDomain, base.category);
  result.width = base.width;
  result.length = base.length;
  result.collation = base.collation;
  result.base = base.oid;
  result.base_typmod = base_typmod;
  result.representation = base.representation;
  if (base.is_wrapped()) result.extension = base.extension;
  result.codec = &builtin::kDomainCodec;
  result.ordering = base.ordering;
  return result;
}

Type MakeCompositeType(Oid type, std::string name, std::vector<Field> fields) {
  Type result = MakeUserType(type, std::move(name), TypeKind::kComposite, TypeCategory::kComposite);
  result.representation = oid::kRecord;
  result.fields = std::move(fields);
  result.codec = &builtin::kRecordCodec;
  result.ordering = &builtin::kRecordOrdering;
  return result;
}

Type MakeArrayType(Oid type, std::string name, const Type& element) {
  Type result = MakeUserType(type, std::move(name), TypeKind::kBase, TypeCategory::kArray);
  result.sql_name = element.sql_name + "[]";
  result.element = element.oid;
  result.collation = element.collation;
  result.representation = oid::kAnyArray;
  result.codec = &builtin::kArrayCodec;
  if (element.ordering != nullptr) result.ordering = &builtin::kArrayOrdering;
  result.typmod_rules = element.typmod_rules;
  return result;
}

const Type& TypeResolver::TypeOf(Oid type) const {
  const Type* found = FindBuiltinType(type);
  if (found == nullptr) found = FindUserType(type);
  if (found == nullptr) {
    throw Error(sqlstate::kUndefinedObject, "type with OID {} does not exist", type);
  }
  return *found;
}

const Type& TypeResolver::BaseTypeOf(Oid type) const {
  const Type* found = &TypeOf(type);
  while (found->is_domain()) found = &TypeOf(found->base);
  return *found;
}

}  // namespace throngdb::inline types_layer
