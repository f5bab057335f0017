#include <optional>
#include <vector>

#include "commands/copy/directions.h"
#include "commands/copy/format_reader.h"
#include "executor/row_evaluator.h"
#include "executor/row_inserter.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::inline commands_layer {
namespace {

void AddContext(Error& error, const Table& table, uint64_t line, std::string_view position) {
  if (line == 0) return;
  std::string& context = error.diagnostic().context;
  if (!context.empty()) context += '\n';
  context += fmt::format("COPY {}, line {}{}", table.name, line, position);
}

}  // namespace

uint64_t CopyFrom(CommandContext& session, const Table& table, std::span<const int> positions,
                  const ast::Expr* where, const CopyOptions& options, CopyStream& stream) {
  Context& context = session.context();
  std::vector<CopyColumn> columns;
  for (const int position : positions) {
    const Column& column = table.columns[position];
    columns.push_back({column.name, &context.TypeOf(column.type), column.typmod});
  }
  ApplyForceOptions(options, &table, columns);
  std::optional<RowEvaluator> condition;
  if (where != nullptr) {
    condition.emplace(session, PlanExpression(session, *where,
                                              {.use = ExpressionUse::kCopyWhere, .table = &table}));
  }
  const auto meets_condition = [&](std::span<const Value> whole_row) {
    condition->SetRow(whole_row);
    const Value truth = condition->Evaluate();
    return !truth.is_null() && truth.AsBool();
  };
  RowInserter inserter(session, table, positions);

  stream.BeginCopyIn(options.binary(), columns.size());
  CopyInput input(stream);
  const std::unique_ptr<FormatReader> reader =
      options.binary() ? MakeBinaryReader(input, columns) : MakeTextReader(input, options, columns);
  std::vector<Value> row(columns.size());
  Arena row_arena;
  const auto read_row = [&] {
    row_arena.Reset();
    context.arena = &row_arena;
    return reader->Next(context, row);
  };

  bool inserting = false;
  try {
    while (read_row()) {
      YieldPoint();
      inserting = true;
      if (condition) {
        inserter.InsertIf(meets_condition, row, reader->line_number());
      } else {
        inserter.Insert(row, reader->line_number());
      }
      inserting = false;
    }
    input.Drain();
    inserting = true;
    const uint64_t count = inserter.Finish();
    if (std::string doubt = reader->Doubt(); !doubt.empty())
      session.statement().notices().SendNotice(NoticeLevel::kNotice, {.message = std::move(doubt)});
    return count;
  } catch (Error& error) {
    const uint64_t line = inserting ? inserter.failed_label() : reader->line_number();
    // Keys are checked for a batch at a time, by when a line's text is gone.
    const bool has_text = line == reader->line_number() && !error.Is(sqlstate::kUniqueViolation);
    AddContext(error, table, line, has_text ? reader->Position() : "");
    std::string& hint = error.diagnostic().hint;
    const bool is_about_line = inserting ? has_text && error.Is(sqlstate::kNotNullViolation)
                                         : error.diagnostic().sqlstate.starts_with("22");
    if (is_about_line && hint.empty()) hint = reader->Diagnose(error);
    throw;
  }
}

}  // namespace throngdb::inline commands_layer
