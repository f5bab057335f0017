// The tokens of a jsonpath.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.h"
#include "types/core/pace.h"

namespace throngdb::builtin {

struct PathToken {
  enum class Kind : uint8_t { kEnd, kSymbol, kWord, kString, kVariable, kInteger, kDecimal };

  Kind kind = Kind::kEnd;
  std::string text;       // Without quotes and escapes, and for a number without underscores.
  std::string_view near;  // What an error at this token shows. Empty reads as the end.
};

class PathLexer {
 public:
  explicit PathLexer(std::string_view text) : rest_(text) {}

  PathToken Next();

 private:
  void SkipBlanks();
  bool ReadNumber(PathToken& token);
  void ReadWord(PathToken& token);
  void ReadQuoted(PathToken& token);
  void ReadEscape(std::string& out);
  void ReadUnicodeEscapes(std::string& out);
  std::string_view Take(size_t bytes);

  std::string_view rest_;
  Pace pace_;
};

// 42601, `problem` at or near this text.
Error PathSyntaxError(std::string_view problem, std::string_view near);

}  // namespace throngdb::builtin
