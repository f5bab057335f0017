// Reads, copies and replaces the rows of tables whose definitions are changing.
//
// The caller's locks keep writers out, and all of this sees the newest committed rows. A
// partitioned table has none of its own. Functions run as the table's owner.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/error.h"
#include "base/function_ref.h"
#include "binder/definitions.h"
#include "catalog/table.h"
#include "compiler/expressions.h"
#include "storage/forward.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

// `tablespace` is 0 for the database's.
FileId NewFile(CommandContext& session, FileKind kind, Persistence persistence, Oid tablespace);

// A row's bytes are valid only during `visit`. An empty `wanted` reads all columns.
void ScanRows(CommandContext& session, const Table& table, std::span<const uint8_t> wanted,
              FunctionRef<void(RowId, std::span<const Value>)> visit);

bool HasRows(CommandContext& session, const Table& table);

// Bad data, a broken constraint or an exceeded limit, as opposed to an interruption.
bool IsFaultOfRow(const Error& error);

// A column whose new values are computed from the old row.
struct Recomputed {
  int column = 0;
  ExpressionPlan expression;
  bool reads_row = true;  // A default has no row in its scope.
};

// Fills the empty heap of `to`, which has the columns of `from`, perhaps with other types.
// True if older snapshots see other versions of them there.
bool CopyRows(CommandContext& session, const Table& from, const Table& to,
              std::vector<Recomputed> recomputed = {});

// Moves the rows of `old`, an earlier definition, to a new file that suits the table's present one,
// and builds its indexes again.
void RewriteTable(CommandContext& session, const Table& old,
                  std::vector<Recomputed> recomputed = {});

// Likewise, with each value replaced by what `change` gives, which may lie in the context's arena.
void RewriteValues(CommandContext& session, const Table& old,
                   FunctionRef<Value(Value, const Column&)> change);

// Gives the table and its indexes empty files.
void EmptyTable(CommandContext& session, const Table& table);

// These throw what PostgreSQL's ALTER TABLE does if an existing row breaks the rule.
void VerifyNotNull(CommandContext& session, const Table& table, std::span<const int> columns);
void VerifyCheck(CommandContext& session, const Constraint& check);

}  // namespace throngdb::ddl
