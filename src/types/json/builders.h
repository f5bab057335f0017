// Writes SQL values as JSON text.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "types/core/support.h"

namespace throngdb::builtin {

// The separator goes between the members of the outermost array or row.
void AppendAsJson(TypedValue source, Context& context, std::string& out,
                  std::string_view separator = ",");

struct JsonBuildRules {
  bool is_binary = false;  // The text is to become jsonb, whose errors read differently.
  bool absent_on_null = false;
  bool unique_keys = false;  // A key that is left out for its null value counts too.
};

std::string JsonArrayText(std::span<const TypedValue> elements, JsonBuildRules rules,
                          Context& context);

// Keys and values come in turn.
std::string JsonObjectText(std::span<const TypedValue> members, JsonBuildRules rules,
                           Context& context);

// The state of an aggregate that makes an array or an object. All zero is empty.
class JsonMemberList {
 public:
  // These take the call's arguments from `first` on.
  void AddElement(const Call& call, size_t first, JsonBuildRules rules, Arena& arena);
  void AddPair(const Call& call, size_t first, JsonBuildRules rules, Arena& arena);

  // Nothing if there was no row.
  std::optional<std::string> Finish() const;

 private:
  enum class Shape : uint8_t { kNone, kArray, kObject };

  StateBuffer text_;
  StateList keys_;  // Quoted, if they must be unique.
  Shape shape_;
  bool is_binary_;
};

}  // namespace throngdb::builtin
