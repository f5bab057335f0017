#pragma once

#include <tuple>

#include "table/shared_state.h"

namespace throngdb::inline table_layer {

// A committed transaction that has yet to be retired.
struct RetirementContext {
  Csn csn;
  bool recovered;
  const OpenSnapshots& open;
};

// What each phase of retirement does for one undo record. Every step may be repeated.
class RetirementSteps {
 public:
  explicit RetirementSteps(SharedState& shared) : shared_(shared), files_(shared.storage.files()) {}

  // For old snapshots: buries the replaced version if one sees it, and stamps the new one.
  void Preserve(const UndoRecord& record, const RetirementContext& commit);
  void RemoveKey(const UndoRecord& record, const RetirementContext& commit);
  // Frees deleted rows, what shrunk rows gave up, discarded large values and dropped files.
  void FreeSpace(const UndoRecord& record, const RetirementContext& commit);

  void FreeTombstone(FileId heap, RowId row, Csn deleted_at);

 private:
  void BuryReplacedVersion(PageFile& heap, RowId row, Csn begin, Csn end);
  void Stamp(PageFile& heap, const UndoRecord& record, Csn csn);
  // The end of the row's last buried version up to this commit.
  std::optional<Csn> LastBurial(const PageFile& heap, RowId row, const RetirementContext& commit);
  void FreeDeletedRow(PageFile& heap, const UndoRecord& record, const RetirementContext& commit);
  void OfferPage(FileId heap, PageNo number, const RetirementContext& commit);

  SharedState& shared_;
  FileCache files_;
  std::tuple<Csn, FileId, PageNo> last_offered_;
};

}  // namespace throngdb::inline table_layer
