#include "system/functions/partition_definitions.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <vector>

#include "binder/definitions.h"
#include "catalog/partitions.h"
#include "deparse/deparse.h"
#include "system/functions/names.h"
#include "types/collations/collation.h"
#include "types/core/support.h"
#include "types/strings/quoting.h"

namespace throngdb::system {
namespace {

std::string BoundText(StatementContext& session, const KeyColumn& key, const BoundValue& bound) {
  if (bound.kind != BoundValue::Kind::kValue)
    return bound.kind == BoundValue::Kind::kMinimum ? "MINVALUE" : "MAXVALUE";
  const Value value = bound.value.get();
  if (value.is_null()) return "NULL";
  if (key.type == oid::kBool) return value.AsBool() ? "true" : "false";
  std::string text = builtin::ToText(value, session.catalog().TypeOf(key.type), session.context());
  if (builtin::IsDigit(text[0]) &&
      (key.type == oid::kInt4 ||
       (key.type == oid::kNumeric && text.find('.') != std::string::npos)))
    return text;
  std::string quoted;
  builtin::AppendQuoted(text, '\'', quoted);
  return quoted;
}

std::string BoundList(StatementContext& session, const Table& parent,
                      std::span<const BoundValue> values) {
  std::vector<std::string> texts;
  for (const BoundValue& value : values)
    texts.push_back(BoundText(
        session, parent.partition_key[std::min(texts.size(), parent.partition_key.size() - 1)],
        value));
  return fmt::format("({})", fmt::join(texts, ", "));
}

using Tests = std::vector<std::string>;

std::string Joined(const Tests& tests, std::string_view conjunction) {
  return tests.size() > 1 ? fmt::format("({})", fmt::join(tests, conjunction))
                          : fmt::to_string(fmt::join(tests, ""));
}

// Writes the tests that one level's bounds stand for. Each list is a conjunction.
class BoundTests {
 public:
  BoundTests(StatementContext& session, const Table& parent)
      : session_(session), parent_(parent), key_(parent.partition_key) {}

  Tests Of(const PartitionBound& bound) const {
    if (bound.is_default) return OfDefault();
    if (parent_.partition_strategy == PartitionStrategy::kList) return OfList(bound.values);
    if (parent_.partition_strategy == PartitionStrategy::kHash) {
      Tests parts;
      for (size_t i = 0; i < key_.size(); ++i) parts.push_back(Part(i));
      return {fmt::format("satisfies_hash_partition('{}'::oid, {}, {}, {})", parent_.oid,
                          bound.modulus, bound.remainder, fmt::join(parts, ", "))};
    }
    Tests tests = NotNull();
    std::ranges::move(OfRange(bound), std::back_inserter(tests));
    return tests;
  }

 private:
  std::string Part(size_t i) const {
    if (key_[i].column >= 0) return KeyText(session_, parent_, key_[i], false);
    return DeparseExpression(session_, key_[i].expression,
                             {.use = ExpressionUse::kIndexKey, .table = &parent_}, false);
  }

  std::string Constant(size_t i, const BoundValue& value) const {
    std::string text = BoundText(session_, key_[i], value);
    if (text.starts_with('\'')) text += "::" + FormatType(session_, key_[i].type, key_[i].typmod);
    if (NamesCollation(session_, parent_, key_[i]))
      text += " COLLATE " + QuoteIdentifier(CollationName(key_[i].collation));
    return text;
  }

  std::string Compared(size_t i, std::string_view symbol, const BoundValue& value) const {
    return fmt::format("({} {} {})", Part(i), symbol, Constant(i, value));
  }

  Tests NotNull() const {
    Tests tests;
    for (size_t i = 0; i < key_.size(); ++i)
      tests.push_back(fmt::format("({} IS NOT NULL)", Part(i)));
    return tests;
  }

  Tests OfList(std::span<const BoundValue> values) const {
    Tests constants;
    for (const BoundValue& value : values) {
      if (!value.value.get().is_null()) constants.push_back(Constant(0, value));
    }
    const std::string is_null = fmt::format("({} IS NULL)", Part(0));
    if (constants.empty()) return {is_null};
    const std::string among =
        constants.size() == 1
            ? fmt::format("({} = {})", Part(0), constants[0])
            : fmt::format("({} = ANY (ARRAY[{}]))", Part(0), fmt::join(constants, ", "));
    return constants.size() < values.size() ? Tests{Joined({is_null, among}, " OR ")}
                                            : Tests{NotNull()[0], among};
  }

