#include "table/heap/large_values.h"

#include <algorithm>
#include <numeric>

#include "table/heap/heap_appender.h"

namespace throngdb::inline table_layer {
namespace {

constexpr size_t kSmallestFragmentBytes = 256;
constexpr size_t kSmallestLargeValueBytes = 64;

uint32_t FragmentTag(Xid xid) {
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  return static_cast<uint32_t>(Raw(xid) * kGoldenRatio >> 32);
}

bool IsFragmentWithTag(HeapPage page, size_t slot, uint32_t tag) {
  const std::optional<RowHeader> header = page.Find(slot);
  return header && header->Has(RowHeader::kFragment) && FragmentTag(header->writer.xid()) == tag &&
         header->payload_bytes > sizeof(RowId);
}

// From the end backwards, so that each fragment knows its successor. They fill whatever room pages
// have.
LargeRef StoreLargeValue(TransactionState& state, PageFile& heap, std::string_view bytes) {
  LargeRef ref{RowId::kNone, static_cast<uint32_t>(bytes.size()), FragmentTag(state.trail.xid)};
  while (!bytes.empty()) {
    YieldPoint();
    PageEdit edit = state.shared.storage.Edit(LogPriority::kNewWork);
    HeapAppender appender(state, heap, 0);
    if (!appender.Open(edit, sizeof(RowId) + std::min(bytes.size(), kSmallestFragmentBytes))) {
      continue;
    }
    const size_t share = std::min(bytes.size(), appender.room() - sizeof(RowId));
    char* payload = appender.Add(sizeof(RowId) + share, RowHeader::kFragment);
    Put(payload, ref.first);
    std::ranges::copy(bytes.substr(bytes.size() - share), payload + sizeof(RowId));
    appender.Finish(edit);
    ref.first = appender.last_row();
    bytes.remove_suffix(share);
  }
  return ref;
}

}  // namespace

PackedRow PackRow(TransactionState& state, PageFile& heap, std::vector<StoredField> fields) {
  std::vector<StoredField*> largest_first;
  size_t bytes = sizeof(uint16_t);
  for (StoredField& field : fields) {
    bytes += EncodedFieldBytes(field);
    if (EncodedFieldBytes(field) > kSmallestLargeValueBytes) largest_first.push_back(&field);
  }
  std::ranges::sort(largest_first, std::greater(),
                    [](const StoredField* field) { return EncodedFieldBytes(*field); });
  Arena refs;
  for (StoredField* field : largest_first) {
    if (bytes <= kInlineRowBytes) break;
    bytes -= EncodedFieldBytes(*field);
    const LargeRef ref = StoreLargeValue(state, heap, field->value.AsBytes());
    *field = {.value = Value::Bytes(refs.Copy(BytesOf(ref))), .large = true};
    bytes += EncodedFieldBytes(*field);
  }
  PackedRow row{EncodeFields(fields)};
  if (std::ranges::any_of(fields, &StoredField::large)) row.flags = RowHeader::kLargeValues;
  if (row.payload.size() > kMaxPayloadBytes) MovePayload(state, heap, row);
  return row;
}

void MovePayload(TransactionState& state, PageFile& heap, PackedRow& row) {
  row.payload = BytesOf(StoreLargeValue(state, heap, row.payload));
  row.flags |= RowHeader::kMoved;
}

Value ReadLargeValue(BufferPool& pool, PageFile& heap, const LargeRef& ref, Arena& arena) {
  if (ref.bytes > heap.page_count() * kPageBytes)
    throw heap.DamagedPage(PageOf(ref.first), "starts a value that is larger than its file");
  char* out = arena.Allocate(ref.bytes);
  size_t filled = 0;
  for (RowId next = ref.first; filled < ref.bytes;) {
    MaybeYield();
    const PageView view = pool.View(heap, PageOf(next));
    const OptimisticReadScope optimistic;
    const HeapPage page(view.data);
    const std::string_view payload =
        IsFragmentWithTag(page, SlotOf(next), ref.tag) ? page.payload(SlotOf(next)) : "";
    const bool usable =
        payload.size() > sizeof(RowId) && payload.size() - sizeof(RowId) <= ref.bytes - filled;
    const RowId successor = usable ? Load<RowId>(payload.data()) : RowId::kNone;
    if (usable) std::ranges::copy(payload.substr(sizeof(RowId)), out + filled);
    if (!view.Valid()) continue;
    if (!usable) return Value::Null();
    filled += payload.size() - sizeof(RowId);
    next = successor;
  }
  return Value::Bytes({out, filled});
}

std::string_view ReadLiveLargeValue(BufferPool& pool, PageFile& heap, std::string_view ref,
                                    Arena& arena) {
  const auto parsed = ByteReader(ref).Read<LargeRef>();
  const Value value = ReadLargeValue(pool, heap, parsed, arena);
  if (value.is_null()) throw heap.DamagedPage(PageOf(parsed.first), "starts a broken large value");
  return value.AsBytes();
}

void DiscardLargeValue(TransactionState& state, const PageFile& heap, std::string_view ref) {
  const auto parsed = ByteReader(ref).Read<LargeRef>();
  state.shared.undo.Append(
      state.trail,
      {.kind = UndoKind::kGarbage, .file = heap.id(), .detail = parsed.tag, .row = parsed.first});
}

// The record moves on with each fragment, so that a crash loses neither the rest nor the place.
void FreeLargeValue(SharedState& shared, PageFile& heap, const UndoRecord& garbage) {
  for (UndoHeader header = garbage.header; header.state == UndoState::kPending;) {
    MaybeYield();
    PageEdit edit = shared.storage.Edit(LogPriority::kFinishing);
    const RowId fragment = header.row;
    const LatchedPage latched = edit.Latch(heap, PageOf(fragment));
    const LatchedPage undo = latched ? shared.undo.LatchRecord(edit, garbage.at) : latched;
    if (!undo) continue;
    const HeapPage page(latched.data);
    header.row = RowId::kNone;
    if (IsFragmentWithTag(page, SlotOf(fragment), header.detail)) {
      header.row = Load<RowId>(page.payload(SlotOf(fragment)).data());
      FreeSlot(edit, latched, SlotOf(fragment));
      HeapStateOf(heap).space.NoteFreed(PageOf(fragment), page);
    }
    if (header.row == RowId::kNone) header.state = UndoState::kSettled;
    UndoSpace::PutHeader(edit, undo, garbage.at, header);
  }
}

}  // namespace throngdb::inline table_layer
