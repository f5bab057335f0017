#include "commands/objects/drop.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <ranges>
#include <set>
#include <string>
#include <vector>

#include "commands/indexes/concurrent_indexes.h"
#include "commands/objects/lookup.h"
#include "commands/partitions/partitions.h"
#include "commands/routines/routines.h"
#include "commands/tables/row_shape.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::ddl {
namespace {

constexpr size_t kMostDependentsListed = 100;

// An object, a column, or a column's default.
struct Part {
  ObjectRef ref;
  bool is_default = false;

  auto operator<=>(const Part&) const = default;
};

// Finds and locks all that has to go with the targets.
class Demolition {
 public:
  Demolition(CommandContext& session, std::span<const ObjectRef> targets)
      : session_(session), targets_(targets) {
    for (const ObjectRef& target : targets) Visit({target}, {}, /*needs_cascade=*/false);
  }

  void CheckTargets() const;
  void Report(DropBehavior behavior) const;
  void Execute() const;

 private:
  struct Cause {
    ObjectRef dependee;
    bool needs_cascade = false;
  };

  void Visit(const Part& part, ObjectRef dependee, bool needs_cascade);
  // Whether it goes anyway with its column or table.
  bool IsCovered(const Part& part) const;
  void Remove(const Part& part) const;

  CommandContext& session_;
  std::span<const ObjectRef> targets_;
  std::map<Part, Cause> causes_;
  std::vector<Part> order_;  // Each part comes after those that depend on it.
};

void Demolition::Visit(const Part& part, ObjectRef dependee, bool needs_cascade) {
  CheckStack();
  YieldPoint();
  if (const auto known = causes_.find(part); known != causes_.end()) {
    known->second.needs_cascade &= needs_cascade;
    return;
  }
  CatalogSession& catalog = session_.catalog_session();
  if (const Object* found = catalog.view().FindObject(part.ref.oid))
    LockAncestors(session_, *found);
  const Object* object = catalog.LockObject(part.ref.oid, TableLockMode::kAccessExclusive);
  if (object == nullptr) return;
  if (const auto* constraint = object->As<Constraint>()) {
    catalog.LockObject(constraint->referenced_table, TableLockMode::kAccessExclusive);
  }
  causes_[part] = {dependee, needs_cascade};

  // Going from the youngest makes the reverse of `order_` the order in which PostgreSQL reports.
  std::vector<const Object*> dependents;
  if (!part.is_default) dependents = catalog.view().Dependents(part.ref.oid);
  for (const Object* dependent : dependents | std::views::reverse) {
    const std::vector<Dependency> dependencies = dependent->Dependencies();
    for (const Dependency& dependency : dependencies | std::views::reverse) {
      if (dependency.on.oid != part.ref.oid) continue;
      if (part.ref.attnum != 0 && dependency.on.attnum != part.ref.attnum) continue;
      Visit({{dependent->oid, dependency.attnum}, dependency.from_default}, part.ref,
            dependency.kind == DependencyKind::kNormal);
    }
  }
  if (const auto* table = object->As<Table>();
      table != nullptr && table->parent != 0 && part.ref.attnum == 0) {
    for (const auto& key : ForeignKeysTo(catalog.view(), *table))
      Visit({{key->oid}}, part.ref, /*needs_cascade=*/true);
  }
  order_.push_back(part);
}

bool Demolition::IsCovered(const Part& part) const {
  if (part.ref.attnum == 0) return false;
  return causes_.contains({{part.ref.oid}}) || (part.is_default && causes_.contains({part.ref}));
}

void Demolition::CheckTargets() const {
  for (const ObjectRef& target : targets_) {
    const Object* object = session_.catalog().FindObject(target.oid);
    if (object == nullptr || target.attnum != 0) continue;
    for (const Dependency& dependency : object->Dependencies()) {
      if (dependency.kind == DependencyKind::kNormal ||
          dependency.kind == DependencyKind::kAutomatic)
        continue;
      if (causes_.contains({{dependency.on.oid}}) || causes_.contains({dependency.on})) continue;
      const std::string whole = Describe(session_, dependency.on);
      throw Error(sqlstate::kDependentObjectsStillExist, "cannot drop {} because {} requires it",
                  Describe(session_, target), whole)
          .Hint(fmt::format("You can drop {} instead.", whole));
    }
  }
}

void Demolition::Report(DropBehavior behavior) const {
  if (behavior == DropBehavior::kCascadeQuietly) return;
  const bool refuses = behavior == DropBehavior::kRestrict;
  std::vector<std::string> lines;
  size_t count = 0;
  for (const Part& part : order_ | std::views::reverse) {
    const Cause& cause = causes_.at(part);
    if (!cause.needs_cascade || IsCovered(part) || ++count > kMostDependentsListed) continue;
    const std::string what = Describe(session_, part.ref, part.is_default);
    lines.push_back(refuses
                        ? fmt::format("{} depends on {}", what, Describe(session_, cause.dependee))
                        : "drop cascades to " + what);
  }
  if (count == 0) return;
  if (count > lines.size())
    lines.push_back(fmt::format("and {} other objects", count - lines.size()));
  const std::string detail = fmt::to_string(fmt::join(lines, "\n"));
  if (!refuses && count == 1) return Notice(session_, detail);
  if (!refuses)
    return Notice(session_, fmt::format("drop cascades to {} other objects", count), detail);
  const bool one = targets_.size() == 1;
  throw Error(sqlstate::kDependentObjectsStillExist,
              "cannot drop {} because other objects depend on {}",
              one ? Describe(session_, targets_.front()) : "desired object(s)", one ? "it" : "them")
      .Detail(detail)
      .Hint("Use DROP ... CASCADE to drop the dependent objects too.");
}

void Demolition::Execute() const {
  for (const Part& part : order_) {
    const auto* table = session_.catalog().Find<Table>(part.ref.oid);
    if (table != nullptr && table->is_stored() && part.ref.attnum == 0) {
      session_.RequireNoDeferredChecks(*table, "DROP TABLE");
    }
  }
  for (const Part& part : order_) {
    if (!IsCovered(part)) Remove(part);
    YieldPoint();
  }
  for (const Part& part : order_) {
    if (part.ref.attnum != 0 && !part.is_default) FollowRowShape(session_, part.ref.oid);
  }
}

void Demolition::Remove(const Part& part) const {
  CatalogSession& catalog = session_.catalog_session();
  if (part.ref.attnum == 0) return catalog.Drop(part.ref.oid);
  catalog.Alter<Table>(part.ref.oid, [&](Table& table) {
    Column& column = table.columns[part.ref.attnum - 1];
    column.default_value = {};
    column.default_oid = 0;
    if (part.is_default) return;

    Column dropped;
    dropped.name = fmt::format("........pg.dropped.{}........", part.ref.attnum);
    dropped.width = column.width;
    dropped.dropped = true;
    column = dropped;
  });
}

void RequireDroppableAs(const Object& object, ast::ObjectType type) {
  if (object.kind == ObjectKind::kSchema && object.database == 0) {
    throw Error(sqlstate::kDependentObjectsStillExist,
                "cannot drop schema {} because it is required by the database system", object.name);
  }
  if (object.kind == ObjectKind::kExtension && object.oid < kFirstUserOid)
    throw Unsupported(fmt::format("dropping {}", object.name));
  if (type == ast::ObjectType::kFunction)
    RequireNoAggregate(object, "Use DROP AGGREGATE to drop aggregate functions.");
  if (type > ast::ObjectType::kSequence) return;
  try {
    RequireType(object, type);
  } catch (Error& error) {
    std::string kind(IsOfType(object, ast::ObjectType::kType) ? "type" : KindName(object));
    std::string keyword = kind;
    for (char& letter : keyword) letter = static_cast<char>(std::toupper(letter));
    throw std::move(error).Hint(
        fmt::format("Use DROP {} to remove {} {}.", keyword, kind == "index" ? "an" : "a", kind));
  }
  RequireUserObject(object);
}

void DropWithoutBlocking(CommandContext& session, ObjectRef target) {
  const auto& index = session.catalog().Get<Index>(target.oid);
  if (index.file == FileId::kNone)
    throw Error(sqlstate::kFeatureNotSupported, "cannot drop partitioned index \"{}\" concurrently",
                index.name);
  // If it cannot go, it must stay usable.
  if (index.constraint == 0 && index.parent == 0 &&
      session.catalog().Dependents(index.oid).empty() && !session.catalog().IsTemporary(index)) {
    DropIndexConcurrently(session, index);
  } else {
    DropObject(session, target, DropBehavior::kRestrict);
  }
}

}  // namespace