  Tests OfRange(const PartitionBound& bound) const {
    Tests tests;
    size_t first = 0;
    for (; IsValue(bound.values[first]) && IsValue(bound.upper[first]) &&
           bound.values[first].value.get().Identical(bound.upper[first].value.get());
         ++first)
      tests.push_back(Compared(first, "=", bound.values[first]));
    for (const bool is_lower : {true, false}) {
      const Tests choices = OfEnd(is_lower ? bound.values : bound.upper, first, is_lower);
      if (!choices.empty()) tests.push_back(Joined(choices, " OR "));
    }
    return tests;
  }

  // One alternative for each part of the key that may be the first to differ from the end.
  Tests OfEnd(std::span<const BoundValue> end, size_t first, bool is_lower) const {
    Tests choices;
    Tests equal;
    for (size_t i = first; i < end.size() && IsValue(end[i]); ++i) {
      const BoundValue::Kind next =
          i + 1 < end.size() ? end[i + 1].kind : BoundValue::Kind::kMinimum;
      const bool inclusive =
          next == (is_lower ? BoundValue::Kind::kMinimum : BoundValue::Kind::kMaximum);
      equal.push_back(
          Compared(i, fmt::format("{}{}", is_lower ? ">" : "<", inclusive ? "=" : ""), end[i]));
      choices.push_back(Joined(equal, " AND "));
      equal.back() = Compared(i, "=", end[i]);
    }
    return choices;
  }

  Tests OfDefault() const {
    const bool is_list = parent_.partition_strategy == PartitionStrategy::kList;
    std::vector<BoundValue> values;
    Tests ranges;
    for (const Oid sibling : PartitionsOf(session_.catalog(), parent_).all()) {
      const PartitionBound& bound = session_.catalog().Get<Table>(sibling).bound;
      if (bound.is_default) continue;
      if (is_list) {
        std::ranges::copy(bound.values, std::back_inserter(values));
      } else {
        const Tests range = OfRange(bound);
        ranges.push_back(range.empty() ? "true" : Joined(range, " AND "));
      }
    }
    if (values.empty() && ranges.empty()) return {};
    std::ranges::sort(values, [&](const BoundValue& left, const BoundValue& right) {
      const Value one = left.value.get();
      const Value other = right.value.get();
      return !one.is_null() && (other.is_null() || key_[0].order.Compare(one, other) < 0);
    });
    Tests others = is_list ? OfList(values) : NotNull();
    if (!is_list) others.push_back(Joined(ranges, " OR "));
    return {fmt::format("(NOT {})", Joined(others, " AND "))};
  }

  static bool IsValue(const BoundValue& bound) { return bound.kind == BoundValue::Kind::kValue; }

  StatementContext& session_;
  const Table& parent_;
  std::span<const KeyColumn> key_;
};

}  // namespace

std::string PartitionBoundText(StatementContext& session, const Table& partition) {
  const auto* parent = session.catalog().Find<Table>(partition.parent);
  if (parent == nullptr) return {};
  const PartitionBound& bound = partition.bound;
  if (bound.is_default) return "DEFAULT";
  if (parent->partition_strategy == PartitionStrategy::kHash)
    return fmt::format("FOR VALUES WITH (modulus {}, remainder {})", bound.modulus,
                       bound.remainder);
  if (parent->partition_strategy == PartitionStrategy::kList)
    return "FOR VALUES IN " + BoundList(session, *parent, bound.values);
  return fmt::format("FOR VALUES FROM {} TO {}", BoundList(session, *parent, bound.values),
                     BoundList(session, *parent, bound.upper));
}

std::string PartitionConditionText(StatementContext& session, const Table& partition) {
  Tests tests;
  for (const Table* level = &partition; level->parent != 0;) {
    const PartitionBound& bound = level->bound;
    level = &session.catalog().Get<Table>(level->parent);
    const Tests own = BoundTests(session, *level).Of(bound);
    tests.insert(tests.begin(), own.begin(), own.end());
  }
  return Joined(tests, " AND ");
}

}  // namespace throngdb::system
