// Reads queries and their sources.
#include "binder/stored/tree_reader.h"

#include "catalog/access.h"
#include "runtime/fibers/fiber.h"
#include "types/collations/collation.h"

namespace throngdb::binder::stored {
namespace {

template <typename T>
T& ItemAt(std::span<T> items, int64_t position) {
  if (position < 0 || position >= std::ssize(items)) throw DamagedTree();
  return items[position];
}

}  // namespace

TreeReader::TreeReader(const Parts& parts, const StoredSql& sql)
    : parts_(parts),
      work_(parts.work),
      sql_(sql),
      own_rows_(parts.scopes.current().sources),
      domain_value_(parts.scopes.current().domain_value) {}

Expr* TreeReader::ReadExpression() { return &Require<Expr>(TreeNode(sql_.tree), "root"); }

Query* TreeReader::ReadQuery() {
  const TreeNode top(sql_.tree);
  level_shift_ =
      parts_.scopes.level() + 1 - static_cast<int>(top.Get("root").AsNode().Number("level"));
  return &Require<Query>(top, "root");
}

TreeNode TreeReader::Enter(const TreeField& stored) {
  CheckStack();
  YieldPoint();
  return stored.AsNode();
}

void TreeReader::Read(const TreeField& stored, CollationField field) {
  field.collation = stored.bytes.empty() ? kIndeterminateCollation : StoredCollation(stored.bytes);
}

void TreeReader::Read(const TreeField& stored, SlotField field) {
  const TreeNode node = stored.AsNode();
  if (!slots_.contains(node.id())) {
    SlotType type;
    ReadFields(node, type);
    slots_[node.id()] = work_.NewSlot(type);
  }
  field.slot = slots_[node.id()];
}

void TreeReader::Read(const TreeField& stored, SlotsField field) {
  const TreeNode list = stored.AsNode();
  for (const TreeField& item : list.fields()) Read(item, SlotField{field.slots.emplace_back()});
}

void TreeReader::Make(const TreeNode& node, Query*& query) {
  made_[node.id()] = query = parts_.scopes.NewQuery(CommandKind::kSelect);
  query->level = static_cast<int>(node.Number("level")) + level_shift_;
  const Scopes::Level level(parts_.scopes, query);
  ReadFields(node, *query);
  for (const LockingClause& clause : query->locking)
    parts_.row_locker.LockSource(*clause.source, clause.locking);
}

void TreeReader::Make(const TreeNode& node, Source*& source) {
  const auto kind = ReadAs<SourceKind>(node, "kind");
  source = kind == SourceKind::kTable ? OpenRelation(node) : parts_.sources.NewSource(kind, {});
  made_[node.id()] = source;
  if (node.Find("~name") != nullptr) source->name = work_.Copy(node.Text("~name"));
  ReadFields(node, *source);
  if (kind == SourceKind::kFunction) {
    ReadCalls(node, *source);
  } else if (kind == SourceKind::kJoin) {
    ReadJoin(node, *source);
  } else if (kind != SourceKind::kTable) {
    source->query = ReadAs<Query*>(node, "query");
    for (const TreeField& column : node.Items("columns")) {
      SlotType type;
      Read(column, type);
      parts_.sources.AddColumn(*source, column.AsNode().Text("name"), type);
    }
  }
  for (const TreeField& item : node.Items("~aliases")) {
    const TreeNode alias = item.AsNode();
    const size_t position = FindIdentity(alias.Get("of").AsNode(), *source);
    // The column may have been dropped.
    if (position == source->columns.size() || source->columns[position].name.empty()) continue;
    source->columns[position].name = work_.Copy(alias.Text("name"));
    source->columns[position].aliased = true;
  }
}

Source* TreeReader::OpenRelation(const TreeNode& node) {
  const CatalogView& catalog = work_.catalog();
  const Object* found = catalog.FindObject(static_cast<Oid>(node.Number("oid")));
  if (node.Find("system name") != nullptr) {
    found = catalog.FindRelation(static_cast<Oid>(node.Number("system schema")),
                                 node.Text("system name"));
  }
  const Table* table = found != nullptr ? found->As<Table>() : nullptr;
  if (table == nullptr) throw DamagedTree();
  parts_.locks.Lock(*table, PlanLockMode::kAccessShare);
  Source* source = parts_.relations.NewRelationSource(*table);
  for (auto i = static_cast<size_t>(node.Number("~width")); i < source->columns.size(); ++i)
    source->columns[i].is_newer = true;
  return source;
}

void TreeReader::ReadCalls(const TreeNode& node, Source& source) {
  for (const TreeField& item : node.Items("calls")) {
    const TreeNode call = item.AsNode();
    parts_.sources.AddCall(source, &Require<Expr>(call, "call"), call.Text("~name"),
                           ReadAs<std::vector<Field>>(call, "columns"));
  }
  if (node.Find("ordinality") != nullptr)
    source.ordinality = parts_.sources.AddColumn(source, "ordinality", {oid::kInt8});
}

void TreeReader::ReadJoin(const TreeNode& node, Source& join) {
  join.join = ReadAs<JoinKind>(node, "join");
  join.left = &Require<Source>(node, "left");
  join.right = &Require<Source>(node, "right");
  join.on = ReadAs<Expr*>(node, "on");
  for (const TreeField& item : node.Items("using")) {
    const TreeNode merged = item.AsNode();
    const UsingColumn column{work_.Copy(merged.Text("~name")),
                             FindIdentity(merged.Get("left").AsNode(), *join.left),
                             FindIdentity(merged.Get("right").AsNode(), *join.right)};
    if (column.left == join.left->columns.size() || column.right == join.right->columns.size())
      throw DamagedTree();
    join.using_columns.push_back(column);
    join.columns.push_back({column.name, kNoSlot, &Require<Expr>(merged, "value")});
  }
  AddUnmergedColumns(join);
  MarkNullableSides(join);
}

Source& TreeReader::OwnerOf(const TreeNode& node) {
  if (node.Find("source") != nullptr) return Require<Source>(node, "source");
  return *ItemAt(own_rows_, node.Number("own row"));
}

TreeReader::ColumnPlace TreeReader::PlaceOf(const TreeNode& node) {
  Source& source = OwnerOf(node);
  int64_t column = node.Number("number");
  if (node.Find("own row") != nullptr) {
    column = ItemAt(std::span(sql_.columns), column);
    // It may be read over another table of the family, whose columns are in another order.
    if (const Table& table = *source.row.table; table.oid != sql_.table)
      column = table.FindColumn(work_.catalog().Get<Table>(sql_.table).columns[column].name);
  } else if (node.Find("name") != nullptr && source.row.table != nullptr) {
    column = source.row.table->FindColumn(node.Text("name"));
  } else if (node.Find("call") != nullptr) {
    const CallSource& call = ItemAt(std::span(source.calls), node.Number("call"));
    column = work_.OriginOf(ItemAt(std::span(call.columns), column)).column;
  } else if (node.Find("ordinality") != nullptr) {
    column = std::ssize(source.columns) - 1;
  }
  ItemAt(std::span(source.columns), column);
  return {&source, static_cast<size_t>(column)};
}

// The column's position in `source`, or the number of its columns if it has no such one.
size_t TreeReader::FindIdentity(const TreeNode& node, const Source& source) {
  SourceColumn wanted{.value = ReadAs<Expr*>(node, "merged")};
  if (wanted.value == nullptr) {
    const ColumnPlace place = PlaceOf(node.Get("column").AsNode());
    wanted = place.source->columns[place.column];
  }
  return source.PositionOf(wanted);
}

}  // namespace throngdb::binder::stored
