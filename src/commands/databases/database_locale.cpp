#include "commands/databases/database_locale.h"

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "types/core/support.h"

namespace throngdb::ddl {
namespace {

constexpr std::string_view kLocaleOptions[] = {"locale", "lc_collate", "lc_ctype",
                                               "locale_provider", "icu_locale"};

std::string_view ProviderOf(const Locale& locale) { return locale.icu.empty() ? "libc" : "icu"; }

// Stored rows, bounds and definitions hold only under the rules that they were made with.
void RequireSameRules(const Locale& wanted, const Locale& source) {
  const auto refuse_change = [](std::string_view what, std::string_view now, std::string_view was) {
    if (now == was) return;
    throw Error(sqlstate::kInvalidParameterValue,
                "new {0} ({1}) is incompatible with the {0} of the template database ({2})", what,
                now, was)
        .Hint(fmt::format(
            "Use the same {} as in the template database, or use template0 as template.", what));
  };
  refuse_change("collation", wanted.collate, source.collate);
  refuse_change("LC_CTYPE", wanted.ctype, source.ctype);
  refuse_change("locale provider", ProviderOf(wanted), ProviderOf(source));
  refuse_change("ICU locale", wanted.icu, source.icu);
}

}  // namespace

bool IsLocaleOption(const ast::Option& option) {
  return std::ranges::count(kLocaleOptions, option.name) > 0;
}

Locale ChooseLocale(ast::List<ast::Option> options, const Database& source,
                    const CatalogView& contents) {
  const auto given = [&](std::string_view name) -> std::optional<std::string_view> {
    const auto option = std::ranges::find(options, name, &ast::Option::name);
    if (option == options.end() || !option->has_value) return std::nullopt;
    return option->value;
  };
  Locale locale;
  locale.collate = given("lc_collate").value_or(given("locale").value_or(source.locale.collate));
  locale.ctype = given("lc_ctype").value_or(given("locale").value_or(source.locale.ctype));

  const std::string_view provider = given("locale_provider").value_or(ProviderOf(source.locale));
  if (builtin::EqualsIgnoringCase(provider, "icu")) {
    locale.icu = given("icu_locale").value_or(source.locale.icu);
    if (locale.icu.empty())
      throw Error(sqlstate::kInvalidParameterValue, "ICU locale must be specified");
  } else if (!builtin::EqualsIgnoringCase(provider, "libc")) {
    throw Error(sqlstate::kInvalidObjectDefinition, "unrecognized locale provider: {}", provider);
  } else if (given("icu_locale")) {
    throw Error(sqlstate::kInvalidObjectDefinition,
                "ICU locale cannot be specified unless locale provider is ICU")
        .Hint("Add LOCALE_PROVIDER icu.");
  }

  CollationOfLocale(locale);  // It checks the names.
  const auto is_own = [&](const Table* table) {
    return table->database == source.oid && !contents.IsTemporary(*table);
  };
  if (std::ranges::any_of(contents.List<Table>(), is_own)) RequireSameRules(locale, source.locale);
  return locale;
}

}  // namespace throngdb::ddl
