// The layout of jsonb.
//
// A value is its `JsonKind` in one byte, and then:
//   null              nothing
//   boolean           one byte, 0 or 1
//   string            UTF-8
//   number            a numeric
//   array, object     the children, the offset at which each ends (uint32), and their count
//   (uint32)
// An object's children are keys (strings) and values in turn, with shorter keys first. Every child
// is a whole value, so taking one out copies nothing.
#pragma once

#include <optional>
#include <vector>

#include "types/core/pace.h"
#include "types/core/support.h"
#include "types/json/text.h"

namespace throngdb::builtin {

class Jsonb {
 public:
  explicit Jsonb(Value value) : bytes_(value.AsBytes()) {}

  static Jsonb Null() { return Jsonb(Value::Bytes("\1")); }
  static Jsonb Parse(std::string_view text, Arena& arena);

  Value value() const { return Value::Bytes(bytes_); }
  JsonKind kind() const { return static_cast<JsonKind>(bytes_[0]); }
  bool is_array() const { return kind() == JsonKind::kArray; }
  bool is_object() const { return kind() == JsonKind::kObject; }
  bool is_scalar() const { return !IsContainer(kind()); }

  std::string_view scalar() const { return bytes_.substr(1); }
  bool IsString(std::string_view text) const {
    return kind() == JsonKind::kString && scalar() == text;
  }

  // The elements of an array, or the values of an object. A scalar has none.
  size_t size() const { return is_scalar() ? 0 : children() / (is_object() ? 2 : 1); }
  Jsonb operator[](size_t index) const { return Child(is_object() ? 2 * index + 1 : index); }
  std::string_view key(size_t index) const { return Child(2 * index).scalar(); }

  // The index of a key. Nothing unless this is an object that has it.
  std::optional<size_t> Find(std::string_view wanted) const;

  int Compare(Jsonb other) const;

  void Print(std::string& out) const { Print(std::nullopt, out); }
  void PrintIndented(std::string& out) const { Print(0, out); }

 private:
  size_t children() const { return Load<uint32_t>(bytes_.end() - 4); }
  Jsonb Child(size_t index) const;
  void Print(std::optional<size_t> indent, std::string& out) const;

  std::string_view bytes_;
};

// Builds one value. In an object, add each key before its value; of equal keys the last stays.
class JsonbWriter {
 public:
  void Begin(JsonKind container);
  void End();
  void AddScalar(JsonKind kind, std::string_view bytes);
  void AddKey(std::string_view key) { AddScalar(JsonKind::kString, key); }
  void Add(Jsonb value) { AddScalar(value.kind(), value.scalar()); }

  // Adds one of a container's members, with its key if it has one.
  void AddMember(Jsonb container, size_t index);

  Value Finish(Arena& arena) const { return Value::Bytes(arena.Copy(bytes_)); }

 private:
  struct Open {
    size_t start;
    size_t first_child;  // In `ends_`.
  };

  void SortMembers(const Open& object);

  std::string bytes_;
  std::vector<Open> open_;
  std::vector<uint32_t> ends_;  // Of the finished children of the open containers.
  Pace pace_;
};

// As `Ordering::append_key`, with the strings in the order of a collation.
void AppendJsonbKey(Value value, Oid collation, std::string& out);

// An array's index as a path spells it.
std::optional<int32_t> ParseJsonIndex(std::string_view text);

}  // namespace throngdb::builtin
