#include "catalog/catalog_session.h"

#include <absl/hash/hash.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <string>

#include "base/error.h"
#include "catalog/access.h"
#include "catalog/catalog_files.h"
#include "catalog/catalog_version.h"
#include "catalog/sequence_counter.h"
#include "catalog/serialization.h"
#include "runtime/fibers/fiber.h"
#include "table/table_store.h"
#include "transaction/locks/locker.h"

namespace throngdb::inline catalog_layer {
namespace {

FileId FileOf(const Object* object) {
  if (object == nullptr) return FileId::kNone;
  if (const auto* table = object->As<Table>()) return table->file;
  const auto* index = object->As<Index>();
  return index != nullptr ? index->file : FileId::kNone;
}

const SequenceCounter* CounterOf(const Object* object) {
  const Table* table = object != nullptr ? object->As<Table>() : nullptr;
  return table != nullptr ? table->sequence.counter.get() : nullptr;
}

LockTag TagOf(const Object& object) {
  if (const auto* index = object.As<Index>()) {
    return {LockKind::kRelation, object.database, index->table};
  }
  if (const auto* trigger = object.As<Trigger>())
    return {LockKind::kRelation, object.database, trigger->table};
  if (const auto* constraint = object.As<Constraint>()) {
    if (constraint->table == 0) return {LockKind::kObject, object.database, constraint->domain};
    return {LockKind::kRelation, object.database, constraint->table};
  }
  return {object.kind == ObjectKind::kTable ? LockKind::kRelation : LockKind::kObject,
          object.database, object.oid};
}

// Everything that must outlive the object, in order.
std::set<Oid> NeededBy(const Object& object) {
  std::set<Oid> needed = {object.owner};
  for (const Dependency& dependency : object.Dependencies()) needed.insert(dependency.on.oid);
  const auto add_grantees = [&](const Acl& acl) {
    if (!acl.has_value()) return;
    for (const AclItem& item : *acl) needed.insert(item.grantee);
  };
  add_grantees(object.acl);
  if (const auto* table = object.As<Table>()) {
    needed.insert(table->tablespace);
    for (const Column& column : table->columns) add_grantees(column.acl);
  }
  if (const auto* index = object.As<Index>()) needed.insert(index->tablespace);
  if (const auto* database = object.As<Database>()) needed.insert(database->tablespace);
  std::erase_if(needed, [&](Oid oid) {
    return oid == object.oid || (oid < kFirstUserOid && oid != kPublicSchema);
  });
  return needed;
}

[[noreturn]] void ThrowConcurrentlyDropped(Oid oid) {
  throw Error(sqlstate::kUndefinedObject, "object {} was concurrently dropped", oid);
}

}  // namespace

CatalogSession::CatalogSession(Catalog& catalog, Transaction& transaction, int32_t pid)
    : catalog_(catalog), transaction_(transaction), pid_(pid) {
  Rebase();
}

CatalogSession::~CatalogSession() {
  if (database_ == 0) return;
  const ExclusiveGuard guard(catalog_.latch_, LockClass::kCatalog);
  catalog_.database_of_session_.erase(pid_);
}

void CatalogSession::Connect(std::string_view database_name, bool is_server) {
  transaction_.Begin();
  try {
    // The lock waits for whoever drops, renames or copies the database.
    const Database* database = Refresh().FindDatabase(database_name);
    for (Oid locked = 0; database != nullptr && database->oid != locked;) {
      locked = database->oid;
      LockObject(locked, TableLockMode::kRowExclusive);
      database = view_.FindDatabase(database_name);
    }
    if (database == nullptr) {
      throw Error(sqlstate::kInvalidCatalogName, "database \"{}\" does not exist", database_name);
    }
    if (!database->allows_connections && !is_server) {
      throw Error(sqlstate::kObjectNotInPrerequisiteState,
                  "database \"{}\" is not currently accepting connections", database_name);
    }
    database_ = database->oid;
    const ExclusiveGuard guard(catalog_.latch_, LockClass::kCatalog);
    catalog_.database_of_session_[pid_] = database_;
  } catch (...) {
    transaction_.Rollback();
    throw;
  }
  transaction_.Commit();
  Rebase();
  Forget();
}

bool CatalogSession::LockRelation(Oid relation, TableLockMode mode, bool wait) {
  const LockTag tag{LockKind::kRelation, database_, relation};
  if (!wait) return transaction_.locker().TryLock(tag, mode);
  transaction_.locker().Lock(tag, mode);
  return true;
}

void CatalogSession::RollbackTo(size_t savepoint) {
  if (savepoint >= changes_.size()) return;
  changes_.resize(savepoint);
  Rebase();
}

Oid CatalogSession::temporary_schema() const {
  // The transaction that made it may have rolled back.
  return temporary_schema_ != 0 && view_.FindObject(temporary_schema_) != nullptr
             ? temporary_schema_
             : 0;
}

Oid CatalogSession::EnsureTemporarySchema() {
  if (temporary_schema() != 0) return temporary_schema_;
  Schema schema;
  schema.temporary = true;
  schema.owner = kBootstrapRole;
  schema.name = fmt::format("pg_temp_{}", pid_);
  // An earlier session with this process id may have failed to clean up.
  while (ClaimName(ObjectKind::kSchema, 0, schema.name) != nullptr) schema.name += '0';
  temporary_schema_ = Create(std::move(schema)).oid;
  return temporary_schema_;
}

const Object* CatalogSession::ClaimName(ObjectKind kind, Oid schema, std::string_view name) {
  const Oid database = IsShared(kind) ? 0 : database_;
  const auto holder = [&] { return Refresh().contents().FindByName(database, kind, schema, name); };
  if (const Object* object = holder()) return object;
  transaction_.locker().Lock(
      {LockKind::kName, database, absl::HashOf(NameScopeOf(kind), schema, name)},
      TableLockMode::kExclusive);
  return holder();
}

const Object* CatalogSession::LockObject(Oid oid, TableLockMode mode) {
  const Object* object = view_.FindObject(oid);
  if (object == nullptr) return nullptr;
  // System relations and schemas never change, and a strong lock on one would stall every database.
  if (object->database != 0 || IsShared(object->kind))
    transaction_.locker().Lock(TagOf(*object), mode);
  return Refresh().FindObject(oid);
}

void CatalogSession::Drop(Oid oid) { Remove(LockDefinition(oid)); }

void CatalogSession::CreateIn(Oid database, const std::shared_ptr<Object>& object) {
  object->database = database;
  Record({database, object->oid, object});
}

void CatalogSession::DropAllIn(Oid database) {
  const CatalogView before = Refresh();
  before.contents().ForEach(database, [&](const Object& object) {
    Remove(object);
    YieldPoint();
  });
}

void CatalogSession::Within(Oid database, FunctionRef<void()> work) {
  const Oid own = std::exchange(database_, database);
  const auto go_back = [&] {
    database_ = own;
    Rebase();
  };
  try {
    Rebase();
    work();
  } catch (...) {
    go_back();
    throw;
  }
  go_back();
}

bool CatalogSession::HasUncommittedFile(const Table& table) const {
  return FileOf(catalog_.newest()->Find(table.database, table.oid)) != table.file;
}

const Object& CatalogSession::Add(const std::shared_ptr<Object>& object) {
  if (object->oid == 0) object->oid = catalog_.AllocateOid();
  object->database = IsShared(object->kind) ? 0 : database_;
  if (!object->acl.has_value()) object->acl = InitialAcl(view_, *object);
  LockWhatIsNeeded(*object, nullptr);
  Record({object->database, object->oid, object});
  return *view_.FindObject(object->oid);
}

const Object& CatalogSession::AlterObject(Oid oid, FunctionRef<void(Object&)> edit) {
  const Object& old = LockDefinition(oid);
  const std::shared_ptr<Object> object = old.Copy();
  edit(*object);
  LockWhatIsNeeded(*object, &old);
  if (FileOf(&old) != FileId::kNone && FileOf(&old) != FileOf(object.get())) {
    catalog_.store().DropFile(transaction_, FileOf(&old));
  }
  Record({object->database, oid, object});
  return *view_.FindObject(oid);
}

const Object& CatalogSession::LockDefinition(Oid oid) {
  const Object* object = view_.FindObject(oid);
  if (object != nullptr) {
    if (object->database == 0 && !IsShared(object->kind)) {
      throw Error(sqlstate::kInsufficientPrivilege, "permission denied: \"{}\" is a system catalog",
                  object->name);
    }
    transaction_.locker().Lock({LockKind::kDefinition, object->database, oid},
                               TableLockMode::kExclusive);
    object = Refresh().FindObject(oid);
  }
  if (object == nullptr) ThrowConcurrentlyDropped(oid);
  return *object;
}

void CatalogSession::LockWhatIsNeeded(const Object& object, const Object* old) {
  const std::set<Oid> held = old != nullptr ? NeededBy(*old) : std::set<Oid>();
  for (const Oid oid : NeededBy(object)) {
    if (held.contains(oid)) continue;
    const Object* needed = LockObject(oid, TableLockMode::kAccessShare);
    if (needed == nullptr) ThrowConcurrentlyDropped(oid);
    LockObject(needed->schema, TableLockMode::kAccessShare);  // Stored SQL has its name too.
    if (view_.IsTemporary(*needed) && !view_.IsTemporary(object)) {
      throw Unsupported("a permanent object that depends on a temporary one");
    }
  }
}

void CatalogSession::Remove(const Object& object) {
  if (const FileId file = FileOf(&object); file != FileId::kNone) {
    catalog_.store().DropFile(transaction_, file);
  }
  Record({object.database, object.oid, nullptr});
}

void CatalogSession::Record(Change change) {
  const auto version = std::make_shared<CatalogVersion>(view_.contents());
  change.ApplyTo(*version);
  version->number = catalog_.NextVersionNumber();
  changes_.push_back(std::move(change));
  Show(version);
}

void CatalogSession::Change::ApplyTo(CatalogVersion& version) const {
  if (object != nullptr) {
    version.Put(object);
  } else {
    version.Erase(database, oid);
  }
}

// Our locks have kept others from changing what we changed or depend on, so our changes apply to
// any newer version just as they did to the old one.
void CatalogSession::Rebase() {
  std::shared_ptr<const CatalogVersion> contents = catalog_.newest();
  base_version_ = contents->number;
  transaction_.DependOn(contents->csn);
  if (!changes_.empty()) {
    const auto version = std::make_shared<CatalogVersion>(*contents);
    for (const Change& change : changes_) change.ApplyTo(*version);
    version->number = catalog_.NextVersionNumber();
    contents = version;
  }
  Show(std::move(contents));
}

void CatalogSession::Show(std::shared_ptr<const CatalogVersion> contents) {
  if (transaction_.active()) superseded_.push_back(view_);
  view_ = CatalogView(std::move(contents), database_);
}

void CatalogSession::WriteChanges() {
  const Snapshot snapshot = transaction_.BeginCommandAtLatest();
  const Value next_oid = Value::Int(catalog_.next_oid_.load());
  std::set<std::pair<Oid, Oid>> written;
  for (const Change& change : changes_ | std::views::reverse) {
    const std::pair id(change.database, change.oid);
    if (!written.insert(id).second) continue;
    RowId row = catalog_.RowOf(change.database, change.oid);
    if (change.object != nullptr) {
      const std::string bytes = SerializeObject(*change.object);
      const Value values[] = {next_oid, Value::Bytes(bytes)};
      row = WriteCatalogRow(transaction_, snapshot, kObjectFile, row, values);
    } else if (row != RowId::kNone) {
      DeleteCatalogRow(transaction_, snapshot, kObjectFile, std::exchange(row, RowId::kNone));
    }
    written_rows_.emplace_back(id, row);
    MaybeYield();
  }
  DeleteUnusedCounters(snapshot);
  Refresh();  // Leaves little for Committed to do.
  transaction_.ObserveCommit(*this);
}

void CatalogSession::DeleteUnusedCounters(const Snapshot& snapshot) {
  const std::shared_ptr<const CatalogVersion> before = catalog_.newest();
  std::set<const SequenceCounter*> deleted;
  for (const Change& change : changes_) {
    const SequenceCounter* kept = CounterOf(view_.contents().Find(change.database, change.oid));
    for (const Object* object : {before->Find(change.database, change.oid), change.object.get()}) {
      const SequenceCounter* counter = CounterOf(object);
      if (counter == nullptr || counter == kept || counter->row() == RowId::kNone) continue;
      if (deleted.insert(counter).second) {
        DeleteCatalogRow(transaction_, snapshot, kCounterFile, counter->row());
      }
    }
  }
}

// A snapshot from before the commit may see row versions that this transaction replaced before it
// built an index.
void CatalogSession::DateNewFiles(CatalogVersion& version, const CatalogVersion& before,
                                  Csn csn) const {
  for (const Change& change : changes_) {
    const Object* object = version.Find(change.database, change.oid);
    const Index* index = object != nullptr ? object->As<Index>() : nullptr;
    if (index == nullptr || index->usable_from == Csn::kNone || index->usable_from == csn ||
        FileOf(before.Find(change.database, change.oid)) == index->file) {
      continue;
    }
    const auto dated = std::make_shared<Index>(*index);
    dated->usable_from = csn;
    version.Put(dated);
  }
}

void CatalogSession::Committed(Csn csn) noexcept {
  // The new version is built outside the latch, and again if another commit gets in first.
  while (true) {
    const std::shared_ptr<const CatalogVersion> before = catalog_.newest();
    const bool is_current = before->number == base_version_;
    const auto version = std::make_shared<CatalogVersion>(is_current ? view_.contents() : *before);
    if (!is_current) {
      for (const Change& change : changes_) change.ApplyTo(*version);
    }
    DateNewFiles(*version, *before, csn);
    version->number = catalog_.NextVersionNumber();
    version->csn = std::max(before->csn, csn);

    const ExclusiveGuard guard(catalog_.latch_, LockClass::kCatalog);
    if (catalog_.newest_ != before) continue;
    for (const auto& [id, row] : written_rows_) {
      if (row == RowId::kNone) {
        catalog_.rows_.erase(id);
      } else {
        catalog_.rows_[id] = row;
      }
    }
    catalog_.newest_ = version;
    catalog_.version_ = version->number;
    return;
  }
}

void CatalogSession::Forget() {
  if (!changes_.empty()) {
    changes_ = std::vector<Change>();
    Rebase();
  }
  written_rows_ = decltype(written_rows_)();
  superseded_ = std::vector<CatalogView>();
}

}  // namespace throngdb::inline catalog_layer
