#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/function_ref.h"
#include "base/pool.h"
#include "executor/execution.h"
#include "executor/portal/query.h"
#include "parser/ast_utility.h"

namespace throngdb::inline executor_layer {

using RowSink = FunctionRef<void(std::span<const Value>)>;

// The memory of a statement from the time its parameters are given until its last row.
struct Workspace {
  void Clear() {
    execution.reset();
    parameters = {};
    command_parameter_types = {};
    arena.Reset();
  }

  Arena arena;
  std::span<Value> parameters;
  std::span<const Oid> command_parameter_types;  // Of a statement that has no plan to tell them.
  std::optional<Execution> execution;
};

// A statement with its parameters, and a position in its rows. A cursor is a portal too.
//
// Rows are numbered from 1. Position 0 is before the first, and one past the last is after it.
class Portal {
 public:
  enum class State : uint8_t {
    kBound,
    kStarted,
    kRunning,  // If it is left in this state, by an exception, it cannot go on.
    kDone,     // Of a statement that returns no rows.
  };
  struct CursorOptions {
    bool scroll = false;
    bool hold = false;
    bool binary = false;
  };

  Portal();
  Portal(const Portal&) = delete;
  Portal& operator=(const Portal&) = delete;
  ~Portal();

  // Takes a snapshot, unless it is given one. The plan's tables must be locked. Throws 25006 if it
  // would write in a read-only transaction.
  void Start(StatementContext& session, std::span<NodeMeasurement> measurements = {},
             const Snapshot* snapshot = nullptr);
  // Gives the portal the rows that `produce` passes to its sink, in place of a plan's.
  void Fill(StatementContext& session, FunctionRef<void(RowSink)> produce);

  // Runs a plan whose rows nobody wants, and returns the count for its command tag.
  uint64_t RunToEnd();
  // Runs the plan to its end, and keeps the rows that have yet to be read.
  void Materialize(StatementContext& session);

  // These return the number of rows passed to the sink.
  uint64_t Forward(uint64_t count, RowSink sink);
  uint64_t Fetch(ast::Fetch::Direction direction, int64_t count, RowSink sink);

  // Frees all but the description of its rows.
  void Abandon();
  // Makes it as good as new.
  void Clear();

  bool executing() const { return workspace != nullptr && workspace->execution.has_value(); }

  std::shared_ptr<Query> query;      // Null while the unnamed portal does not exist.
  std::shared_ptr<CachedPlan> plan;  // Null if nothing is planned.
  Pool<Workspace>::Loan workspace;
  std::string result_formats;  // See Formats.
  State state = State::kBound;
  CursorOptions cursor;
  bool outlived_transaction = false;
  int active_uses = 0;  // See Portals::Active.
  uint64_t serial = 0;  // Grows in order of creation.
  int64_t creation_time = 0;

 private:
  struct StoredRows;

  void KeepRows(StatementContext& session);
  std::optional<std::span<const Value>> Load(uint64_t number);
  uint64_t Backward(uint64_t count, RowSink sink);
  uint64_t Jump(int64_t number, RowSink sink);
  void RequireScroll() const;

  uint64_t position_ = 0;
  uint64_t produced_ = 0;
  std::unique_ptr<StoredRows> stored_;
};

// "INSERT 0" and the like, which the count follows.
std::string_view CompletionTag(const Plan& plan);

}  // namespace throngdb::inline executor_layer
