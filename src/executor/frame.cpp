#include "executor/frame.h"

#include "executor/constraints/check_queue.h"
#include "executor/spill/packed_row.h"

namespace throngdb::inline executor_layer {

PlanFrame::PlanFrame(StatementContext& host, const Plan& running, std::span<const Value> arguments,
                     const Snapshot& reading, Arena& memory)
    : PlanFrame(host, running, arguments, reading, memory, running.slots.size()) {
  subqueries = memory.NewArray<SubqueryRunner*>(running.subqueries.size());
  ctes = memory.NewArray<CteRows*>(running.cte_count);
}

PlanFrame::PlanFrame(StatementContext& host, const Plan& running, std::span<const Value> arguments,
                     const Snapshot& reading, Arena& memory, size_t slot_count)
    : session(host),
      context(host.context()),
      transaction(host.transaction()),
      plan(running),
      arena(memory),
      parameters(arguments),
      slots(memory.NewArray<Value>(slot_count)),
      snapshot(reading),
      write_snapshot(&reading) {}

std::string_view PlanFrame::Save(std::span<const Slot> saved, std::string& buffer) const {
  size_t bytes = 0;
  for (const Slot slot : saved) bytes += packed::MaxSize(slots[slot]);
  if (bytes > buffer.size()) packed::Grow(buffer, bytes);
  char* end = buffer.data();
  for (const Slot slot : saved) end = packed::Write(end, slots[slot]);
  return {buffer.data(), end};
}

void PlanFrame::Restore(std::span<const Slot> saved, const char* packed_row) const {
  for (const Slot slot : saved) packed_row = packed::Read(packed_row, slots[slot]);
}

CheckQueue& PlanFrame::Checks() {
  CheckQueue*& queue = statement->checks;
  if (queue == nullptr) queue = arena.New<CheckQueue>(session.spill_space());
  return *queue;
}

void PlanFrame::Queue(const PendingCheck& check) { Checks().Add(check); }

}  // namespace throngdb::inline executor_layer
