// What USING names: a way to turn rows and conditions into the keys of a B+tree.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "indexes/key_part.h"
#include "indexes/key_search.h"
#include "indexes/operator_class.h"

namespace throngdb::inline indexes_layer {

// A test of one column against a value that is not null. The column's class serves it.
struct KeyCondition {
  size_t column = 0;
  IndexTest test = IndexTest::kNone;
  Value operand;
};

// For a method that lists a row under any number of keys. Each part has its `key_class`.
struct KeyScheme {
  // Sorted and distinct. `values` has one for each part, or none if the index leaves the row out.
  std::vector<std::string> (*keys_of)(std::span<const KeyPart> parts,
                                      std::span<const Value> values);
  // Where the rows that meet all of the conditions are.
  KeySearch (*search_for)(std::span<const KeyPart> parts, std::span<const KeyCondition> conditions);
};

// A parameter of WITH (...). It is checked, stored and shown.
struct IndexParameter {
  std::string_view name;
  bool is_boolean = false;  // Otherwise an integer.
  int32_t min = 0;
  int32_t max = INT32_MAX;
};

struct IndexMethod {
  // Then that key is the `KeyPart`s one after another, and serves comparisons by their orders. The
  // planner and the executor deal with it directly, so a point query makes no call through here.
  bool has_one_key() const { return scheme == nullptr; }

  Oid oid = oid::kNone;
  std::string_view name;

  bool can_order = false;  // It takes ASC, DESC and NULLS, and its keys follow their collation.
  bool can_be_unique = false;
  bool can_have_several_columns = false;
  bool can_include = false;
  bool can_cluster = false;

  Oid entry_type = oid::kNone;  // What pg_attribute shows for its columns, if not their own types.
  std::span<const IndexParameter> parameters;
  std::span<const OperatorClass> classes;
  const KeyScheme* scheme = nullptr;
};

// Constraints and partition keys rest on these.
extern const IndexMethod kBtreeMethod;
extern const IndexMethod kHashMethod;

}  // namespace throngdb::inline indexes_layer
