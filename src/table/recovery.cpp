#include "table/recovery.h"

#include <algorithm>
#include <vector>

#include "base/byte_reader.h"
#include "storage/btree/btree_node.h"
#include "table/heap/heap_page.h"
#include "table/log_note.h"
#include "table/shared_state.h"

namespace throngdb::inline table_layer {
namespace {

// Ids are handed out without logging, but never this many between two checkpoints.
constexpr uint64_t kIdsSkippedAtStart = uint64_t{1} << 36;

}  // namespace

std::string Recovery::SaveState() {
  std::string state(BytesOf(commit_log_.id_limit()));
  const auto append = [&](Xid xid, Csn csn) { state.append(BytesOf(xid)).append(BytesOf(csn)); };
  if (resumed_) {
    commit_log_.ForEach([&](Xid xid, Outcome outcome) {
      append(xid, outcome.committed() ? outcome.csn() : Csn::kNone);
    });
  } else {
    for (const auto& [xid, csn] : unretired_) append(xid, csn);
  }
  return state;
}

void Recovery::RestoreState(std::string_view state) {
  if (state.empty()) return;
  ByteReader reader(state);
  commit_log_.StartAt(Xid{reader.Read<uint64_t>() + kIdsSkippedAtStart});
  while (!reader.empty()) {
    const auto xid = reader.Read<Xid>();
    unretired_[xid] = reader.Read<Csn>();
  }
}

void Recovery::ReplayNote(std::string_view bytes, Lsn record_end) {
  const LogNote note = LogNote::Decode(bytes);
  for (const Xid xid : note.xids) {
    if (note.kind == NoteKind::kForget) {
      unretired_.erase(xid);
    } else if (note.kind == NoteKind::kBegin) {
      unretired_.try_emplace(xid, Csn::kNone);
      StartBeyond(xid);
    } else if (xid != Xid::kNone) {
      unretired_[xid] = CsnAt(record_end);
      StartBeyond(xid);
    }
  }
}

// A restore replays past later checkpoints and starts.
void Recovery::StartBeyond(Xid xid) {
  if (const Xid safe{Raw(xid) + kIdsSkippedAtStart}; safe > commit_log_.id_limit())
    commit_log_.StartAt(safe);
}

std::string_view Recovery::FindPageFault(FileKind kind, const char* page) const {
  if (kind == FileKind::kUndo) return {};  // Its records are checked as they are read.
  return kind == FileKind::kHeap ? FindBoundsFault(HeapPage(page)) : Node(page).FindBoundsFault();
}

void Recovery::Resume(SharedState& shared) {
  std::map<Xid, UndoTrail> trails;
  std::vector<UndoRecord> creations;
  std::vector<std::pair<Csn, Xid>> in_order;
  for (const auto& [xid, csn] : unretired_) {
    commit_log_.Restore(xid, csn == Csn::kNone ? Outcome::Aborted() : Outcome::Committed(csn));
    trails[xid] = {.xid = xid, .recovered = true};
    in_order.emplace_back(csn, xid);
  }
  resumed_ = true;

  shared.undo.Open(!trails.empty(), [&](const UndoRecord& record) -> UndoTrail* {
    const auto found = trails.find(record.header.xid);
    if (found == trails.end()) return nullptr;
    if (record.header.kind == UndoKind::kCreateFile && record.header.state == UndoState::kPending &&
        unretired_[found->first] == Csn::kNone) {
      creations.push_back({record.at, record.header, {}});
    }
    return &found->second;
  });
  // Now, because a file id whose creation was never logged will be given out again.
  for (const UndoRecord& creation : creations) {
    shared.storage.files().Drop(creation.header.file);
    shared.undo.Settle(creation.at);
  }

  std::ranges::sort(in_order);
  Retirer& retirer = shared.retirement.local();
  for (const auto& [csn, xid] : in_order) {
    UndoTrail& trail = trails[xid];
    std::ranges::sort(trail.runs, {}, &UndoRun::first_sequence);
    if (csn == Csn::kNone) {
      retirer.Aborted(trail);
    } else {
      retirer.AnnounceCommit(Csn{Raw(csn) - 1});
      retirer.Committed(trail, csn);
    }
  }
}

}  // namespace throngdb::inline table_layer
