// JSON as text.
//
// The reader is ours because the json type keeps what libraries drop or refuse: each value's exact
// text, numbers of any size, and escapes that stand for no character.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/function_ref.h"
#include "types/core/pace.h"

namespace throngdb::builtin {

// In the order in which jsonb sorts them. Stored in tables.
enum class JsonKind : uint8_t { kNull = 1, kString, kNumber, kBoolean, kArray, kObject };

constexpr bool IsContainer(JsonKind kind) { return kind >= JsonKind::kArray; }

// As json_typeof gives it.
std::string_view JsonKindName(JsonKind kind);

// Throws 22P02 at the first thing that is not JSON.
class JsonReader {
 public:
  explicit JsonReader(std::string_view text) : rest_(text) {}

  // Of the next value.
  JsonKind Peek();

  // Returns the next value's text.
  std::string_view Skip();

  // The next value must be an array or an object. `read_member` must read one value. It gets the
  // key with its quotes, or nothing in an array.
  void ReadMembers(FunctionRef<void(std::string_view quoted_key)> read_member);

  // Throws if anything is left.
  void Finish();

 private:
  // Empty at the end.
  std::string_view NextToken();
  size_t StringBytes();
  bool Accept(std::string_view punctuation);
  Error Expected(std::string_view what);

  std::string_view rest_;
  Pace pace_;
};

// Takes a string as `JsonReader` returned it. Throws if an escape stands for no character of text.
std::string UnquoteJson(std::string_view quoted);

// Throws as `UnquoteJson` would for any string in this valid JSON.
void CheckJsonEscapes(std::string_view json);

void AppendJsonString(std::string_view text, std::string& out);

}  // namespace throngdb::builtin