void DropObjects(CommandContext& session, std::span<const ObjectRef> targets,
                 DropBehavior behavior) {
  const Demolition demolition(session, targets);
  demolition.CheckTargets();
  demolition.Report(behavior);
  demolition.Execute();
}

void DropObject(CommandContext& session, ObjectRef target, DropBehavior behavior) {
  DropObjects(session, {&target, 1}, behavior);
}

void Drop(CommandContext& session, const ast::Drop& statement) {
  if (statement.concurrently) {
    RequireOwnTransaction(session, "DROP INDEX CONCURRENTLY");
    if (statement.names.size() > 1 || statement.cascade) {
      throw Error(sqlstate::kFeatureNotSupported, "DROP INDEX CONCURRENTLY does not support {}",
                  statement.cascade ? "CASCADE" : "dropping multiple objects");
    }
  }
  const TableLockMode mode = statement.concurrently ? TableLockMode::kShareUpdateExclusive
                                                    : TableLockMode::kAccessExclusive;
  std::vector<ObjectRef> targets;
  for (const ast::QualifiedName& name : statement.names) {
    if (const Object* object =
            FindObject(session, statement.type, name, mode, kNeedsOwnerOfItOrSchema)) {
      RequireDroppableAs(*object, statement.type);
      targets.push_back({object->oid});
    } else {
      SkipOrThrow(session, statement.if_exists, Missing(session, statement.type, name));
    }
  }
  if (statement.concurrently && !targets.empty()) {
    DropWithoutBlocking(session, targets.front());
  } else {
    DropObjects(session, targets, BehaviorOf(statement.cascade));
  }
}

}  // namespace throngdb::ddl
