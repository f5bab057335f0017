#include "base/error.h"

namespace throngdb::inline base_layer {

Error::Error(Formatted /*tag*/, SqlState state, fmt::string_view format, fmt::format_args args)
    : diagnostic_{.sqlstate = state.code, .message = fmt::vformat(format, args)} {}

Error::Error(Diagnostic diagnostic) : diagnostic_(std::move(diagnostic)) {}
Error::Error(const Error&) = default;
Error::Error(Error&&) noexcept = default;
Error& Error::operator=(const Error&) = default;
Error& Error::operator=(Error&&) noexcept = default;
Error::~Error() = default;

Error&& Error::Detail(std::string text) && {
  diagnostic_.detail = std::move(text);
  return std::move(*this);
}

Error&& Error::Hint(std::string text) && {
  diagnostic_.hint = std::move(text);
  return std::move(*this);
}

Error&& Error::At(int byte_offset) && {
  diagnostic_.byte_offset = byte_offset;
  return std::move(*this);
}

Error&& Error::OnTable(std::string_view schema, std::string_view table) && {
  diagnostic_.schema = schema;
  diagnostic_.table = table;
  return std::move(*this);
}

Error&& Error::OnColumn(std::string_view column) && {
  diagnostic_.column = column;
  return std::move(*this);
}

Error&& Error::OnConstraint(std::string_view constraint) && {
  diagnostic_.constraint = constraint;
  return std::move(*this);
}

Error Unsupported(std::string_view feature) {
  return {sqlstate::kFeatureNotSupported, "{} is not supported", feature};
}

}  // namespace throngdb::inline base_layer
