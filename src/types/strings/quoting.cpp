#include "types/strings/quoting.h"

#include <algorithm>

#include "types/core/pace.h"
#include "types/core/support.h"

namespace throngdb::inline types_layer {
namespace {

// Every keyword that is reserved in some position, sorted.
// clang-format off
constexpr std::string_view kKeywords[] = {
    "all", "analyse", "analyze", "and", "any", "array", "as", "asc", "asymmetric", "authorization",
    "between", "bigint", "binary", "bit", "boolean", "both", "case", "cast", "char", "character",
    "check", "coalesce", "collate", "collation", "column", "concurrently", "constraint", "create",
    "cross", "current_catalog", "current_date", "current_role", "current_schema", "current_time",
    "current_timestamp", "current_user", "dec", "decimal", "default", "deferrable", "desc",
    "distinct", "do", "else", "end", "except", "exists", "extract", "false", "fetch", "float",
    "for", "foreign", "freeze", "from", "full", "grant", "greatest", "group", "grouping", "having",
    "ilike", "in", "initially", "inner", "inout", "int", "integer", "intersect", "interval",
    "into", "is", "isnull", "join", "lateral", "leading", "least", "left", "like", "limit",
    "localtime", "localtimestamp", "national", "natural", "nchar", "none", "normalize", "not",
    "notnull", "null", "nullif", "numeric", "offset", "on", "only", "or", "order", "out", "outer",
    "overlaps", "overlay", "placing", "position", "precision", "primary", "real", "references",
    "returning", "right", "row", "select", "session_user", "setof", "similar", "smallint", "some",
    "substring", "symmetric", "table", "tablesample", "then", "time", "timestamp", "to",
    "trailing", "treat", "trim", "true", "union", "unique", "user", "using", "values", "varchar",
    "variadic", "verbose", "when", "where", "window", "with", "xmlattributes", "xmlconcat",
    "xmlelement", "xmlexists", "xmlforest", "xmlnamespaces", "xmlparse", "xmlpi", "xmlroot",
    "xmlserialize", "xmltable"};
// clang-format on

bool IsPlain(char c) { return (c >= 'a' && c <= 'z') || builtin::IsDigit(c) || c == '_'; }

}  // namespace

std::string QuoteIdentifier(std::string_view name) {
  std::string_view rest = name;
  builtin::ConsumeWhile(rest, IsPlain);
  if (!name.empty() && !builtin::IsDigit(name[0]) && rest.empty() &&
      !std::ranges::binary_search(kKeywords, name)) {
    return std::string(name);
  }
  std::string quoted;
  builtin::AppendQuoted(name, '"', quoted);
  return quoted;
}

std::string QuoteLiteral(std::string_view text) {
  std::string quoted = text.find('\\') == std::string_view::npos ? "'" : "E'";
  builtin::Pace pace;
  for (const char c : text) {
    pace.Step();
    if (c == '\'' || c == '\\') quoted += c;
    quoted += c;
  }
  return quoted + '\'';
}

}  // namespace throngdb::inline types_layer
