#pragma once

#include <span>
#include <vector>

#include "binder/expressions/call_maker.h"
#include "binder/expressions/coercer.h"
#include "binder/nesting.h"
#include "binder/tree/workspace.h"

namespace throngdb::binder {

// Binds what the catalog keeps of a table: its defaults, checks, keys and triggers' conditions.
class TableDefinitions {
 public:
  TableDefinitions(Workspace& work, NestedDefinitions& definitions, Coercer& coercer,
                   CallMaker& calls)
      : work_(work), definitions_(definitions), coercer_(coercer), calls_(calls) {}

  Expr* DefaultOf(const Table& table, int column);
  IndexKeys BindIndexKeys(const Index& index, const Table& table, Slot first);
  void NoteScan(Source& table);
  void NoteWrite(Query& write);
  // For a statement that is to be planned, once it is bound: gives the tables that it scans their
  // indexes, and its writes their TableWriter.
  void BindTablesInUse();
  // Also only for a plan: makes each virtual column of a table's row stand for its expression.
  void DefineVirtualColumns();
  TableWriter BindWriter(const TableRow& old_row, const TableRow& new_row);

 private:
  // `owner` is the table whose keys they are, and `table` one of its family, in the slots.
  std::vector<Expr*> BindKeys(std::span<const KeyColumn> keys, const Table& owner,
                              const Table& table, Slot first);
  void BindIndexesOfPartitions(Source& source);
  void BindHierarchy(TableWriter& writer);
  void BindChecks(TableWriter& writer);

  Workspace& work_;
  NestedDefinitions& definitions_;
  Coercer& coercer_;
  CallMaker& calls_;
  std::vector<Source*> scanned_;
  std::vector<Query*> writes_;
};

}  // namespace throngdb::binder
