#pragma once

#include <fmt/core.h>

#include <exception>
#include <string>
#include <string_view>
#include <utility>

#include "base/sqlstate.h"

namespace throngdb::inline base_layer {

// What a client is told about an error or a notice. Empty fields are left out.
struct Diagnostic {
  std::string sqlstate;
  std::string message;
  std::string detail;
  std::string hint;
  std::string context;
  std::string schema;
  std::string table;
  std::string column;
  std::string data_type;
  std::string constraint;
  std::string routine;
  int byte_offset = -1;  // Into the statement's text.
  // A domain's check failed to give an answer. It may have left work half done.
  bool from_domain_check = false;
};

// Ends a statement. Expected outcomes are return values instead.
//
//   throw Error(sqlstate::kUndefinedTable, "relation \"{}\" does not exist", name).At(offset);
class Error : public std::exception {
 public:
  // Out of line, so that a function pays nothing for its errors until it throws one.
  template <typename... Args>
  [[gnu::cold, gnu::noinline]] Error(SqlState state, fmt::format_string<Args...> format,
                                     Args&&... args)
      : Error(Formatted{}, state, format, fmt::make_format_args(args...)) {}
  explicit Error(Diagnostic diagnostic);
  Error(const Error&);
  Error(Error&&) noexcept;
  Error& operator=(const Error&);
  Error& operator=(Error&&) noexcept;
  ~Error() override;

  Error&& Detail(std::string text) &&;
  Error&& Hint(std::string text) &&;
  Error&& At(int byte_offset) &&;
  Error&& OnTable(std::string_view schema, std::string_view table) &&;
  Error&& OnColumn(std::string_view column) &&;
  Error&& OnConstraint(std::string_view constraint) &&;

  bool Is(SqlState state) const { return diagnostic_.sqlstate == state.code; }
  const char* what() const noexcept override { return diagnostic_.message.c_str(); }
  const Diagnostic& diagnostic() const { return diagnostic_; }
  Diagnostic& diagnostic() { return diagnostic_; }

 private:
  struct Formatted {};
  Error(Formatted tag, SqlState state, fmt::string_view format, fmt::format_args args);

  Diagnostic diagnostic_;
};

// The 0A000 error, "FEATURE is not supported".
Error Unsupported(std::string_view feature);

}  // namespace throngdb::inline base_layer
