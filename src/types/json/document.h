#pragma once

#include "types/json/jsonb.h"

namespace throngdb::builtin {

struct JsonMember;

// A json or a jsonb value, for the functions that read both alike.
class JsonDocument {
 public:
  JsonDocument(Value value, bool is_binary, Arena& arena)
      : value_(value), is_binary_(is_binary), arena_(&arena) {}

  // One of a call's arguments. The json type admits escapes that stand for no character of text.
  // A function that may decode strings refuses them, wherever in the document they are.
  enum class Strings : uint8_t { kDecoded, kUntouched };
  JsonDocument(const Call& call, size_t index, Strings strings = Strings::kDecoded)
      : JsonDocument(call[index], call.site.argument_types[index] == oid::kJsonb, call.arena()) {
    if (!is_binary_ && strings == Strings::kDecoded) CheckJsonEscapes(value_.AsBytes());
  }

  // Of the same type as the whole.
  Value value() const { return value_; }
  bool is_binary() const { return is_binary_; }
  JsonKind kind() const;

  // A scalar has none.
  std::vector<JsonMember> Members() const;
  size_t CountMembers() const;

  // What `Field` gives for the name of each. It reads the document only once.
  std::vector<std::optional<JsonDocument>> Fields(std::span<const throngdb::Field> fields) const;

  // Nothing unless this is an object, or an array, that has it. A negative index counts back.
  std::optional<JsonDocument> Field(std::string_view key) const;
  std::optional<JsonDocument> Element(int64_t index) const;

  std::string_view JsonText() const;

  // As `->>` gives it: a string loses its quotes, and null is SQL's.
  Value PlainText() const;

 private:
  JsonDocument Part(Value value) const { return {value, is_binary_, *arena_}; }

  Value value_;
  bool is_binary_;
  Arena* arena_;
};

struct JsonMember {
  std::string_view key;  // Empty in an array.
  JsonDocument document;
};

}  // namespace throngdb::builtin
