// Identifiers that cross layers. Each is a type of its own, so that they cannot be mixed up.
#pragma once

#include <cstdint>
#include <type_traits>

namespace throngdb::inline base_layer {

// A transaction that has written. Never reused.
enum class Xid : uint64_t { kNone = 0 };

// A position in the write-ahead log, in bytes.
enum class Lsn : uint64_t { kNone = 0, kMax = UINT64_MAX };

// A commit sequence number: the log position just past a transaction's commit record.
enum class Csn : uint64_t { kNone = 0, kMax = UINT64_MAX };

// A file of pages: one heap or one index. Never reused.
enum class FileId : uint32_t { kNone = 0 };

enum class PageNo : uint32_t {};

// Where a row lives, for as long as it lives: a heap page and a slot in it.
enum class RowId : uint64_t { kNone = 0 };

// A catalog object, numbered as in PostgreSQL.
using Oid = uint32_t;

template <typename Id>
  requires std::is_enum_v<Id>
constexpr std::underlying_type_t<Id> Raw(Id id) {
  return static_cast<std::underlying_type_t<Id>>(id);
}

// A CSN counts the commits up to a position in the log, and is durable once that position is.
constexpr Csn CsnAt(Lsn position) { return Csn{Raw(position)}; }
constexpr Lsn LsnOf(Csn csn) { return Lsn{Raw(csn)}; }
constexpr Csn After(Csn csn) { return Csn{Raw(csn) + 1}; }

constexpr RowId MakeRowId(PageNo page, uint16_t slot) {
  return RowId{uint64_t{Raw(page)} << 16 | slot};
}
constexpr PageNo PageOf(RowId row) { return PageNo{static_cast<uint32_t>(Raw(row) >> 16)}; }
constexpr uint16_t SlotOf(RowId row) { return static_cast<uint16_t>(Raw(row)); }

}  // namespace throngdb::inline base_layer
