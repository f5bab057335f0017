#include "parser/keywords.h"

#include <algorithm>
#include <span>

#include "parser/keyword_lists.h"

namespace throngdb::inline parser_layer {

std::vector<Keyword> AllKeywords() {
  std::vector<Keyword> keywords;
  const auto add = [&](std::span<const std::string_view> words, KeywordCategory category) {
    for (const std::string_view word : words)
      keywords.push_back(
          {word, category, !std::ranges::binary_search(keyword_lists::kNeedAs, word)});
  };
  add(keyword_lists::kUnreserved, KeywordCategory::kUnreserved);
  add(keyword_lists::kColumnNames, KeywordCategory::kColumnName);
  add(keyword_lists::kTypeOrFunctionNames, KeywordCategory::kTypeOrFunctionName);
  add(keyword_lists::kReserved, KeywordCategory::kReserved);
  std::ranges::sort(keywords, {}, &Keyword::word);
  return keywords;
}

}  // namespace throngdb::inline parser_layer
