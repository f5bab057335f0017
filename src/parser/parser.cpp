#include "parser/parser.h"

#include <algorithm>
#include <cctype>

#include "runtime/fibers/fiber.h"

// Last, for its macros.
#include "parser/convert/converter.h"

namespace throngdb {
namespace {

const ast::Statement* ConvertOrReject(const ::Node* statement, Arena& arena) {
  try {
    return Converter(arena).ToStatement(statement);
  } catch (Error& error) {
    auto* rejected = arena.New<ast::Rejected>();
    rejected->diagnostic = arena.New<Diagnostic>(std::move(error.diagnostic()));
    return rejected;
  }
}

bool EqualsIgnoringCase(std::string_view text, std::string_view lower) {
  return std::ranges::equal(text, lower,
                            [](unsigned char a, unsigned char b) { return std::tolower(a) == b; });
}

ast::List<ParsedStatement> ParseAll(std::string_view sql, Arena& arena, int64_t room_bytes) {
  const RawParse raw(sql, RawParse::Mode::kStatements, room_bytes);
  const auto statements = arena.NewArray<ParsedStatement>(LengthOf(raw.tree()));
  for (size_t i = 0; i < statements.size(); ++i) {
    const auto& statement = ItemAt<RawStmt>(raw.tree(), i);
    const int rest = static_cast<int>(sql.size()) - statement.stmt_location;
    statements[i] = {ConvertOrReject(statement.stmt, arena), statement.stmt_location,
                     statement.stmt_len != 0 ? statement.stmt_len : rest};
  }
  return statements;
}

}  // namespace

ast::List<ParsedStatement> ParseStatements(std::string_view sql, Arena& arena) {
  // The grammar cannot yield, so a long text would hold up the worker's other sessions.
  constexpr size_t kLongTextBytes = size_t{32} << 10;
  const int64_t room_bytes = MemoryRoom();
  ast::List<ParsedStatement> statements;
  const auto parse = [&] { statements = ParseAll(sql, arena, room_bytes); };
  sql.size() < kLongTextBytes ? parse() : RunBlocking(parse);
  return statements;
}

const ast::Statement& ParseStatement(std::string_view sql, Arena& arena) {
  const RawParse raw(sql, RawParse::Mode::kStatements);
  if (LengthOf(raw.tree()) != 1) throw Error(sqlstate::kSyntaxError, "expected one statement");
  return *Converter(arena).ToStatement(ItemAt<RawStmt>(raw.tree(), 0).stmt);
}

// The grammar reads this as a SELECT without its keyword.
const ast::Expr& ParseExpression(std::string_view sql, Arena& arena) {
  const RawParse raw(sql, RawParse::Mode::kExpression);
  const auto& select =
      Converter(arena).ToStatement(ItemAt<RawStmt>(raw.tree(), 0).stmt)->As<ast::Select>();
  const bool has_clauses = select.distinct || !select.from.empty() || select.where != nullptr ||
                           !select.group_by.empty() || select.having != nullptr ||
                           !select.windows.empty() || !select.order_by.empty() ||
                           select.limit != nullptr || select.skip != nullptr ||
                           !select.locking.empty();
  if (has_clauses || select.targets.size() != 1 || !select.targets[0].alias.empty()) {
    throw Error(sqlstate::kSyntaxError, "expected one expression");
  }
  return *select.targets[0].expr;
}

const ast::TypeName& ParseTypeName(std::string_view sql, Arena& arena) {
  if (sql.find_first_not_of(" \t\n\r\f") == std::string_view::npos) {
    throw Error(sqlstate::kSyntaxError, "invalid type name \"{}\"", sql);
  }
  const RawParse raw(sql, RawParse::Mode::kTypeName);
  return *arena.New<ast::TypeName>(Converter(arena).ToType(ItemAt<::TypeName>(raw.tree(), 0)));
}

bool ast::Option::AsBool() const {
  const auto is = [&](std::string_view word) { return EqualsIgnoringCase(value, word); };
  if (!has_value || is("true") || is("on") || is("1")) return true;
  if (is("false") || is("off") || is("0")) return false;
  throw Error(sqlstate::kSyntaxError, "{} requires a Boolean value", name);
}

}  // namespace throngdb
