#include "commands/indexes/text_rules.h"

#include <algorithm>

#include "base/error.h"
#include "binder/definitions.h"
#include "binder/tree/walk.h"
#include "commands/command_context.h"
#include "compiler/expressions.h"
#include "runtime/fibers/fiber.h"
#include "types/collations/collation.h"
#include "types/strings/caseless.h"

namespace throngdb::ddl {
namespace {

constexpr std::string_view kTextRulesOfFormat1 = "collator 153.120, CLDR 42.0, Unicode 15.0";

bool GoesBeyondAscii(const TypeResolver& types, Oid collation) {
  const Collation& rules = GetCollation(types.ActualCollation(collation));
  return rules.letters != LetterRules::kAscii || IsIcuCollation(rules.oid);
}

// Whether a value, or some element or field of it, passes the test.
bool HasPartOfType(const TypeResolver& types, Oid type, Oid collation,
                   FunctionRef<bool(Oid type, Oid collation)> test) {
  CheckStack();
  const Type& base = types.BaseTypeOf(type);
  if (base.is_array()) return HasPartOfType(types, base.element, collation, test);
  const auto in_field = [&](const Field& field) {
    return field.type != oid::kNone &&
           HasPartOfType(types, field.type, types.CollationOf(field), test);
  };
  return test(base.oid, collation) || std::ranges::any_of(base.fields, in_field);
}

// Whether format 1 had a wrong result for some arguments of this call.
bool WasMendedSinceFormat1(const TypeResolver& types, const Expr& call) {
  constexpr std::string_view kNames[] = {
      "timezone", "position",    "pg_size_pretty", "^", "pow", "power", "~", "~*", "!~",
      "!~*",      "textregexeq", "texticregexeq"};
  if (call.function == nullptr || call.function->oid >= kFirstUserOid || call.args.empty())
    return false;
  const std::string& name = call.function->name;
  const auto has_float = [&](const Expr* argument) {
    return argument != nullptr &&
           HasPartOfType(types, argument->type, oid::kNone, [](Oid type, Oid /*collation*/) {
             return type == oid::kFloat4 || type == oid::kFloat8;
           });
  };
  const bool prints_float = types.BaseTypeOf(call.type).category == TypeCategory::kString &&
                            std::ranges::any_of(call.args, has_float);
  const bool takes_pattern =
      name.starts_with("regexp_") || (name == "substring" && call.args[1]->type != oid::kInt4);
  return prints_float || takes_pattern || std::ranges::count(kNames, name) > 0;
}

bool AreStale(CommandContext& session, const Table& table, const Index& index) {
  const CatalogView& types = session.catalog();
  const std::string& made_with = types.Get<Database>(types.database()).text_rules;
  const std::string current = TextRulesVersion();
  if (made_with == current) return false;
  // Format 1 also lost collations on their way into routines and domains. So its keys can be stale
  // under its own ICU, but only if a collation can be seen in their expressions.
  const bool suspects_routines = !made_with.empty() || current != kTextRulesOfFormat1;
  const bool has_unicode = GoesBeyondAscii(types, oid::kDefaultCollation);
  const auto is_folded = [&](Oid type, Oid /*collation*/) {
    return has_unicode && IsCaseless(types.TypeOf(type).ordering);
  };
  for (const KeyColumn& key : index.keys) {
    if (!key.order.is_plain() || HasPartOfType(types, key.type, key.collation, is_folded))
      return true;
  }
  if (!index.has_expressions() && index.predicate.empty()) return false;

  const auto is_text = [&](Oid type, Oid collation) {
    return GoesBeyondAscii(types, collation) || is_folded(type, collation) ||
           (type == oid::kJsonb && IsIcuCollation(types.database_collation()));
  };
  const auto depends = [&](const Expr& part) {
    return (suspects_routines && part.site != nullptr && part.site->routine != oid::kNone) ||
           (made_with.empty() && WasMendedSinceFormat1(types, part)) ||
           HasPartOfType(types, part.type, part.collation, is_text);
  };
  ExpressionPlan planned;
  try {
    planned = PlanIndexKeys(session, table, index);
  } catch (const Error&) {
    return true;  // A rebuild will say what is wrong with it.
  }
  for (size_t i = 0; i < planned.values.size(); ++i) {
    const bool is_column = i < index.keys.size() && index.keys[i].column >= 0;
    if (!is_column && binder::FindPart(planned.values[i], depends) != nullptr) return true;
  }
  return false;
}

}  // namespace

bool HasStaleKeys(CommandContext& session, const Index& index) {
  return AreStale(session, session.catalog().Get<Table>(index.table), index);
}

bool HasStaleBounds(CommandContext& session, const Table& partitioned) {
  Index key;
  key.table = partitioned.oid;
  key.keys = partitioned.partition_key;
  return AreStale(session, partitioned, key);
}

}  // namespace throngdb::ddl
