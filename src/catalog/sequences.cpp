#include "catalog/sequences.h"

#include <algorithm>
#include <memory>
#include <mutex>

#include "base/error.h"
#include "catalog/catalog_files.h"
#include "catalog/sequence_counter.h"
#include "runtime/fibers/interrupts.h"
#include "table/transaction.h"

namespace throngdb::inline catalog_layer {
namespace {

// A busy sequence reserves more at a time, but a crash never costs it much more than it has used.
constexpr uint64_t kFewestReserved = 32;
constexpr uint64_t kMostReserved = 8192;

// How many times `increment` can be added to `value` within the bounds.
uint64_t StepsLeft(const Sequence& sequence, int64_t value) {
  const auto from = static_cast<uint64_t>(value);
  const auto step = static_cast<uint64_t>(sequence.increment);
  return sequence.increment > 0 ? (static_cast<uint64_t>(sequence.max) - from) / step
                                : (from - static_cast<uint64_t>(sequence.min)) / -step;
}

int64_t ValueAfter(const Table& table, SequencePosition position) {
  const Sequence& sequence = table.sequence;
  if (!position.is_called) return position.last_value;
  int64_t next = 0;
  if (!__builtin_add_overflow(position.last_value, sequence.increment, &next) &&
      next >= sequence.min && next <= sequence.max) {
    return next;
  }
  const bool ascending = sequence.increment > 0;
  if (sequence.cycle) return ascending ? sequence.min : sequence.max;
  throw Error(sqlstate::kSequenceGeneratorLimitExceeded,
              "nextval: reached {} value of sequence \"{}\" ({})",
              ascending ? "maximum" : "minimum", table.name,
              ascending ? sequence.max : sequence.min);
}

}  // namespace

int64_t SequenceCounter::Next(Transaction& transaction, const Table& sequence) {
  while (true) {
    {
      const ExclusiveGuard guard(latch_, LockClass::kSequence);
      if (reserved_ > 0) {
        --reserved_;
        position_ = {ValueAfter(sequence, position_), true};
        transaction.DependOn(csn_);
        return position_.last_value;
      }
    }
    Reserve(transaction.store(), sequence);
  }
}

void SequenceCounter::Reserve(TableStore& store, const Table& sequence) {
  const std::lock_guard writing(writer_);
  ExclusiveGuard guard(latch_, LockClass::kSequence);
  if (reserved_ > 0) return;
  const int64_t first = ValueAfter(sequence, position_);
  guard.Release();

  const uint64_t wanted = std::clamp(reserved_so_far_ / 4, kFewestReserved, kMostReserved);
  const uint64_t steps = std::min(wanted, StepsLeft(sequence.sequence, first));
  const auto last = static_cast<int64_t>(
      static_cast<uint64_t>(first) + steps * static_cast<uint64_t>(sequence.sequence.increment));
  const Csn csn = Write(store, sequence.sequence, {last, true});
  reserved_so_far_ += steps + 1;

  guard = ExclusiveGuard(latch_, LockClass::kSequence);
  reserved_ = steps + 1;
  csn_ = csn;
}

void SequenceCounter::Set(Transaction& transaction, const Sequence& sequence,
                          SequencePosition position) {
  const std::lock_guard writing(writer_);
  {
    const ExclusiveGuard guard(latch_, LockClass::kSequence);
    reserved_ = 0;
  }
  const Csn csn = Write(transaction.store(), sequence, position);
  transaction.DependOn(csn);
  const ExclusiveGuard guard(latch_, LockClass::kSequence);
  position_ = position;
  csn_ = csn;
}

SequencePosition SequenceCounter::Get(Transaction& transaction) {
  const SharedGuard guard(latch_, LockClass::kSequence);
  transaction.DependOn(csn_);
  return position_;
}

void SequenceCounter::Trim(TableStore& store, const Sequence& sequence) {
  if (reserved_ == 0) return;
  reserved_ = 0;
  Write(store, sequence, position_);
}

Csn SequenceCounter::Write(TableStore& store, const Sequence& sequence, SequencePosition position) {
  const DeferInterrupts uninterrupted;
  const Value values[] = {Value::Int(sequence.counter_id), Value::Int(position.last_value),
                          Value::Bool(position.is_called)};
  Transaction transaction(store);
  transaction.Begin();
  const RowId row =
      WriteCatalogRow(transaction, transaction.BeginCommand(), kCounterFile, row_, values);
  transaction.Commit();
  row_ = row;
  return transaction.dependency();
}

int64_t NextSequenceValue(Transaction& transaction, const Table& sequence) {
  return sequence.sequence.counter->Next(transaction, sequence);
}

void SetSequencePosition(Transaction& transaction, const Table& sequence,
                         SequencePosition position) {
  const Sequence& bounds = sequence.sequence;
  if (position.last_value < bounds.min || position.last_value > bounds.max) {
    throw Error(sqlstate::kNumericValueOutOfRange,
                "setval: value {} is out of bounds for sequence \"{}\" ({}..{})",
                position.last_value, sequence.name, bounds.min, bounds.max);
  }
  bounds.counter->Set(transaction, bounds, position);
}

SequencePosition GetSequencePosition(Transaction& transaction, const Table& sequence) {
  return sequence.sequence.counter->Get(transaction);
}

void StartCounter(Sequence& sequence, Oid counter_id, SequencePosition position) {
  sequence.counter_id = counter_id;
  sequence.first_value = position.last_value;
  sequence.first_is_called = position.is_called;
  sequence.counter = std::make_shared<SequenceCounter>(position);
}

}  // namespace throngdb::inline catalog_layer
