#include "types/core/context.h"

#include <optional>

#include "types/core/support.h"

namespace throngdb::inline types_layer {

bool FormatSettings::SetDateStyle(std::string_view text) {
  std::optional<DateStyle> style;
  std::optional<DateOrder> order;
  bool has_default = false;
  // False if the setting names two different ones.
  const auto choose = [](auto& chosen, auto choice) {
    return std::exchange(chosen, choice).value_or(choice) == choice;
  };
  for (size_t comma = 0; comma != std::string_view::npos; text.remove_prefix(comma + 1)) {
    comma = text.find(',');
    std::string word = builtin::Lowercase(builtin::TrimSpace(text.substr(0, comma)));
    std::erase(word, '"');
    bool valid = false;
    if (word == "iso") valid = choose(style, DateStyle::kIso);
    if (word == "sql") valid = choose(style, DateStyle::kSql);
    if (word.starts_with("postgres")) valid = choose(style, DateStyle::kPostgres);
    if (word == "german") valid = choose(style, DateStyle::kGerman);
    if (word == "ymd") valid = choose(order, DateOrder::kYmd);
    if (word == "dmy" || word.starts_with("euro")) valid = choose(order, DateOrder::kDmy);
    if (word == "mdy" || word == "us" || word.starts_with("noneuro")) {
      valid = choose(order, DateOrder::kMdy);
    }
    if (word == "default") valid = has_default = true;
    if (!valid) return false;
  }
  if (style == DateStyle::kGerman && !order) order = DateOrder::kDmy;
  date_style = style.value_or(has_default ? DateStyle::kIso : date_style);
  date_order = order.value_or(has_default ? DateOrder::kMdy : date_order);
  return true;
}

bool FormatSettings::SetIntervalStyle(std::string_view text) {
  constexpr std::string_view kNames[] = {"postgres", "postgres_verbose", "sql_standard",
                                         "iso_8601"};
  for (size_t i = 0; i < std::size(kNames); ++i) {
    if (!builtin::EqualsIgnoringCase(text, kNames[i])) continue;
    interval_style = static_cast<IntervalStyle>(i);
    return true;
  }
  return false;
}

std::string FormatSettings::DateStyleName() const {
  constexpr std::string_view kStyles[] = {"ISO", "SQL", "Postgres", "German"};
  constexpr std::string_view kOrders[] = {"MDY", "DMY", "YMD"};
  return fmt::format("{}, {}", kStyles[Raw(date_style)], kOrders[Raw(date_order)]);
}

}  // namespace throngdb::inline types_layer
