#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string_view>
#include <vector>

#include "base/function_ref.h"
#include "storage/btree/btree.h"
#include "storage/storage.h"
#include "table/undo/undo_record.h"

namespace throngdb::inline table_layer {

// In use, it belongs to one worker.
struct alignas(64) UndoPage {
  PageNo number{};
  uint32_t generation = 0;  // Zero if the page has never been written.
  uint32_t users = 0;
};

// Consecutive records of one transaction. It counts as a user of its page.
struct UndoRun {
  UndoPage* page;
  uint16_t begin;
  uint16_t end;
  uint32_t first_sequence;
};

// A running transaction's undo.
struct UndoTrail {
  struct CreatedFile {
    uint32_t sequence;
    FileId id;
  };

  Xid xid = Xid::kNone;
  std::vector<UndoRun> runs;
  std::vector<CreatedFile> created_files;
  uint64_t bytes = 0;
  uint32_t next_sequence = 0;
  // What retirement will have to look for.
  bool removes_keys = false;
  bool frees_space = false;
  bool recovered = false;  // Its changes to unlogged files are gone.
};

using UndoBuffer = std::array<char, kPageBytes>;

// The undo file. Each worker appends the records of all of its transactions to one page, and
// recycles a page when no transaction has records in it any more. Any worker may read.
class UndoSpace {
 public:
  UndoSpace(Storage& storage, int worker_count) : storage_(storage), workers_(worker_count) {}

  // Opens or creates the file. Calls `adopt`, if asked to search, for each record in it; a run is
  // made of those for which it returns a trail. All pages with runs belong to the calling worker.
  void Open(bool search, FunctionRef<UndoTrail*(const UndoRecord&)> adopt);
  // Gives the disk space back, if it is much. No undo may be left.
  void Close();

  // Latches this worker's page, with room for a record with so much after its header. On failure
  // the edit has been released, and must be started again.
  LatchedPage Prepare(PageEdit& edit, size_t body_bytes);
  // Where the next Append will put its record.
  UndoPointer next_pointer() const;
  // Fills in the header's size, sequence and xid. The body is given in two parts.
  UndoPointer Append(PageEdit& edit, LatchedPage page, UndoTrail& trail, UndoHeader header,
                     std::string_view body = {}, std::string_view more = {});
  // The same in an edit of its own.
  UndoPointer Append(UndoTrail& trail, const UndoHeader& header, std::string_view body = {},
                     std::string_view more = {});
  void Release(const UndoRun& run);

  // False if the page has been recycled. May yield.
  bool Read(UndoPointer at, UndoBuffer& buffer, UndoRecord& record);
  // Appends the run's records to `records`, oldest first. May yield.
  void ReadRun(const UndoRun& run, UndoBuffer& buffer, std::vector<UndoRecord>& records);

  // Moves a record from one state to another, or says kSkip if it is not in the first.
  BTree::Verdict ChangeState(PageEdit& edit, UndoPointer at, UndoState from, UndoState to);
  // Settles a pending record in an edit of its own.
  void Settle(UndoPointer at);
  // For a record that is certain to be there. Fails as PageEdit::Latch does.
  LatchedPage LatchRecord(PageEdit& edit, UndoPointer at);
  static void PutHeader(PageEdit& edit, LatchedPage page, UndoPointer at, const UndoHeader& header);

  uint64_t used_bytes() const;
  Error Damaged(UndoPointer at) const;

 private:
  struct alignas(64) Worker {
    UndoPage* current = nullptr;
    size_t used = kPageBytes;
    std::vector<UndoPage*> free_pages;
    Counter pages_taken;
    Counter pages_returned;
  };

  void SearchPage(UndoPage& page, FunctionRef<UndoTrail*(const UndoRecord&)> adopt);
  void SwitchPage(size_t record_bytes);
  void Refill(Worker& worker);
  void Unuse(UndoPage& page);

  Storage& storage_;
  PageFile* file_ = nullptr;
  std::vector<Worker> workers_;

  alignas(64) Latch spare_latch_;
  std::deque<UndoPage> pages_;
  std::vector<UndoPage*> spare_pages_;
};

}  // namespace throngdb::inline table_layer
