#include "catalog/catalog.h"

#include <algorithm>
#include <set>

#include "base/downcast.h"
#include "base/error.h"
#include "catalog/bootstrap.h"
#include "catalog/catalog_files.h"
#include "catalog/catalog_session.h"
#include "catalog/catalog_version.h"
#include "catalog/sequence_counter.h"
#include "catalog/serialization.h"
#include "table/table_store.h"
#include "table/transaction.h"

namespace throngdb::inline catalog_layer {
namespace {

using ObjectId = std::pair<Oid, Oid>;
using Loaded = std::vector<std::pair<std::shared_ptr<Object>, RowId>>;

// Their sessions ended in a crash, and the store has removed their files.
void PurgeTemporaryObjects(Transaction& transaction, const Snapshot& snapshot, Loaded& loaded) {
  std::set<ObjectId> schemas;
  for (const auto& [object, row] : loaded) {
    const auto* schema = object->As<Schema>();
    if (schema != nullptr && schema->temporary) schemas.emplace(schema->database, schema->oid);
  }
  std::erase_if(loaded, [&](const auto& entry) {
    const Object& object = *entry.first;
    const bool temporary = schemas.contains({object.database, object.oid}) ||
                           schemas.contains({object.database, object.schema});
    if (temporary) DeleteCatalogRow(transaction, snapshot, kObjectFile, entry.second);
    return temporary;
  });
}

void LoadCounters(Transaction& transaction, const Snapshot& snapshot, const Loaded& loaded) {
  std::unordered_map<int64_t, Sequence*> sequences;
  for (const auto& [object, row] : loaded) {
    if (object->kind != ObjectKind::kTable) continue;
    Sequence& sequence = Downcast<Table>(*object).sequence;
    if (sequence.counter_id == 0) continue;
    StartCounter(sequence, sequence.counter_id, {sequence.first_value, sequence.first_is_called});
    sequences[sequence.counter_id] = &sequence;
  }
  ScanCatalogRows(
      transaction, snapshot, kCounterFile, [&](RowId row, std::span<const Value> values) {
        const auto found = sequences.find(values[0].AsInt());
        if (found == sequences.end()) {  // It moved in a transaction that then rolled back.
          DeleteCatalogRow(transaction, snapshot, kCounterFile, row);
          return;
        }
        found->second->counter = std::make_shared<SequenceCounter>(
            SequencePosition{values[1].AsInt(), values[2].AsBool()}, row);
      });
}

}  // namespace

Catalog::Catalog(TableStore& store, const ExtensionSet& extensions,
                 std::span<const ObjectPtr> system_objects, const Locale& first_locale)
    : store_(store) {
  Transaction transaction(store);
  transaction.Begin();
  if (!store.FileExists(kObjectFile.file)) Bootstrap(transaction, first_locale, extensions);
  std::vector<ObjectPtr> objects = Load(transaction);
  transaction.Commit();
  store.WaitDurable(transaction.dependency());

  const auto version = std::make_shared<CatalogVersion>(extensions);
  AddLaterRoles(objects);
  for (const ObjectPtr& schema : SystemSchemas()) objects.push_back(schema);
  objects.insert(objects.end(), system_objects.begin(), system_objects.end());
  SortForPutting(objects);
  for (const ObjectPtr& object : objects) version->Put(object);
  version->number = NextVersionNumber();
  version_ = version->number;
  newest_ = version;
}

Catalog::~Catalog() = default;

void Catalog::Bootstrap(Transaction& transaction, const Locale& locale,
                        const ExtensionSet& extensions) {
  store_.CreateReservedFile(transaction, kObjectFile.file, FileKind::kHeap);
  store_.CreateReservedFile(transaction, kCounterFile.file, FileKind::kHeap);
  const Snapshot snapshot = transaction.BeginCommand();
  for (const ObjectPtr& object : InitialObjects(locale, extensions)) {
    const std::string bytes = SerializeObject(*object);
    const Value values[] = {Value::Int(kFirstUserOid), Value::Bytes(bytes)};
    WriteCatalogRow(transaction, snapshot, kObjectFile, RowId::kNone, values);
  }
}

std::vector<ObjectPtr> Catalog::Load(Transaction& transaction) {
  const Snapshot snapshot = transaction.BeginCommand();
  Loaded loaded;
  ScanCatalogRows(transaction, snapshot, kObjectFile,
                  [&](RowId row, std::span<const Value> values) {
                    next_oid_ = std::max(next_oid_.load(), static_cast<Oid>(values[0].AsInt()));
                    loaded.emplace_back(DeserializeObject(values[1].AsBytes()), row);
                  });
  PurgeTemporaryObjects(transaction, snapshot, loaded);
  LoadCounters(transaction, snapshot, loaded);

  std::vector<ObjectPtr> objects;
  for (const auto& [object, row] : loaded) {
    rows_[{object->database, object->oid}] = row;
    objects.push_back(object);
    const auto* index = object->As<Index>();
    if (index != nullptr && !index->valid && index->file != FileId::kNone)
      store_.SetIndexIncomplete(index->file, true);
  }
  return objects;
}

void Catalog::Close() {
  const CatalogView shared = Newest(0);
  for (const Database* database : shared.List<Database>()) {
    shared.contents().ForEach(database->oid, [&](const Object& object) {
      const auto* table = object.As<Table>();
      if (table != nullptr && table->sequence.counter != nullptr) {
        table->sequence.counter->Trim(store_, table->sequence);
      }
    });
  }
}

CatalogView Catalog::Newest(Oid database) const { return {newest(), database}; }

Oid Catalog::AllocateOid() {
  Oid oid = next_oid_.load();
  do {
    if (oid == UINT32_MAX) {
      throw Error(sqlstate::kProgramLimitExceeded, "every object identifier has been used");
    }
  } while (!next_oid_.compare_exchange_weak(oid, oid + 1));
  return oid;
}

std::vector<int32_t> Catalog::SessionsIn(Oid database) const {
  const SharedGuard guard(latch_, LockClass::kCatalog);
  std::vector<int32_t> pids;
  for (const auto& [pid, entered] : database_of_session_) {
    if (entered == database) pids.push_back(pid);
  }
  return pids;
}

RowId Catalog::RowOf(Oid database, Oid oid) const {
  const SharedGuard guard(latch_, LockClass::kCatalog);
  const auto found = rows_.find({database, oid});
  return found != rows_.end() ? found->second : RowId::kNone;
}

std::shared_ptr<const CatalogVersion> Catalog::newest() const {
  const SharedGuard guard(latch_, LockClass::kCatalog);
  return newest_;
}

void Catalog::Change(FunctionRef<void(CatalogSession&)> change) {
  Transaction transaction(store_);
  CatalogSession session(*this, transaction, 0);
  transaction.Begin();
  change(session);
  session.BeforeCommit();
  transaction.Commit();
  store_.WaitDurable(transaction.dependency());
}

}  // namespace throngdb::inline catalog_layer
