#include <algorithm>
#include <array>

#include "storage/btree/btree_node.h"
#include "table/heap/heap_page.h"
#include "table/index/index_entry.h"
#include "table/inspection/inspection.h"
#include "table/inspection/shown_bytes.h"
#include "table/undo/undo_record.h"

namespace throngdb::inline table_layer {
namespace {

void RequireNoFault(std::string_view fault) {
  if (!fault.empty()) throw Error(sqlstate::kDataCorrupted, "the page {}", fault);
}

std::string RowText(RowId row) {
  return fmt::format("page {} slot {}", Raw(PageOf(row)), SlotOf(row));
}

std::string HeaderText(const RowHeader& header) {
  // In the order of their bits.
  constexpr std::array kFlags = {
      "first-version", "deleted",      "key-exclusive", "once-key-exclusive", "keys-changed",
      "moved",         "large-values", "fragment",      "tombstone",          "left-partition"};
  std::string text = header.writer.stamped() ? fmt::format("csn {}", Raw(header.writer.csn()))
                                             : fmt::format("xid {}", Raw(header.writer.xid()));
  text += fmt::format(", command {}, undo {:#x}", header.command, Raw(header.undo));
  for (size_t bit = 0; bit < kFlags.size(); ++bit) {
    if (header.Has(1 << bit)) text += fmt::format(", {}", kFlags[bit]);
  }
  return text;
}

std::string ReferenceText(std::string_view bytes) {
  const auto reference = ByteReader(bytes).Read<LargeRef>();
  return fmt::format("<{} bytes from {}>", reference.bytes, RowText(reference.first));
}

std::string PayloadText(const RowHeader& header, std::string_view payload) {
  if (payload.empty() || header.Has(RowHeader::kFragment)) return " " + ShownBytes(payload);
  if (header.Has(RowHeader::kMoved)) return " " + ReferenceText(payload);
  std::string text;
  for (const auto& [value, width, large] : ParseFields(payload)) {
    text += ' ';
    if (value.is_null()) {
      text += "null";
    } else if (value.is_bytes()) {
      text += large ? ReferenceText(value.AsBytes()) : ShownBytes(value.AsBytes());
    } else {
      text += std::to_string(value.AsInt());
    }
  }
  return text;
}

void AppendHeapPage(HeapPage page, std::string& text) {
  RequireNoFault(FindBoundsFault(page));
  text += fmt::format("{} slots, {} bytes free, {} dead\n", page.slot_count(), page.gap_bytes(),
                      page.header().dead_bytes);
  for (size_t slot = 0; slot < page.slot_count(); ++slot) {
    if (!page.IsTaken(slot)) continue;
    text += fmt::format("slot {}: {}\n", slot, HeaderText(page.row(slot)));
    text += fmt::format(" {}\n", PayloadText(page.row(slot), page.payload(slot)));
  }
}

void AppendIndexPage(Node node, std::string& text) {
  RequireNoFault(node.FindBoundsFault());
  text += fmt::format("level {}, {} cells, first child {}\n", node.level(), node.count(),
                      Raw(node.child(0)));
  for (size_t cell = 0; cell < node.count(); ++cell) {
    const std::string_view key = node.key(cell);
    if (node.level() > 0) {
      text += fmt::format("from {}: child {}\n", ShownBytes(key), node.value(cell));
      continue;
    }
    const RowId row = IndexEntry::RowOf(key);
    text += fmt::format("{}: {}, count {}\n", ShownBytes(IndexEntry::KeyOf(key)), RowText(row),
                        node.value(cell));
  }
}

void AppendUndoPage(std::string_view page, std::string& text) {
  constexpr std::array kKinds = {"insert",      "update",  "delete",       "key added",
                                 "key removed", "garbage", "file created", "file dropped"};
  constexpr std::array kStates = {"pending", "applied", "settled"};
  const auto [generation, end] = Load<UndoPageHeader>(&page[kPageHeaderBytes]);
  text += fmt::format("generation {}\n", generation);
  if (end > kPageBytes) RequireNoFault("has records beyond its end");
  for (size_t offset = kFirstUndoOffset; offset < end;) {
    ByteReader reader(page.substr(offset, end - offset));
    const auto header = reader.Read<UndoHeader>();
    const size_t kind = size_t{Raw(header.kind)} - Raw(UndoKind::kInsert);
    if (header.bytes < sizeof header || kind >= kKinds.size() ||
        Raw(header.state) >= kStates.size())
      RequireNoFault("has an invalid record");
    text += fmt::format("at {}: xid {} step {}, {}, {}, file {} {}, detail {}: {}\n", offset,
                        Raw(header.xid), header.sequence, kKinds[kind], kStates[Raw(header.state)],
                        Raw(header.file), RowText(header.row), header.detail,
                        ShownBytes(reader.Bytes(header.bytes - sizeof header)));
    offset += header.bytes;
  }
}

}  // namespace

std::string DescribePage(const FileDescription& file, PageNo number, std::string_view page) {
  THRONG_CHECK(page.size() == kPageBytes);
  std::string text = fmt::format("page {} of {}: ", Raw(number), DescribeFile(file));
  if (std::ranges::all_of(page, [](char byte) { return byte == 0; }))
    return text + "never written\n";
  text += fmt::format("changed up to {}, checksum {}\n", Raw(PageLsn(page.data())),
                      IsIntactPage(page.data(), file.id, number) ? "right" : "WRONG");
  try {
    if (file.kind == FileKind::kHeap) AppendHeapPage(HeapPage(page.data()), text);
    if (file.kind == FileKind::kIndex) AppendIndexPage(Node(page.data()), text);
    if (file.kind == FileKind::kUndo) AppendUndoPage(page, text);
  } catch (const Error& error) {
    text += fmt::format("MALFORMED: {}\n", error.what());
  }
  return text;
}

}  // namespace throngdb::inline table_layer
