// The operators, functions and casts that read json and jsonb.

#include <algorithm>
#include <vector>

#include "runtime/fibers/fiber.h"
#include "types/core/builtin.h"
#include "types/core/pace.h"
#include "types/json/document.h"

namespace throngdb::builtin {
namespace {

Value FoundPart(const Call& call, const std::optional<JsonDocument>& part) {
  if (!part) return Value::Null();
  return call.site.result_type == oid::kText ? part->PlainText() : part->value();
}

Value JsonField(const Call& call) {
  return FoundPart(call, JsonDocument(call, 0).Field(call.Bytes(1)));
}

// To this operator, a jsonb scalar is an array of itself.
Value JsonElement(const Call& call) {
  const JsonDocument document(call, 0);
  const bool itself = document.is_binary() && !IsContainer(document.kind()) &&
                      (call.Int(1) == 0 || call.Int(1) == -1);
  return FoundPart(call, itself ? document : document.Element(call.Int(1)));
}

Value JsonAtPath(const Call& call) {
  const bool is_array = call.site.argument_types[1] == oid::kTextArray;
  const std::span<const Value> path =
      is_array ? ArrayView(call[1]).Elements(call.arena()) : call.arguments.subspan(1);
  if (std::ranges::any_of(path, &Value::is_null)) return Value::Null();
  std::optional<JsonDocument> part(std::in_place, call, 0);
  for (const Value step : path) {
    if (!part) break;
    YieldPoint();
    const std::optional<int32_t> index = ParseJsonIndex(step.AsBytes());
    part = index && part->kind() == JsonKind::kArray ? part->Element(*index)
                                                     : part->Field(step.AsBytes());
  }
  return FoundPart(call, part);
}

Value JsonTypeName(const Call& call) {
  return Value::Bytes(
      JsonKindName(JsonDocument(call, 0, JsonDocument::Strings::kUntouched).kind()));
}

// The messages for a scalar and for the other kind of container.
void RequireKind(const JsonDocument& document, JsonKind kind, std::string_view if_scalar,
                 std::string_view if_other) {
  if (document.kind() == kind) return;
  throw Error(sqlstate::kInvalidParameterValue, "{}",
              IsContainer(document.kind()) ? if_other : if_scalar);
}

std::vector<JsonMember> MembersOfKind(const JsonDocument& document, JsonKind kind,
                                      std::string_view if_scalar, std::string_view if_other) {
  RequireKind(document, kind, if_scalar, if_other);
  return document.Members();
}

Value JsonArrayLength(const Call& call) {
  const JsonDocument document(call, 0, JsonDocument::Strings::kUntouched);
  RequireKind(document, JsonKind::kArray, "cannot get array length of a scalar",
              "cannot get array length of a non-array");
  return Value::Int(static_cast<int64_t>(document.CountMembers()));
}

RowSource* JsonObjectKeys(const Call& call) {
  const std::string refusal = fmt::format("cannot call {}_object_keys on ", call.TypeOf(0).name);
  std::vector<Value> keys;
  for (const JsonMember& member : MembersOfKind(JsonDocument(call, 0), JsonKind::kObject,
                                                refusal + "a scalar", refusal + "an array")) {
    keys.push_back(Value::Bytes(member.key));
  }
  return ListRows(keys, call.arena());
}

RowSource* ListPairs(const Call& call, bool as_text) {
  const JsonDocument document(call, 0);
  const std::string refusal =
      fmt::format("cannot call jsonb_each{} on a non-object", as_text ? "_text" : "");
  std::vector<Value> rows;
  for (const JsonMember& member :
       document.is_binary()
           ? MembersOfKind(document, JsonKind::kObject, refusal, refusal)
           : MembersOfKind(document, JsonKind::kObject, "cannot deconstruct a scalar",
                           "cannot deconstruct an array as an object")) {
    YieldPoint();
    rows.push_back(Value::Bytes(member.key));
    rows.push_back(as_text ? member.document.PlainText() : member.document.value());
  }
  return ListRows(rows, call.arena());
}

RowSource* JsonEach(const Call& call) { return ListPairs(call, false); }
RowSource* JsonEachText(const Call& call) { return ListPairs(call, true); }

RowSource* JsonArrayElements(const Call& call) {
  const bool as_text = call.site.result_type == oid::kText;
  const JsonDocument document(
      call, 0, as_text ? JsonDocument::Strings::kDecoded : JsonDocument::Strings::kUntouched);
  const std::string refusal =
      document.is_binary()
          ? "cannot extract elements from "
          : fmt::format("cannot call json_array_elements{} on ", as_text ? "_text" : "");
  std::vector<Value> rows;
  for (const JsonMember& member :
       MembersOfKind(document, JsonKind::kArray, refusal + "a scalar",
                     refusal + (document.is_binary() ? "an object" : "a non-array"))) {
    YieldPoint();
    rows.push_back(FoundPart(call, member.document));
  }
  return ListRows(rows, call.arena());
}

// Tells whether one value contains another.
class Containment {
 public:
  // Only at the top does an array contain a bare scalar.
  bool Test(Jsonb whole, Jsonb part) {
    return whole.is_array() && part.is_scalar() ? SomeElementEncloses(whole, part)
                                                : Encloses(whole, part);
  }

