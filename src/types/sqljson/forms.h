// SQL/JSON in a bound tree: each construct is a call of a function that SQL cannot name.
//
// The first argument of each is a constant, its `JsonOptions`. The types of the rest are any that
// the binder has let through.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

#include "base/bytes.h"
#include "types/core/function.h"

namespace throngdb::inline types_layer {

// With the arguments after the options.
enum class JsonForm : uint8_t {
  kInput,            // (value): an argument of another form, turned into json or jsonb.
  kIsJson,           // (value)
  kParse,            // (value)
  kScalar,           // (value)
  kSerialize,        // (value)
  kObject,           // (key, value, ...)
  kArray,            // (value, ...)
  kObjectAggregate,  // (key, value)
  kArrayAggregate,   // (value)
  kExtract,          // (path, on empty, on error, document, variables)
  kTable,            // (document, entries, variables)
};

// Where the arguments of an extraction are, counted from its options. A variable is a name and a
// value. Each entry of JSON_TABLE is an extraction that has its name in place of the document. The
// first is the outermost path. After a path come its columns, and then the paths nested in it.
struct JsonArgument {
  static constexpr size_t kPath = 1;
  static constexpr size_t kOnEmpty = 2;  // The value of DEFAULT, which may be `Deferred`.
  static constexpr size_t kOnError = 3;
  static constexpr size_t kDocument = 4;
  static constexpr size_t kName = 4;
  static constexpr size_t kCount = 5;

  static constexpr size_t kTableDocument = 1;
  static constexpr size_t kFirstEntry = 2;
};

// The clauses of one construct. Stored in definitions, byte for byte.
struct JsonOptions {
  enum class Role : uint8_t { kExists, kValue, kQuery, kOrdinality, kNested };
  enum class Item : uint8_t { kValue, kScalar, kArray, kObject };
  enum class Wrapper : uint8_t { kNone, kConditional, kUnconditional };
  enum class Behavior : uint8_t {
    kNull,
    kError,
    kTrue,
    kFalse,
    kUnknown,
    kEmptyArray,
    kEmptyObject,
    kDefault,      // Its value has the result's type,
    kDefaultJson,  // or is jsonb,
    kDefaultBool,  // or is a boolean.
  };

  static JsonOptions From(Value value) { return Load<JsonOptions>(value.AsBytes().data()); }
  Value ToValue(Arena& arena) const { return Value::Bytes(arena.Copy(BytesOf(*this))); }

  int32_t typmod = kNoTypmod;  // Of the result.
  uint32_t entries = 0;        // Within JSON_TABLE, or below one of its paths.
  Role role = Role::kValue;
  Item item = Item::kValue;
  Wrapper wrapper = Wrapper::kNone;
  Behavior on_empty = Behavior::kNull;
  Behavior on_error = Behavior::kNull;
  bool omit_quotes = false;
  bool absent_on_null = false;
  bool unique_keys = false;
  bool format_json = false;  // It was written.
  bool encoding = false;     // So was ENCODING UTF8.
  uint8_t unused[2] = {};
};
static_assert(std::has_unique_object_representations_v<JsonOptions>);

// As SQL spells it: "EMPTY ARRAY".
std::string_view SpellingOf(JsonOptions::Behavior behavior);

// Its name is the form's keyword in lower case. Whether a construct is immutable depends on its
// arguments, so there is a stable function for each form too.
const Function& JsonFormFunction(JsonForm form, bool is_immutable);

// Null if no form has that name.
const Function* FindJsonFormFunction(std::string_view name, bool is_immutable);

// Nothing for any other function, or for null.
std::optional<JsonForm> JsonFormOf(const Function* function);

}  // namespace throngdb::inline types_layer
