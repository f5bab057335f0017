#include "types/json/document.h"

#include "runtime/fibers/fiber.h"

namespace throngdb::builtin {

JsonKind JsonDocument::kind() const {
  return is_binary_ ? Jsonb(value_).kind() : JsonReader(value_.AsBytes()).Peek();
}

std::vector<JsonMember> JsonDocument::Members() const {
  std::vector<JsonMember> members;
  if (is_binary_) {
    const Jsonb whole(value_);
    CheckArraySize(whole.size());
    for (size_t i = 0; i < whole.size(); ++i) {
      YieldPoint();
      members.push_back({whole.is_object() ? whole.key(i) : "", Part(whole[i].value())});
    }
  } else if (JsonReader reader(value_.AsBytes()); IsContainer(reader.Peek())) {
    reader.ReadMembers([&](std::string_view quoted_key) {
      CheckArraySize(members.size());
      members.push_back({quoted_key.empty() ? "" : arena_->Copy(UnquoteJson(quoted_key)),
                         Part(Value::Bytes(reader.Skip()))});
    });
  }
  return members;
}

size_t JsonDocument::CountMembers() const {
  if (is_binary_) return Jsonb(value_).size();
  size_t count = 0;
  if (JsonReader reader(value_.AsBytes()); IsContainer(reader.Peek())) {
    reader.ReadMembers([&](std::string_view /*quoted_key*/) {
      reader.Skip();
      ++count;
    });
  }
  return count;
}

std::vector<std::optional<JsonDocument>> JsonDocument::Fields(
    std::span<const throngdb::Field> fields) const {
  std::vector<std::optional<JsonDocument>> found(fields.size());
  if (is_binary_) {
    for (size_t i = 0; i < fields.size(); ++i) found[i] = Field(fields[i].name);
  } else if (JsonReader reader(value_.AsBytes()); reader.Peek() == JsonKind::kObject) {
    reader.ReadMembers([&](std::string_view quoted_key) {
      YieldPoint();
      const std::string key = UnquoteJson(quoted_key);
      const JsonDocument part = Part(Value::Bytes(reader.Skip()));
      for (size_t i = 0; i < fields.size(); ++i) {
        if (fields[i].name == key) found[i] = part;
      }
    });
  }
  return found;
}

std::optional<JsonDocument> JsonDocument::Field(std::string_view key) const {
  std::optional<JsonDocument> found;
  if (is_binary_) {
    if (const auto index = Jsonb(value_).Find(key)) found = Part(Jsonb(value_)[*index].value());
  } else if (JsonReader reader(value_.AsBytes()); reader.Peek() == JsonKind::kObject) {
    reader.ReadMembers([&](std::string_view quoted_key) {
      const std::string_view text = reader.Skip();
      if (UnquoteJson(quoted_key) == key) found = Part(Value::Bytes(text));
    });
  }
  return found;
}

std::optional<JsonDocument> JsonDocument::Element(int64_t index) const {
  if (kind() != JsonKind::kArray) return std::nullopt;
  if (index < 0) index += static_cast<int64_t>(CountMembers());
  std::optional<JsonDocument> found;
  if (is_binary_) {
    const Jsonb whole(value_);
    if (index >= 0 && index < std::ssize(whole)) found = Part(whole[index].value());
  } else {
    JsonReader reader(value_.AsBytes());
    reader.ReadMembers([&](std::string_view /*quoted_key*/) {
      const std::string_view text = reader.Skip();
      if (index-- == 0) found = Part(Value::Bytes(text));
    });
  }
  return found;
}

std::string_view JsonDocument::JsonText() const {
  if (!is_binary_) return value_.AsBytes();
  std::string text;
  Jsonb(value_).Print(text);
  return arena_->Copy(text);
}

Value JsonDocument::PlainText() const {
  if (kind() == JsonKind::kNull) return Value::Null();
  if (kind() != JsonKind::kString) return Value::Bytes(TrimSpace(JsonText()));
  return Value::Bytes(is_binary_ ? Jsonb(value_).scalar()
                                 : arena_->Copy(UnquoteJson(TrimSpace(value_.AsBytes()))));
}

}  // namespace throngdb::builtin
