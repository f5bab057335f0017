// Lifts the literals out of a simple query, so that the plan cache can match it without parsing.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace throngdb::inline parser_layer {

struct Literal {
  // As ast::Constant types them.
  enum class Kind : uint8_t { kInteger, kBigInteger, kNumeric, kString };

  Kind kind;
  int offset;             // Equals the offset of the ast::Constant that it becomes.
  int64_t integer;        // kInteger and kBigInteger.
  std::string_view text;  // A number with its sign, or a string with its quotes undone.
};

// Two texts with the same key have the same tokens, but for the values of their lifted literals.
//
// Not every literal becomes a constant of the tree (`varchar(10)`), and not every constant is a
// lifted literal (TRUE, NULL, E'\n', `- 5`). So a plan may take a literal as a parameter only if it
// was bound from an ast::Constant with the same offset and type. Any other literal is baked: the
// plan serves only queries in which that literal has the same text.
//
// About 16 KB: keep one for each worker or on the stack. The results point into this object and
// into the text, and last until the next Lift.
class LiteralLifter {
 public:
  static constexpr size_t kMaxTextBytes = 4096;
  static constexpr size_t kMaxLiterals = 256;

  // False if the text is too long or has a flaw, a parameter, or a string that is not plain.
  bool Lift(std::string_view sql);

  std::string_view key() const { return {key_.data(), key_bytes_}; }
  std::span<const Literal> literals() const { return {literals_.data(), literal_count_}; }

 private:
  class Scan;

  size_t key_bytes_ = 0;
  size_t literal_count_ = 0;
  std::array<char, kMaxTextBytes + kMaxLiterals> key_;
  std::array<char, kMaxTextBytes> unquoted_;
  std::array<Literal, kMaxLiterals> literals_;
};

}  // namespace throngdb::inline parser_layer
