#include "check/consistency.h"

#include "base/log.h"
#include "commands/indexes/text_rules.h"
#include "executor/row_evaluator.h"
#include "session/protocol/absent_client.h"
#include "session/session.h"
#include "table/cursor.h"

namespace throngdb::inline check_layer {
namespace {

[[noreturn]] void Report(std::string_view fault) {
  throw Error(sqlstate::kIndexCorrupted, "{}", fault);
}

// Reads one table, and throws at the first fault.
class TableChecker {
 public:
  TableChecker(CommandContext& session, const Table& table)
      : session_(session),
        table_(table),
        snapshot_(session.transaction().BeginCommandAtLatest()),
        ref_(TableRefOf(table, arena_)),
        row_(arena_.NewArray<Value>(table.columns.size())) {}

  void CheckRows() {
    HeapScan scan(session_.transaction(), snapshot_, ref_, {row_}, arena_);
    while (scan.Next()) {
      for (size_t i = 0; i < row_.size(); ++i) {
        const Column& column = table_.columns[i];
        if (column.not_null && !column.dropped && !column.is_virtual && row_[i].is_null()) {
          Report(fmt::format("column \"{}\" is NOT NULL but holds a null", column.name));
        }
      }
    }
  }

  // If every entry has its row's key, no entry repeats and the counts match, then each key of each
  // row has exactly one entry.
  void CheckIndex(const Index& index) {
    const Maintenance maintenance(session_, table_.owner);
    IndexKeyMaker keys(session_, table_, index);
    const RowTarget target{row_, keys.wanted_columns()};
    uint64_t keys_of_rows = 0;
    HeapScan heap(session_.transaction(), snapshot_, ref_, target, arena_);
    while (heap.Next()) {
      if (keys.Compute(row_)) keys.ForEachKey([&](std::string_view) { ++keys_of_rows; });
    }

    uint64_t entries = 0;
    std::string previous_key;
    RowId previous_row = RowId::kNone;
    IndexScan scan(session_.transaction(), snapshot_, ref_, index.file, target, arena_);
    scan.Seek({}, {});
    while (scan.Next()) {
      if (!keys.Compute(row_) || !keys.HasKey(scan.key())) {
        if (scan.needs_key_check() || index.has_expressions() || !index.predicate.empty()) continue;
        Report(fmt::format("the entry for page {} slot {} has the wrong key",
                           Raw(PageOf(scan.row())), SlotOf(scan.row())));
      }
      if (scan.key() == previous_key && (keys.must_be_unique() || scan.row() == previous_row)) {
        Report(fmt::format("key {} is there twice", keys.Describe()));
      }
      previous_key = scan.key();
      previous_row = scan.row();
      ++entries;
    }
    if (entries != keys_of_rows)
      Report(fmt::format("it has {} of {} entries", entries, keys_of_rows));
  }

 private:
  CommandContext& session_;
  const Table& table_;
  Snapshot snapshot_;
  Arena arena_;
  TableRef ref_;
  std::span<Value> row_;
};

void CheckDatabase(Instance& instance, const std::string& user, const std::string& database,
                   std::vector<std::string>& faults) {
  AbsentClient client;
  Session session(instance, client, {.user = user, .database = database});
  session.block().BeginImplicit();
  const CatalogView catalog = session.statement().catalog();
  const auto check = [&](std::string_view kind, const Object& object, FileId file,
                         FunctionRef<void()> body) {
    try {
      body();
    } catch (const Error& error) {
      faults.push_back(fmt::format("{} \"{}.{}\" of database \"{}\" (file {}): {}", kind,
                                   catalog.SchemaName(object), object.name, database, Raw(file),
                                   error.what()));
    }
  };
  for (const Table* table : catalog.List<Table>()) {
    if (!table->is_stored()) continue;
    check("table", *table, table->file,
          [&] { TableChecker(session.commands(), *table).CheckRows(); });
    for (const auto& index : table->indexes) {
      // The next start rebuilds one whose keys are stale.
      if (!index->valid || ddl::HasStaleKeys(session.commands(), *index)) continue;
      check("index", *index, index->file,
            [&] { TableChecker(session.commands(), *table).CheckIndex(*index); });
    }
  }
}

}  // namespace

std::vector<std::string> FindDamage(Instance& instance) {
  instance.store().AwaitRetirement();
  std::vector<std::string> faults = instance.store().CheckFiles();
  const CatalogView shared = instance.catalog().Newest(0);
  for (const Database* database : shared.List<Database>()) {
    if (database->allows_connections) {
      CheckDatabase(instance, shared.Get<Role>(kBootstrapRole).name, database->name, faults);
    } else if (database->oid != kTemplate0Database) {
      Log(LogLevel::kWarning, "database \"{}\" allows no connections: only its files are checked",
          database->name);
    }
  }
  return faults;
}

}  // namespace throngdb::inline check_layer
