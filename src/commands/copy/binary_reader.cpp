// Reads the binary format: a header, rows of length-prefixed fields, and a field count of -1.
#include "base/bytes.h"
#include "commands/copy/format_reader.h"

namespace throngdb::inline commands_layer {
namespace {

[[noreturn]] void Malformed(std::string_view message) {
  throw Error(sqlstate::kBadCopyFileFormat, "{}", message);
}

class BinaryReader final : public FormatReader {
 public:
  BinaryReader(CopyInput& input, std::span<const CopyColumn> columns)
      : input_(input), columns_(columns) {}

  bool Next(Context& context, std::span<Value> row) override {
    if (line_number_ == 0) ReadHeader();
    ++line_number_;
    if (!input_.Ensure(sizeof(int16_t))) return false;
    const auto count = TakeNumber<int16_t>(kTruncated);
    if (count == -1) {
      if (input_.Ensure(1)) Malformed("received copy data after EOF marker");
      return false;
    }
    if (count != std::ssize(columns_)) {
      Malformed(fmt::format("row field count is {}, expected {}", count, columns_.size()));
    }
    for (size_t i = 0; i < columns_.size(); ++i) {
      column_ = &columns_[i];
      row[i] = ReadField(context);
    }
    column_ = nullptr;
    return true;
  }

  uint64_t line_number() const override { return line_number_; }

  std::string Position() const override {
    return column_ == nullptr ? "" : fmt::format(", column {}", column_->name);
  }

 private:
  static constexpr std::string_view kTruncated = "unexpected EOF in COPY data";

  std::string_view Take(size_t count, std::string_view if_missing) {
    if (!input_.Ensure(count)) Malformed(if_missing);
    const std::string_view bytes = input_.window().substr(0, count);
    input_.Consume(count);
    return bytes;
  }

  template <typename T>
  T TakeNumber(std::string_view if_missing) {
    return LoadBigEndian<T>(Take(sizeof(T), if_missing).data());
  }

  void ReadHeader() {
    constexpr std::string_view kNoSignature = "COPY file signature not recognized";
    constexpr std::string_view kNoLength = "invalid COPY file header (missing length)";
    if (Take(kBinaryCopySignature.size(), kNoSignature) != kBinaryCopySignature)
      Malformed(kNoSignature);
    const uint32_t critical_flags =
        TakeNumber<uint32_t>("invalid COPY file header (missing flags)") >> 16;
    if ((critical_flags & 1) != 0) Malformed("invalid COPY file header (WITH OIDS)");
    if (critical_flags != 0) Malformed("unrecognized critical flags in COPY file header");
    const auto extension_bytes = TakeNumber<int32_t>(kNoLength);
    if (extension_bytes < 0) Malformed(kNoLength);
    Take(extension_bytes, "invalid COPY file header (wrong length)");
  }

  Value ReadField(Context& context) {
    const auto size = TakeNumber<int32_t>(kTruncated);
    if (size == -1) return NullOf(*column_->type, context);
    if (size < 0) Malformed("invalid field size");
    // The value may borrow from its bytes, which the next field could displace.
    return column_->type->Receive(context.arena->Copy(Take(size, kTruncated)), context,
                                  column_->typmod);
  }

  CopyInput& input_;
  std::span<const CopyColumn> columns_;
  const CopyColumn* column_ = nullptr;
  uint64_t line_number_ = 0;
};

}  // namespace

std::unique_ptr<FormatReader> MakeBinaryReader(CopyInput& input,
                                               std::span<const CopyColumn> columns) {
  return std::make_unique<BinaryReader>(input, columns);
}

}  // namespace throngdb::inline commands_layer