 private:
  // Of two arrays at least this long, the scalars of one are sorted and then searched.
  static constexpr size_t kSortedFrom = 32;

  bool Encloses(Jsonb whole, Jsonb part) {
    pace_.Step(sizeof(Value));
    if (whole.kind() != part.kind()) return false;
    if (part.is_scalar()) return whole.Compare(part) == 0;
    CheckStack();
    if (part.is_array()) return EnclosesElements(whole, part);
    for (size_t i = 0; i < part.size(); ++i) {
      const std::optional<size_t> at = whole.Find(part.key(i));
      if (!at || !Encloses(whole[*at], part[i])) return false;
    }
    return true;
  }

  bool SomeElementEncloses(Jsonb array, Jsonb part) {
    for (size_t i = 0; i < array.size(); ++i) {
      if (Encloses(array[i], part)) return true;
    }
    return false;
  }

  bool EnclosesElements(Jsonb whole, Jsonb part) {
    const auto less = [&](Jsonb left, Jsonb right) {
      pace_.Step(sizeof(Value));
      return left.Compare(right) < 0;
    };
    const bool sorted = std::min(whole.size(), part.size()) >= kSortedFrom;
    std::vector<Jsonb> scalars;
    for (size_t i = 0; sorted && i < whole.size(); ++i) {
      if (whole[i].is_scalar()) scalars.push_back(whole[i]);
    }
    std::ranges::sort(scalars, less);
    for (size_t i = 0; i < part.size(); ++i) {
      if (sorted && part[i].is_scalar() ? !std::ranges::binary_search(scalars, part[i], less)
                                        : !SomeElementEncloses(whole, part[i])) {
        return false;
      }
    }
    return true;
  }

