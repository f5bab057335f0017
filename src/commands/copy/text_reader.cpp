// Reads the text and CSV formats.
#include <algorithm>

#include "commands/copy/fields.h"
#include "commands/copy/format_reader.h"
#include "commands/copy/hints.h"
#include "commands/copy/line_reader.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::inline commands_layer {
namespace {

constexpr uint64_t kMostTitleLines = 10;

std::string Excerpt(std::string_view text) {
  constexpr size_t kMostBytes = 100;
  return fmt::format(": \"{}{}\"", ClipToBytes(text, kMostBytes),
                     text.size() > kMostBytes ? "..." : "");
}

bool IsFreeText(const Type& type) {
  return type.category == TypeCategory::kString || type.category == TypeCategory::kEnum;
}

class TextReader final : public FormatReader {
 public:
  TextReader(CopyInput& input, const CopyOptions& options, std::span<const CopyColumn> columns)
      : options_(options),
        columns_(columns),
        lines_(input, options, !columns.empty() && IsFreeText(*columns[0].type)),
        splitter_(options) {}

  bool Next(Context& context, std::span<Value> row) override {
    if (lines_.line_number() == 0 && options_.header != CopyOptions::Header::kNone && !ReadHeader())
      return false;
    // With one column, an empty line is how a null is written.
    if (!NextLine(/*skips_blank=*/options_.csv() && columns_.size() > 1)) return false;
    last_empty_line_ = lines_.line().empty() ? lines_.line_number() : 0;
    const std::vector<CopyField>& fields = splitter_.Split(lines_.line(), columns_.size() + 1);
    if (columns_.empty() ? !lines_.line().empty() : fields.size() > columns_.size()) {
      throw Error(sqlstate::kBadCopyFileFormat, "extra data after last expected column");
    }
    if (lines_.line_number() <= kMostTitleLines && header_doubt_.empty() && NamesColumns(fields)) {
      header_doubt_ = fmt::format("line {} seems to name the columns, but was read as a row",
                                  lines_.line_number());
    }
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (i == fields.size()) {
        throw Error(sqlstate::kBadCopyFileFormat, "missing data for column \"{}\"",
                    columns_[i].name);
      }
      column_ = &columns_[i];
      field_ = fields[i];
      if (column_->force_not_null && field_.is_null) {
        field_.is_null = false;
      } else if (column_->force_null && field_.text == options_.null) {
        field_.is_null = true;
      }
      row[i] = field_.is_null ? NullOf(*column_->type, context)
                              : column_->type->Parse(field_.text, context, column_->typmod);
      column_ = nullptr;
    }
    return true;
  }

  uint64_t line_number() const override { return lines_.line_number(); }

  std::string Position() const override {
    if (column_ == nullptr) return has_line_ ? Excerpt(lines_.line()) : "";
    return fmt::format(", column {}{}", column_->name,
                       field_.is_null ? ": null input" : Excerpt(field_.text));
  }

  std::string Diagnose(const Error& error) const override {
    if (!has_line_) return EncodingHint(error, options_, lines_.starts_as_utf16());
    if (error.Is(sqlstate::kNotNullViolation) && !lines_.line().empty()) return {};
    if (std::string hint = QuotingHint(error, options_, lines_.line(), lines_.first_line_number());
        !hint.empty())
      return hint;
    return LineHint({.options = options_,
                     .columns = columns_,
                     .header = header_,
                     .line = lines_.line(),
                     .line_number = lines_.line_number(),
                     .column = column_,
                     .field = field_.text,
                     .is_malformed = error.Is(sqlstate::kInvalidTextRepresentation)});
  }

  std::string Doubt() const override {
    if (!options_.csv() || columns_.size() != 1 || last_empty_line_ == 0) return header_doubt_;
    return fmt::format("line {}, the last, is empty and was read as a row", last_empty_line_);
  }

 private:
  // False if the data ends first.
  bool ReadHeader() {
    const bool skips_blank = options_.csv() && !columns_.empty();
    bool present = NextLine(skips_blank);
    // Excel takes the delimiter from such a line.
    if (const std::string_view line = lines_.line();
        options_.csv() && columns_.size() > 1 && line.size() == 5 && line.starts_with("sep=")) {
      if (line.back() != options_.delimiter) {
        throw Error(sqlstate::kBadCopyFileFormat, "the data names another delimiter")
            .Hint(fmt::format("Use the option DELIMITER '{}'.", line.back()));
      }
      present = NextLine(skips_blank);
    }
    if (options_.header == CopyOptions::Header::kMatch) MatchHeader();
    header_ = lines_.line();
    if (options_.csv() && IsHeaderInOtherOrder(header_, options_, columns_)) {
      header_doubt_ =
          "the header has the columns in another order, but fields were read by position";
    }
    return present;
  }

  bool NamesColumns(const std::vector<CopyField>& fields) const {
    return options_.csv() && columns_.size() > 1 &&
           options_.header == CopyOptions::Header::kPresent &&
           std::ranges::equal(fields, columns_, {}, &CopyField::text, &CopyColumn::name);
  }

  bool IsAtBlankLine() const {
    return columns_.size() > 1 ? IsBlankLine(lines_.line(), options_) : lines_.line().empty();
  }

  bool NextLine(bool skips_blank) {
    has_line_ = false;
    bool found = lines_.Next();
    for (; found && skips_blank && IsAtBlankLine(); found = lines_.Next()) YieldPoint();
    has_line_ = true;
    return found;
  }

  void MatchHeader() {
    const std::vector<CopyField>& names = splitter_.Split(lines_.line(), kMaxColumns + 1);
    if (names.size() != columns_.size()) {
      throw Error(sqlstate::kBadCopyFileFormat,
                  "wrong number of fields in header line: got {}, expected {}", names.size(),
                  columns_.size());
    }
    for (size_t i = 0; i < names.size(); ++i) {
      if (!names[i].is_null && names[i].text == columns_[i].name) continue;
      const std::string got = names[i].is_null ? fmt::format("null value (\"{}\")", options_.null)
                                               : fmt::format("\"{}\"", names[i].text);
      throw Error(sqlstate::kBadCopyFileFormat,
                  "column name mismatch in header line field {}: got {}, expected \"{}\"", i + 1,
                  got, columns_[i].name);
    }
  }

  const CopyOptions& options_;
  std::span<const CopyColumn> columns_;
  LineReader lines_;
  FieldSplitter splitter_;
  std::string header_;
  std::string header_doubt_;
  bool has_line_ = false;
  uint64_t last_empty_line_ = 0;        // 0 unless the latest row was one.
  const CopyColumn* column_ = nullptr;  // While its field is being converted.
  CopyField field_;
};

}  // namespace

std::unique_ptr<FormatReader> MakeTextReader(CopyInput& input, const CopyOptions& options,
                                             std::span<const CopyColumn> columns) {
  return std::make_unique<TextReader>(input, options, columns);
}

}  // namespace throngdb::inline commands_layer
