#include <string>
#include <vector>

#include "base/bytes.h"
#include "commands/copy/directions.h"
#include "commands/copy/fields.h"
#include "executor/execution.h"

namespace throngdb::inline commands_layer {
namespace {

class CopyRowWriter {
 public:
  CopyRowWriter(const CopyOptions& options, std::span<const CopyColumn> columns, CopyStream& stream)
      : options_(options), columns_(columns), stream_(stream) {
    stream.BeginCopyOut(options.binary(), columns.size());
    if (options.binary()) {
      // Clients expect the header in the same message as the first row.
      message_ = kBinaryCopySignature;
      AppendBigEndian<int32_t>(message_, 0);  // Flags.
      AppendBigEndian<int32_t>(message_, 0);  // The length of the header's extension.
    } else if (options.header != CopyOptions::Header::kNone) {
      WriteHeaderLine();
    }
  }

  void Write(std::span<const Value> row, Context& context) {
    options_.binary() ? WriteBinary(row, context) : WriteLine(row, context);
  }

  void Finish() {
    if (options_.binary()) {
      AppendBigEndian<int16_t>(message_, -1);
      Send();
    }
    stream_.EndCopyOut();
  }

 private:
  // Of the field that starts at `start`.
  bool PassesForByteOrderMark(size_t start) const {
    return is_first_line_ && start == 0 && StartsLikeByteOrderMark(message_, options_.encoding);
  }

  void WriteHeaderLine() {
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (i > 0) message_ += options_.delimiter;
      const size_t start = message_.size();
      message_ += columns_[i].name;
      const bool passes_for_mark = PassesForByteOrderMark(start);
      EscapeField(options_, passes_for_mark, columns_.size() == 1, start, message_);
      if (passes_for_mark && !options_.csv()) message_.insert(0, 1, '\\');
    }
    SendLine();
  }

  void WriteLine(std::span<const Value> row, Context& context) {
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (i > 0) message_ += options_.delimiter;
      if (row[i].is_null()) {
        message_ += options_.null;
        continue;
      }
      const size_t start = message_.size();
      columns_[i].type->Print(row[i], context, message_);
      EscapeField(options_, columns_[i].force_quote || PassesForByteOrderMark(start),
                  columns_.size() == 1, start, message_);
    }
    SendLine();
  }

  void WriteBinary(std::span<const Value> row, Context& context) {
    AppendBigEndian(message_, static_cast<int16_t>(columns_.size()));
    for (size_t i = 0; i < columns_.size(); ++i) {
      AppendBigEndian<int32_t>(message_, -1);
      if (row[i].is_null()) continue;
      const size_t start = message_.size();
      columns_[i].type->Send(row[i], context, message_);
      Put(&message_[start - sizeof(int32_t)],
          SwapBytes(static_cast<int32_t>(message_.size() - start)));
    }
    Send();
  }

  void SendLine() {
    is_first_line_ = false;
    message_ += '\n';
    if (NeedsConversion(options_.encoding)) {
      converted_.clear();
      ConvertFromUtf8(message_, options_.encoding, converted_);
      message_.swap(converted_);
    }
    Send();
  }

  void Send() {
    if (message_.size() > kMaxValueBytes)
      throw Error(sqlstate::kProgramLimitExceeded, "COPY row is too long");
    stream_.WriteCopyData(message_);
    message_.clear();
  }

  const CopyOptions& options_;
  std::span<const CopyColumn> columns_;
  CopyStream& stream_;
  std::string message_;
  std::string converted_;
  bool is_first_line_ = true;
};

}  // namespace

uint64_t CopyTo(CommandContext& session, const Plan& plan, const Table* table,
                const CopyOptions& options, CopyStream& stream) {
  std::vector<CopyColumn> columns;
  for (const ResultColumn& column : plan.columns) {
    columns.push_back({column.name, &plan.catalog.TypeOf(column.type)});
  }
  ApplyForceOptions(options, table, columns);

  Context& context = session.context();
  Arena execution_arena;
  Arena row_arena;
  Execution execution(session, plan, {}, session.transaction().BeginCommand(), execution_arena);
  CopyRowWriter writer(options, columns, stream);
  uint64_t count = 0;
  for (; execution.Next(); ++count) {
    Arena* const previous = std::exchange(context.arena, &row_arena);
    writer.Write(execution.row(), context);
    context.arena = previous;
    row_arena.Reset();
  }
  writer.Finish();
  return count;
}

}  // namespace throngdb::inline commands_layer
