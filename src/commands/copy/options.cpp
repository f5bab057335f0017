#include "commands/copy/options.h"

#include <strings.h>

#include <algorithm>
#include <iterator>

#include "catalog/table.h"

namespace throngdb::inline commands_layer {
namespace {

using Option = ast::Copy::CopyOption;

const Option* Find(const ast::Copy& copy, std::string_view name) {
  const auto found = std::ranges::find(copy.options, name, &Option::name);
  return found == copy.options.end() ? nullptr : &*found;
}

void CheckNames(const ast::Copy& copy) {
  constexpr std::string_view kNames[] = {
      "format",   "freeze",  "delimiter",   "null",           "header",
      "quote",    "escape",  "force_quote", "force_not_null", "force_null",
      "encoding", "default", "on_error",    "reject_limit",   "log_verbosity"};
  for (const Option& option : copy.options) {
    if (std::ranges::find(kNames, option.name) == std::end(kNames)) {
      throw Error(sqlstate::kSyntaxError, "option \"{}\" not recognized", option.name)
          .At(option.offset);
    }
    if (Find(copy, option.name) != &option) {
      throw Error(sqlstate::kSyntaxError, "conflicting or redundant options").At(option.offset);
    }
  }
}

std::string_view TextOf(const Option& option) {
  if (!option.has_value)
    throw Error(sqlstate::kSyntaxError, "{} requires a parameter", option.name);
  return option.value;
}

void Require(bool condition, std::string_view message,
             SqlState state = sqlstate::kFeatureNotSupported) {
  if (!condition) throw Error(state, "{}", message);
}

char CharacterOf(const Option& option) {
  Require(TextOf(option).size() == 1,
          fmt::format("COPY {} must be a single one-byte character", option.name));
  return option.value[0];
}

CopyOptions::Format FormatOf(const Option& option) {
  const std::string_view name = TextOf(option);
  if (name == "text") return CopyOptions::Format::kText;
  if (name == "csv") return CopyOptions::Format::kCsv;
  if (name == "binary") return CopyOptions::Format::kBinary;
  throw Error(sqlstate::kInvalidParameterValue, "COPY format \"{}\" not recognized", name)
      .At(option.offset);
}

CopyOptions::Header HeaderOf(const Option& option, bool is_from) {
  if (strcasecmp(std::string(option.value).c_str(), "match") == 0) {
    Require(is_from, fmt::format("cannot use \"{}\" with HEADER in COPY TO", option.value));
    return CopyOptions::Header::kMatch;
  }
  try {
    return option.AsBool() ? CopyOptions::Header::kPresent : CopyOptions::Header::kNone;
  } catch (const Error&) {
    throw Error(sqlstate::kSyntaxError, "header requires a Boolean value or \"match\"");
  }
}

const Option* FindColumnList(const ast::Copy& copy, std::string_view name) {
  const Option* option = Find(copy, name);
  if (option != nullptr && option->columns.empty() && !option->star) {
    throw Error(sqlstate::kInvalidParameterValue,
                "argument to option \"{}\" must be a list of column names", name)
        .At(option->offset);
  }
  return option;
}

// No row is ever skipped, so there is nothing to log.
void CheckErrorOptions(const ast::Copy& copy) {
  const auto require_among = [](const Option& option, std::string_view keyword,
                                std::initializer_list<const char*> words) {
    const std::string value(TextOf(option));
    for (const char* word : words) {
      if (strcasecmp(value.c_str(), word) == 0) return;
    }
    throw Error(sqlstate::kInvalidParameterValue, "COPY {} \"{}\" not recognized", keyword, value)
        .At(option.offset);
  };
  if (const Option* option = Find(copy, "on_error")) {
    Require(copy.is_from, "COPY ON_ERROR cannot be used with COPY TO",
            sqlstate::kInvalidParameterValue);
    require_among(*option, "ON_ERROR", {"stop", "ignore"});
    if (strcasecmp(std::string(option->value).c_str(), "ignore") == 0)
      throw Unsupported("COPY with ON_ERROR ignore").At(option->offset);
  }
  if (const Option* option = Find(copy, "log_verbosity"))
    require_among(*option, "LOG_VERBOSITY", {"default", "verbose", "silent"});
  Require(Find(copy, "reject_limit") == nullptr,
          "COPY REJECT_LIMIT requires ON_ERROR to be set to IGNORE",
          sqlstate::kInvalidParameterValue);
}

void CheckCharacters(const CopyOptions& options) {
  const auto in = [](std::string_view text, char c) {
    return text.find(c) != std::string_view::npos;
  };
  Require(!in("\r\n", options.delimiter), "COPY delimiter cannot be newline or carriage return",
          sqlstate::kInvalidParameterValue);
  Require(!in(options.null, '\r') && !in(options.null, '\n'),
          "COPY null representation cannot use newline or carriage return",
          sqlstate::kInvalidParameterValue);
  // These could be mistaken for parts of an escape.
  Require(options.csv() || !in("\\.abcdefghijklmnopqrstuvwxyz0123456789", options.delimiter),
          fmt::format("COPY delimiter cannot be \"{}\"", options.delimiter),
          sqlstate::kInvalidParameterValue);
  Require(!options.csv() || options.delimiter != options.quote,
          "COPY delimiter and quote must be different", sqlstate::kInvalidParameterValue);
  Require(!in(options.null, options.delimiter),
          "COPY delimiter must not appear in the NULL specification");
  Require(!options.csv() || !in(options.null, options.quote),
          "CSV quote character must not appear in the NULL specification");
}

void Force(const Option* option, std::string_view keyword, bool CopyColumn::* flag,
           const Table* table, std::span<CopyColumn> columns) {
  if (option == nullptr) return;
  for (CopyColumn& column : columns) column.*flag = option->star;
  for (const std::string_view name : option->columns) {
    const auto column = std::ranges::find(columns, name, &CopyColumn::name);
    if (column != columns.end()) {
      if ((*column).*flag) {
        throw Error(sqlstate::kDuplicateColumn, "column \"{}\" specified more than once", name);
      }
      (*column).*flag = true;
    } else if (table == nullptr) {
      throw Error(sqlstate::kUndefinedColumn, "column \"{}\" does not exist", name);
    } else if (table->FindColumn(name) < 0) {
      throw Error(sqlstate::kUndefinedColumn, R"(column "{}" of relation "{}" does not exist)",
                  name, table->name);
    } else {
      throw Error(sqlstate::kInvalidColumnReference, "{} column \"{}\" not referenced by COPY",
                  keyword, name);
    }
  }
}

}  // namespace

CopyOptions::CopyOptions(const ast::Copy& copy, Encoding client_encoding)
    : encoding(client_encoding),
      force_quote(FindColumnList(copy, "force_quote")),
      force_not_null(FindColumnList(copy, "force_not_null")),
      force_null(FindColumnList(copy, "force_null")) {
  CheckNames(copy);
  CheckErrorOptions(copy);
  if (const Option* option = Find(copy, "default"))
    throw Unsupported("COPY with DEFAULT").At(option->offset);
  if (const Option* option = Find(copy, "format")) format = FormatOf(*option);
  if (const Option* option = Find(copy, "freeze")) freeze = option->AsBool();
  if (const Option* option = Find(copy, "encoding")) {
    const std::optional<Encoding> named = FindEncoding(TextOf(*option));
    if (!named) {
      throw Error(sqlstate::kInvalidParameterValue,
                  "argument to option \"encoding\" must be a valid encoding name")
          .Hint("The supported encodings are UTF8, LATIN1, WIN1252 and SQL_ASCII.")
          .At(option->offset);
    }
    encoding = *named;
  }
  if (csv()) {
    delimiter = ',';
    null = "";
  }
  if (const Option* option = Find(copy, "delimiter")) {
    Require(!binary(), "cannot specify DELIMITER in BINARY mode", sqlstate::kSyntaxError);
    delimiter = CharacterOf(*option);
  }
  if (const Option* option = Find(copy, "null")) {
    Require(!binary(), "cannot specify NULL in BINARY mode", sqlstate::kSyntaxError);
    null = TextOf(*option);
  }
  if (const Option* option = Find(copy, "header")) header = HeaderOf(*option, copy.is_from);
  Require(!binary() || header == Header::kNone, "cannot specify HEADER in BINARY mode");
  if (const Option* option = Find(copy, "quote")) {
    Require(csv(), "COPY quote available only in CSV mode");
    quote = escape = CharacterOf(*option);
  }
  if (const Option* option = Find(copy, "escape")) {
    Require(csv(), "COPY escape available only in CSV mode");
    escape = CharacterOf(*option);
  }
  if (force_quote != nullptr) {
    Require(csv(), "COPY force quote available only in CSV mode");
    Require(!copy.is_from, "COPY force quote only available using COPY TO");
  }
  if (force_not_null != nullptr) {
    Require(csv(), "COPY force not null available only in CSV mode");
    Require(copy.is_from, "COPY force not null only available using COPY FROM");
  }
  if (force_null != nullptr) {
    Require(csv(), "COPY force null available only in CSV mode");
    Require(copy.is_from, "COPY force null only available using COPY FROM");
  }
  CheckCharacters(*this);
}

void ApplyForceOptions(const CopyOptions& options, const Table* table,
                       std::span<CopyColumn> columns) {
  Force(options.force_quote, "FORCE_QUOTE", &CopyColumn::force_quote, table, columns);
  Force(options.force_not_null, "FORCE_NOT_NULL", &CopyColumn::force_not_null, table, columns);
  Force(options.force_null, "FORCE_NULL", &CopyColumn::force_null, table, columns);
}

}  // namespace throngdb::inline commands_layer
