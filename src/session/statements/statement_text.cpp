#include "session/statements/statement_text.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "parser/lexer.h"
#include "session/settings/setting_definitions.h"
#include "types/strings/encoding.h"

namespace throngdb::inline session_layer {
namespace {

constexpr size_t kMostKeptBytes = 4096;

// Where the first word that announces a password ends, or npos.
size_t PasswordCue(std::string_view sql) {
  size_t first = std::string_view::npos;
  for (const std::string_view word : {"password", "crypt"}) {
    const auto found = std::ranges::search(sql, word, {}, absl::ascii_tolower);
    if (!found.empty()) first = std::min<size_t>(first, found.end() - sql.begin());
  }
  return first;
}

// FNV-1a, which gives the same ids in every process.
void Mix(uint64_t& hash, std::string_view token, bool folds) {
  constexpr uint64_t kPrime = 0x100000001B3;
  for (const char byte : token)
    hash = (hash ^ static_cast<uint8_t>(folds ? absl::ascii_tolower(byte) : byte)) * kPrime;
  hash *= kPrime;
}

}  // namespace

NormalStatement NormalizeStatement(std::string_view sql) {
  using enum Token::Kind;
  // Beyond this, statements are taken to be the same.
  sql = sql.substr(0, 16 * kMostKeptBytes);
  int parameters = 0;
  Lexer lexer(sql);
  std::vector<Token> tokens;
  for (Token token = lexer.Next(); token.kind != kEnd; token = lexer.Next()) {
    if (token.kind == kParameter)
      parameters = std::max<int64_t>(
          parameters, std::min<int64_t>(SettingNumber(token.text.substr(1)), UINT16_MAX));
    const size_t count = tokens.size();
    const bool has_sign = token.kind == kNumber && count > 1 && tokens[count - 1].Is("-") &&
                          tokens[count - 2].kind == kSymbol && !tokens[count - 2].Is(")") &&
                          !tokens[count - 2].Is("]");
    if (has_sign) {
      tokens.back().kind = kNumber;
      tokens.back().text = sql.substr(tokens.back().offset, token.end() - tokens.back().offset);
    } else if (!token.Is(";")) {
      tokens.push_back(token);
    }
  }
  NormalStatement normal{.id = 0xCBF29CE484222325};
  size_t copied = tokens.empty() ? 0 : tokens.front().offset;
  for (const Token& token : tokens) {
    const bool is_literal = token.kind == kNumber || token.kind == kString;
    Mix(normal.id, is_literal || token.kind == kParameter ? "$" : token.text, token.kind == kWord);
    if (normal.text.size() > kMostKeptBytes) continue;
    normal.text += sql.substr(copied, token.offset - copied);
    normal.text += is_literal ? fmt::format("${}", ++parameters) : std::string(token.text);
    copied = token.end();
  }
  normal.text.resize(ClipToBytes(normal.text, kMostKeptBytes).size());
  return normal;
}

bool MayHoldPassword(std::string_view sql) { return PasswordCue(sql) != std::string_view::npos; }

std::string WithoutPasswords(std::string_view sql) {
  const size_t cue = PasswordCue(sql);
  if (cue == std::string_view::npos) return std::string(sql);
  // A block of code may put the password in a variable first.
  return std::string(sql.substr(0, std::min(cue, sql.find_first_of("'$")))) +
         " [the rest is withheld]";
}

}  // namespace throngdb::inline session_layer
