// The rows of JSON_TABLE.

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/fibers/fiber.h"
#include "types/records/record.h"
#include "types/sqljson/bodies.h"
#include "types/sqljson/extraction.h"

namespace throngdb::builtin {
namespace {

// One path, and a cursor over its rows. Each of its items is joined with the rows of its nested
// paths, one path after another, and stands alone if they have none.
class JsonTableLevel {
 public:
  // Takes the entry at the argument `at` and those below it. `at` and `position`, which is that of
  // the next column, are moved past them.
  JsonTableLevel(const Call& call, size_t& at, size_t& position, const PathVariables& variables)
      : path_(call[at + JsonArgument::kPath]),
        variables_(variables),
        silent_(JsonOptions::From(call[0]).on_error != JsonOptions::Behavior::kError) {
    CheckStack();
    const size_t end = at + (1 + JsonOptions::From(call[at]).entries) * JsonArgument::kCount;
    for (at += JsonArgument::kCount; at < end;) {
      const JsonOptions::Role role = JsonOptions::From(call[at]).role;
      if (role == JsonOptions::Role::kNested) {
        nested_.push_back(std::make_unique<JsonTableLevel>(call, at, position, variables));
        continue;
      }
      if (role == JsonOptions::Role::kOrdinality) {
        ordinality_ = position;
      } else {
        columns_.push_back(
            {position, JsonExtraction(call, at, call.site.result_columns[position].type,
                                      call.Bytes(at + JsonArgument::kName))});
      }
      ++position;
      at += JsonArgument::kCount;
    }
  }

  void Start(Jsonb document, Context& context) {
    items_.clear();
    arena_.Reset();
    taken_ = 0;
    active_ = nested_.size();
    PathItems found;
    if (QueryPath(path_, document, variables_, {context, silent_, true}, found)) {
      // The context's arena may not last until the next row.
      for (const PathItem& item : found) items_.push_back(Keep(item, document));
    }
  }

  bool Advance(Context& context) {
    CheckStack();
    if (AdvanceNested(context)) return true;
    if (taken_ == items_.size()) return false;
    ++taken_;
    Activate(0, context);
    AdvanceNested(context);
    return true;
  }

  void Fill(std::span<Value> row, Context& context) const {
    if (ordinality_) row[*ordinality_] = Value::Int(static_cast<int64_t>(taken_));
    for (const Column& column : columns_) {
      row[column.position] = column.extraction.From(current().value(), variables_, context);
    }
    if (active_ < nested_.size()) nested_[active_]->Fill(row, context);
  }

 private:
  struct Column {
    size_t position;
    JsonExtraction extraction;
  };

  Jsonb current() const { return items_[taken_ - 1]; }

  // A part of the document needs no copy.
  Jsonb Keep(const PathItem& item, Jsonb document) {
    YieldPoint();
    const Value value = item.ToJsonb(arena_).value();
    const std::string_view whole = document.value().AsBytes();
    const char* start = value.AsBytes().data();
    if (!std::less()(start, whole.data()) && std::less()(start, whole.data() + whole.size())) {
      return Jsonb(value);
    }
    CheckValueSize(arena_.reserved_bytes());
    return Jsonb(arena_.Copy(value));
  }

  void Activate(size_t index, Context& context) {
    active_ = index;
    if (index < nested_.size()) nested_[index]->Start(current(), context);
  }

  bool AdvanceNested(Context& context) {
    for (; active_ < nested_.size(); Activate(active_ + 1, context)) {
      if (nested_[active_]->Advance(context)) return true;
    }
    return false;
  }

  JsonPath path_;
  const PathVariables& variables_;
  bool silent_;
  std::vector<Column> columns_;
  std::optional<size_t> ordinality_;
  std::vector<std::unique_ptr<JsonTableLevel>> nested_;

  Arena arena_;
  std::vector<Jsonb> items_;
  size_t taken_ = 0;
  size_t active_ = 0;  // The nested path that has the current row, if it is one of them.
};

class JsonTableRows : public RowSource {
 public:
  explicit JsonTableRows(const Call& call)
      : fields_(call.site.result_columns),
        variables_(
            PassedVariables(call, JsonArgument::kFirstEntry +
                                      JsonOptions::From(call[0]).entries * JsonArgument::kCount)) {
    size_t at = JsonArgument::kFirstEntry;
    size_t position = 0;
    root_.emplace(call, at, position, variables_);
    root_->Start(Jsonb(call[JsonArgument::kTableDocument]), call.context);
  }

  bool Next(Context& context, std::span<Value> row) override {
    YieldPoint();
    if (!root_->Advance(context)) return false;
    const std::span<Value> values = context.arena->NewArray<Value>(fields_.size());
    root_->Fill(values, context);
    row[0] = MakeRecord(oid::kRecord, fields_, values, context);
    return true;
  }

 private:
  std::span<const Field> fields_;
  PathVariables variables_;
  std::optional<JsonTableLevel> root_;
};

}  // namespace

RowSource* ListJsonTable(const Call& call) {
  if (call[JsonArgument::kTableDocument].is_null()) return ListRows({}, call.arena());
  return call.arena().New<JsonTableRows>(call);
}

}  // namespace throngdb::builtin