  Pace pace_;
};

Value JsonbContains(const Call& call) {
  return Value::Bool(Containment().Test(Jsonb(call[0]), Jsonb(call[1])));
}
Value JsonbContained(const Call& call) {
  return Value::Bool(Containment().Test(Jsonb(call[1]), Jsonb(call[0])));
}

bool HasKeyOrString(Jsonb whole, std::string_view key, Pace& pace) {
  pace.Step(sizeof(Value));
  for (size_t i = 0; whole.is_array() && i < whole.size(); ++i) {
    pace.Step(sizeof(Value));
    if (whole[i].IsString(key)) return true;
  }
  return whole.IsString(key) || whole.Find(key).has_value();
}

Value JsonbExists(const Call& call) {
  Pace pace;
  return Value::Bool(HasKeyOrString(Jsonb(call[0]), call.Bytes(1), pace));
}

bool SomeKeyIs(bool present, const Call& call) {
  Pace pace;
  return std::ranges::any_of(ArrayView(call[1]).Elements(call.arena()), [&](Value key) {
    return !key.is_null() && HasKeyOrString(Jsonb(call[0]), key.AsBytes(), pace) == present;
  });
}

Value JsonbExistsAny(const Call& call) { return Value::Bool(SomeKeyIs(true, call)); }
Value JsonbExistsAll(const Call& call) { return Value::Bool(!SomeKeyIs(false, call)); }

Value JsonbPretty(const Call& call) {
  std::string text;
  Jsonb(call[0]).PrintIndented(text);
  return call.Copy(text);
}

Value JsonToJsonb(const Call& call) { return Jsonb::Parse(call.Bytes(0), call.arena()).value(); }
Value JsonbToJson(const Call& call) {
  return Value::Bytes(JsonDocument(call[0], true, call.arena()).JsonText());
}

Value JsonbToScalar(const Call& call) {
  const Jsonb source(call[0]);
  const Type& target = CastTarget(call);
  if (source.kind() == JsonKind::kNull) return Value::Null();
  if (source.kind() != (target.oid == oid::kBool ? JsonKind::kBoolean : JsonKind::kNumber)) {
    throw Error(sqlstate::kInvalidParameterValue, "cannot cast jsonb {} to type {}",
                source.kind() == JsonKind::kNumber ? "numeric" : JsonKindName(source.kind()),
                target.sql_name);
  }
  if (target.oid == oid::kBool) return Value::Int(source.scalar()[0]);
  return CastValue(Value::Bytes(source.scalar()), oid::kNumeric, target.oid, call.context);
}

constexpr FunctionEntry kJsonAccessFunctions[] = {
    {"->(json|jsonb, text) $1", JsonField},
    {"->>(json|jsonb, text) text", JsonField},
    {"->(json|jsonb, int4) $1", JsonElement},
    {"->>(json|jsonb, int4) text", JsonElement},
    {"#>(json|jsonb, text[]) $1", JsonAtPath},
    {"#>>(json|jsonb, text[]) text", JsonAtPath},
    {"json_extract_path(json, variadic text) json", JsonAtPath},
    {"jsonb_extract_path(jsonb, variadic text) jsonb", JsonAtPath},
    {"json_extract_path_text(json, variadic text) text", JsonAtPath},
    {"jsonb_extract_path_text(jsonb, variadic text) text", JsonAtPath},
    {"json_typeof(json) text", JsonTypeName},
    {"jsonb_typeof(jsonb) text", JsonTypeName},
    {"json_array_length(json) int4", JsonArrayLength},
    {"jsonb_array_length(jsonb) int4", JsonArrayLength},
    {"json_object_keys(json) setof text", JsonObjectKeys},
    {"jsonb_object_keys(jsonb) setof text", JsonObjectKeys},
    {"json_each(json) table(key text, value json)", JsonEach},
    {"jsonb_each(jsonb) table(key text, value jsonb)", JsonEach},
    {"json_each_text(json) table(key text, value text)", JsonEachText},
    {"jsonb_each_text(jsonb) table(key text, value text)", JsonEachText},
    {"json_array_elements(json) table(value json)", JsonArrayElements},
    {"jsonb_array_elements(jsonb) table(value jsonb)", JsonArrayElements},
    {"json_array_elements_text(json) table(value text)", JsonArrayElements},
    {"jsonb_array_elements_text(jsonb) table(value text)", JsonArrayElements},
    {"@>(jsonb, jsonb) bool index contains", JsonbContains},
    {"jsonb_contains(jsonb, jsonb) bool", JsonbContains},
    {"<@(jsonb, jsonb) bool index contained_in", JsonbContained},
    {"jsonb_contained(jsonb, jsonb) bool", JsonbContained},
    {"?(jsonb, text) bool index has_key", JsonbExists},
    {"jsonb_exists(jsonb, text) bool", JsonbExists},
    {"?|(jsonb, text[]) bool index has_any_key", JsonbExistsAny},
    {"jsonb_exists_any(jsonb, text[]) bool", JsonbExistsAny},
    {"?&(jsonb, text[]) bool index has_all_keys", JsonbExistsAll},
    {"jsonb_exists_all(jsonb, text[]) bool", JsonbExistsAll},
    {"jsonb_pretty(jsonb) text", JsonbPretty},
};

constexpr CastEntry kJsonCasts[] = {
    {"json -> jsonb assignment", JsonToJsonb},
    {"jsonb -> json assignment", JsonbToJson},
    {"jsonb -> bool|numeric|int2|int4|int8|float4|float8 explicit", JsonbToScalar},
};

}  // namespace

void AddJsonFunctions(Registry& registry) {
  registry.Add(kJsonAccessFunctions);
  registry.Add(kJsonCasts);
}

}  // namespace throngdb::builtin
