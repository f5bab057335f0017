#include "parser/keywords.h"

namespace throngdb {
namespace {

// PostgreSQL's list is a series of calls to PG_KEYWORD.
#define UNRESERVED_KEYWORD KeywordCategory::kUnreserved
#define COL_NAME_KEYWORD KeywordCategory::kColumnName
#define TYPE_FUNC_NAME_KEYWORD KeywordCategory::kTypeOrFunctionName
#define RESERVED_KEYWORD KeywordCategory::kReserved
#define BARE_LABEL true
#define AS_LABEL false
#define PG_KEYWORD(word, token, category, bare_label) {word, category, bare_label},

constexpr Keyword kKeywords[] = {
#include <parser/kwlist.h>
};

}  // namespace

std::span<const Keyword> AllKeywords() { return kKeywords; }

}  // namespace throngdb
