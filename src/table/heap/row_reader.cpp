#include "table/heap/row_reader.h"

#include "table/cursor.h"
#include "table/heap/large_values.h"

namespace throngdb::inline table_layer {

RowReader::RowReader(Transaction& transaction, const Snapshot& snapshot, const TableRef& table,
                     RowTarget target, Arena& arena)
    : transaction_(transaction),
      snapshot_(snapshot),
      table_(table),
      target_(target),
      arena_(arena),
      shared_(transaction.state().shared),
      heap_(shared_.File(table.file)),
      payload_(arena) {
  HeapStateOf(heap_);  // Throws unless it is a heap.
  if (snapshot.is_fixed()) RequireHistory();
  if (target.wanted.empty()) return;
  size_t columns = std::min(target.values.size(), target.wanted.size());
  while (columns > 0 && target.wanted[columns - 1] == 0) --columns;
  target_.values = target.values.first(columns);
}

void RowReader::RequireHistory() const {
  const Succession& succession = HeapStateOf(heap_).succession;
  const auto is_later = [&](Csn csn) { return csn > snapshot_.csn() && csn != Csn::kMax; };
  if (!is_later(succession.replaced_at)) return;
  // Conflicts are tracked by file, so those with the old heap's writers would go unseen.
  const bool is_serializable = transaction_.options().isolation == Isolation::kSerializable;
  if (is_later(succession.history_lost_at) || tracked() ||
      (is_serializable && is_later(succession.history_from))) {
    throw Error(sqlstate::kSerializationFailure,
                "could not serialize access due to concurrent rewrite of a table");
  }
}

bool RowReader::Read(RowId row) {
  using Step = VersionChain::Step;
  VersionChain chain(shared_, heap_, &payload_);
  for (Step step = Step::kRestart;; step = chain.Older()) {
    if (step == Step::kNoOlder) return false;
    if (step == Step::kRetired) return ReadBuried(row);
    if (step == Step::kRestart) {
      if (!chain.Start(row)) return false;
      keys_changed_ = chain.header().Has(RowHeader::kKeysChanged);
    }
    if (Sees(chain.header(), chain.writer())) break;
  }
  writer_ = chain.writer();
  if (writer_.committed()) transaction_.DependOn(writer_.csn());
  if (chain.header().Has(RowHeader::kDeleted)) return false;
  Decode(row, payload_.view(), chain.header().flags);
  return true;
}

Value RowReader::ReadLarge(const LargeRef& ref) {
  if (large_values_ == nullptr) large_values_ = arena_.New<Arena>();
  return ReadLargeValue(shared_.storage.pool(), heap_, ref, *large_values_);
}

bool RowReader::TryDecode(std::string_view payload, uint16_t flags) {
  if (large_values_ != nullptr) large_values_->Reset();
  if ((flags & RowHeader::kMoved) != 0) [[unlikely]] {
    const Value moved = ReadLarge(ByteReader(payload).Read<LargeRef>());
    if (moved.is_null()) return false;
    payload = moved.AsBytes();
  }
  return DecodeRow(payload, table_, target_,
                   [this](const LargeRef& ref) { return ReadLarge(ref); });
}

bool RowReader::ReadBuried(RowId row) {
  if (csn() >= HeapStateOf(heap_).newest_burial.load()) return false;
  const std::optional<Csn> begin = shared_.graveyard.ReadVersion(heap_.id(), row, csn(), payload_);
  if (!begin) return false;
  transaction_.DependOn(*begin);
  writer_ = Outcome::Committed(*begin);
  keys_changed_ = true;
  return TryDecode(payload_.view(), 0);
}

void RowReader::RequireBuried(RowId row) {
  if (!ReadBuried(row)) throw heap_.DamagedPage(PageOf(row), "has a row with a broken large value");
}

void PrefetchFile(Transaction& transaction, FileId file) {
  __builtin_prefetch(transaction.state().shared.storage.files().Find(file));
}

bool FetchRow(Transaction& transaction, const Snapshot& snapshot, const TableRef& table, RowId row,
              RowTarget target, Arena& arena) {
  RowReader reader(transaction, snapshot, table, target, arena);
  const uint32_t page = Raw(PageOf(row));
  if (page == 0 || page >= reader.heap().page_count() || !reader.Read(row)) return false;
  if (reader.tracked()) transaction.state().serializable.ReadRow(table.file, row);
  return true;
}

}  // namespace throngdb::inline table_layer
