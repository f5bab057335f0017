#include "commands/databases/database_locale.h"

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "types/core/support.h"

namespace throngdb::ddl {
namespace {

constexpr std::string_view kLocaleOptions[] = {"locale",          "lc_collate", "lc_ctype",
                                               "locale_provider", "icu_locale", "builtin_locale",
                                               "icu_rules"};

std::string_view ProviderOf(const Locale& locale) { return locale.icu.empty() ? "libc" : "icu"; }

// pg_database has PostgreSQL 15's columns and providers, so the builtin provider is stored as names
// that only this server's "C library" knows. A dump then keeps its meaning.
Locale BuiltinLocale(std::optional<std::string_view> name) {
  if (!name)
    throw Error(sqlstate::kInvalidParameterValue, "LOCALE or BUILTIN_LOCALE must be specified");
  if (name == "C") return {};
  if (name == "C.UTF-8" || name == "C.UTF8") return {.ctype = kSimpleLettersLocale};
  if (name == "PG_UNICODE_FAST") return {.ctype = kFullLettersLocale};
  throw Error(sqlstate::kWrongObjectType, "invalid locale name \"{}\" for builtin provider", *name);
}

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
  const bool is_builtin = builtin::EqualsIgnoringCase(provider, "builtin");
  if (given("icu_rules")) throw Unsupported("ICU_RULES");
  if (given("builtin_locale") && !is_builtin) {
    throw Error(sqlstate::kInvalidObjectDefinition,
                "BUILTIN_LOCALE cannot be specified unless locale provider is builtin");
  }
  if (builtin::EqualsIgnoringCase(provider, "icu")) {
    locale.icu = given("icu_locale").value_or(source.locale.icu);
    if (locale.icu.empty()) locale.icu = given("locale").value_or("");
    if (locale.icu.empty())
      throw Error(sqlstate::kInvalidParameterValue, "ICU locale must be specified");
  } else if (!is_builtin && !builtin::EqualsIgnoringCase(provider, "libc")) {
    throw Error(sqlstate::kInvalidObjectDefinition, "unrecognized locale provider: {}", provider);
  } else if (given("icu_locale")) {
    throw Error(sqlstate::kInvalidObjectDefinition,
                "ICU locale cannot be specified unless locale provider is ICU")
        .Hint("Add LOCALE_PROVIDER icu.");
  } else if (is_builtin) {
    locale = BuiltinLocale(given("builtin_locale") ? given("builtin_locale") : given("locale"));
  }

  CollationOfLocale(locale);  // It checks the names.
  const auto is_own = [&](const Table* table) {
    return table->database == source.oid && !contents.IsTemporary(*table);
  };
  if (std::ranges::any_of(contents.List<Table>(), is_own)) RequireSameRules(locale, source.locale);
  return locale;
}

}  // namespace throngdb::ddl
