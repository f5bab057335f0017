#include "types/sqljson/extraction.h"

#include <memory>
#include <string>

#include "types/core/deferred.h"
#include "types/core/input_errors.h"
#include "types/json/records.h"
#include "types/numbers/numbers.h"
#include "types/sqljson/bodies.h"

namespace throngdb::builtin {
namespace {

PathItem PassedItem(Value value, const Type& type, Context& context) {
  Arena& arena = *context.arena;
  if (value.is_null()) return PathItem(Jsonb::Null());
  switch (type.oid) {
    case oid::kJsonb:
      return PathItem(Jsonb(value));
    case oid::kJson:
      return PathItem(Jsonb::Parse(value.AsBytes(), arena));
    case oid::kBool:
      return PathItem::OfBool(value.AsBool());
    case oid::kText:
    case oid::kVarchar:
      return PathItem::OfString(value.AsBytes(), arena);
    case oid::kInt2:
    case oid::kInt4:
    case oid::kInt8:
      return PathItem::OfInteger(value.AsInt(), arena);
    case oid::kFloat4:
    case oid::kFloat8:
      return PassedItem(CastValue(value, type.oid, oid::kNumeric, context),
                        BuiltinType(oid::kNumeric), context);
    case oid::kNumeric:
      // JSON has no number for NaN or an infinity.
      return IsFinite(value) ? PathItem::OfNumber(value, arena)
                             : PathItem::OfString(ToText(value, type, context), arena);
    default:
      if (type.category == TypeCategory::kDateTime) {
        return PathItem::OfMoment(value, type.oid, context);
      }
      throw Error(sqlstate::kInvalidParameterValue,
                  "could not convert value of type {} to jsonpath", type.sql_name);
  }
}

}  // namespace

PathVariables PassedVariables(const Call& call, size_t first) {
  const size_t count = (call.size() - first) / 2;
  auto* list = reinterpret_cast<PathVariable*>(call.arena().Allocate(count * sizeof(PathVariable)));
  for (size_t i = 0, name = first; i < count; ++i, name += 2) {
    const Type& type = call.context.types->BaseTypeOf(call.site.argument_types[name + 1]);
    std::construct_at(
        list + i, PathVariable{call.Bytes(name), PassedItem(call[name + 1], type, call.context)});
  }
  return {.list = {list, count}};
}

JsonExtraction::JsonExtraction(const Call& call, size_t first, Oid type, std::string_view column)
    : options_(JsonOptions::From(call[first])),
      path_(call[first + JsonArgument::kPath]),
      on_empty_{options_.on_empty, call[first + JsonArgument::kOnEmpty],
                call.site.argument_types[first + JsonArgument::kOnEmpty] == oid::kInternal,
                "ON EMPTY"},
      on_error_{options_.on_error, call[first + JsonArgument::kOnError],
                call.site.argument_types[first + JsonArgument::kOnError] == oid::kInternal,
                "ON ERROR"},
      type_(call.context.TypeOf(type)),
      column_(column) {}

template <typename Convert>
std::optional<Value> JsonExtraction::Try(Convert convert) const {
  try {
    return convert();
  } catch (const Error& error) {
    if (!is_silent() || !IsAboutInput(error)) throw;
    return std::nullopt;
  }
}

Value JsonExtraction::From(Value document, const PathVariables& variables, Context& context) const {
  const PathEnvironment environment{context, is_silent(), true};
  std::optional<Value> result;
  if (document.is_null() || path_.is_null()) {
    result = Try([&] { return FromJsonb(Value::Null(), context); });
  } else if (options_.role == JsonOptions::Role::kExists) {
    if (const auto exists = PathExists(JsonPath(path_), Jsonb(document), variables, environment)) {
      result = Try([&] { return FromBool(Value::Bool(*exists), context); });
    }
  } else if (PathItems items;
             QueryPath(JsonPath(path_), Jsonb(document), variables, environment, items)) {
    if (items.empty()) return FallBack(on_empty_, context);
    result = FromItems(items, environment);
  }
  return result ? *result : FallBack(on_error_, context);
}

std::optional<Value> JsonExtraction::FromItems(std::span<const PathItem> items,
                                               const PathEnvironment& environment) const {
  Context& context = environment.context;
  const bool is_query = options_.role == JsonOptions::Role::kQuery;
  if (options_.wrapper == JsonOptions::Wrapper::kUnconditional ||
      (options_.wrapper == JsonOptions::Wrapper::kConditional && items.size() > 1)) {
    return Try([&] { return FromJsonb(WrapInArray(items, *context.arena).value(), context); });
  }
  if (items.size() == 1 && is_query) {
    return Try([&] { return FromJsonb(items[0].ToJsonb(*context.arena).value(), context); });
  }
  if (items.size() == 1 && items[0].json().is_scalar()) {
    return Try([&] { return FromScalar(items[0], context); });
  }
  if (is_silent()) return std::nullopt;
  const std::string place = !column_.empty() ? fmt::format("for column \"{}\"", column_)
                            : is_query       ? "in JSON_QUERY"
                                             : "in JSON_VALUE";
  throw Error(
      items.size() > 1 ? sqlstate::kMoreThanOneSqlJsonItem : sqlstate::kSqlJsonScalarRequired,
      "JSON path expression {} must return single {}", place,
      is_query ? "item when no wrapper is requested" : "scalar item")
      .Hint(is_query ? "Use the WITH WRAPPER clause to wrap SQL/JSON items into an array." : "");
}

Value JsonExtraction::FromScalar(const PathItem& item, Context& context) const {
  Arena& arena = *context.arena;
  if (item.Is(JsonKind::kNull)) return FromJsonb(Value::Null(), context);
  std::string_view text;
  if (type_.oid == oid::kJson || type_.oid == oid::kJsonb) {
    text = JsonDocument(item.ToJsonb(arena).value(), true, arena).JsonText();
  } else if (item.is_moment()) {
    text = arena.Copy(ToText(item.MomentValue(arena), BuiltinType(item.moment().type), context));
  } else if (item.Is(JsonKind::kBoolean) && !type_.is_domain()) {
    text = item.truth() ? "t" : "f";
  } else {
    return FromJsonb(item.json().value(), context);
  }
  return type_.Parse(text, context, options_.typmod);
}

Value JsonExtraction::FromJsonb(Value json, Context& context) const {
  if (json.is_null()) {
    CheckDomains(type_, json, context);
    return json;
  }
  const Jsonb source(json);
  if (options_.omit_quotes && source.kind() == JsonKind::kString) {
    return type_.Parse(source.scalar(), context, options_.typmod);
  }
  if (type_.oid == oid::kJsonb) return json;
  const JsonDocument document(json, true, *context.arena);
  const Type& base = context.types->BaseTypeOf(type_.oid);
  if (options_.omit_quotes || (!base.is_array() && !base.is_row())) {
    return type_.Parse(document.JsonText(), context, options_.typmod);
  }
  return ContainerFromJson(document, type_, options_.typmod, context);
}

Value JsonExtraction::FromBool(Value truth, Context& context) const {
  if (type_.oid == oid::kBool || truth.is_null() ||
      context.types->BaseTypeOf(type_.oid).oid == oid::kInt4) {
    CheckDomains(type_, truth, context);
    return truth;
  }
  return FromJsonb(PathItem::OfBool(truth.AsBool()).json().value(), context);
}

Value JsonExtraction::FallBack(const Fallback& fallback, Context& context) const {
  using Behavior = JsonOptions::Behavior;
  const Behavior behavior = fallback.behavior;
  if (behavior == Behavior::kError) {
    throw Error(sqlstate::kNoSqlJsonItem, "no SQL/JSON item found for specified path{}",
                column_.empty() ? "" : fmt::format(" of column \"{}\"", column_));
  }
  Value value = fallback.is_deferred ? Deferred::From(fallback.value).Compute() : fallback.value;
  if (behavior == Behavior::kDefault) return value;
  const bool is_truth = behavior == Behavior::kTrue || behavior == Behavior::kFalse;
  if (is_truth) value = Value::Bool(behavior == Behavior::kTrue);
  if (behavior == Behavior::kEmptyArray || behavior == Behavior::kEmptyObject) {
    value = Jsonb::Parse(behavior == Behavior::kEmptyArray ? "[]" : "{}", *context.arena).value();
  }
  try {
    return is_truth || behavior == Behavior::kDefaultBool ? FromBool(value, context)
                                                          : FromJsonb(value, context);
  } catch (const Error& error) {
    if (!is_silent() || !IsAboutInput(error)) throw;
    throw Error(sqlstate::kDatatypeMismatch,
                "could not coerce {} expression ({}) to the RETURNING type", fallback.clause,
                throngdb::SpellingOf(behavior))
        .Detail(error.what());
  }
}

Value ExtractFromJson(const Call& call) {
  return JsonExtraction(call, 0, call.site.result_type)
      .From(call[JsonArgument::kDocument], PassedVariables(call, JsonArgument::kCount),
            call.context);
}

}  // namespace throngdb::builtin
