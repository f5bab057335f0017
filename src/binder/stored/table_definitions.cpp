#include "binder/stored/table_definitions.h"

#include <algorithm>
#include <utility>

#include "binder/definitions.h"
#include "binder/tree/walk.h"
#include "catalog/partitions.h"
#include "types/resolution/resolution.h"

namespace throngdb::binder {

// Null if a plain null will do.
Expr* TableDefinitions::DefaultOf(const Table& table, int column) {
  const Column& definition = table.columns[column];
  if (definition.dropped || definition.generated) return nullptr;
  if (definition.identity != Identity::kNone) {
    Expr* sequence = work_.Constant(oid::kRegclass, Value::Int(definition.identity_sequence));
    Expr* next = calls_.CallBuiltin("nextval", {sequence});
    auto* site = work_.New<CallSite>(*next->site);
    site->privileged = true;
    next->site = site;
    return coercer_.TryCoerce(next, definition.type, kNoTypmod, CastContext::kAssignment);
  }
  const ExpressionScope scope{
      .type = definition.type, .typmod = definition.typmod, .column = definition.name};
  if (!definition.default_value.empty())
    return definitions_.BindStored(definition.default_value, scope);
  if (!work_.TypeOf(definition.type).is_domain()) return nullptr;
  const auto* domain = work_.catalog().Find<UserType>(definition.type);
  if (domain != nullptr && !domain->default_value.empty()) {
    return definitions_.BindStored(domain->default_value, scope);
  }
  return coercer_.Coerce(work_.Constant(oid::kUnknown, Value::Null()), definition.type);
}

std::vector<Expr*> TableDefinitions::BindKeys(std::span<const KeyColumn> keys, const Table& owner,
                                              const Table& table, Slot first) {
  std::vector<Expr*> bound;
  for (const KeyColumn& key : keys) {
    if (key.column < 0) {
      bound.push_back(definitions_.BindStored(
          key.expression, {.use = ExpressionUse::kIndexKey, .table = &table}, first));
    } else {
      bound.push_back(work_.Read(first + (&owner == &table
                                              ? key.column
                                              : table.FindColumn(owner.columns[key.column].name))));
    }
  }
  return bound;
}

// The index may be that of a partition of `table`.
IndexKeys TableDefinitions::BindIndexKeys(const Index& index, const Table& table, Slot first) {
  const Table& owner = index.table == table.oid ? table : work_.catalog().Get<Table>(index.table);
  IndexKeys bound{&index, BindKeys(index.keys, owner, table, first)};
  if (!index.predicate.empty()) {
    bound.predicate = definitions_.BindStored(
        index.predicate, {.use = ExpressionUse::kIndexPredicate, .table = &table}, first);
  }
  return bound;
}

void TableDefinitions::NoteScan(Source& table) { scanned_.push_back(&table); }

void TableDefinitions::NoteWrite(Query& write) {
  writes_.push_back(&write);
  if (write.command != CommandKind::kInsert && !write.old_row->row.table->is_view()) {
    NoteScan(*write.old_row);
  }
}

void TableDefinitions::DefineVirtualColumns() {
  const auto slots = static_cast<Slot>(work_.statement().slots.size());
  for (Slot slot = 0; slot < slots; ++slot) {
    const SlotOrigin origin = work_.OriginOf(slot);
    if (origin.source == nullptr || origin.source->row.table == nullptr ||
        origin.source->row.table->is_view() || origin.column < 0 ||
        origin.column >= std::ssize(origin.source->row.table->columns))
      continue;
    const Table& table = *origin.source->row.table;
    const Column& column = table.columns[origin.column];
    if (!column.is_virtual || column.dropped) continue;
    const ExpressionScope scope{ExpressionUse::kGenerated, &table, column.type, column.typmod};
    Expr* value = definitions_.BindStored(column.default_value, scope, origin.source->row.first);
    Visit(value, [&](Expr& part) {
      if (part.kind == ExprKind::kSlot && work_.OriginOf(part.slot).column == kTableOidColumn)
        part.slot = work_.SystemSlot(*origin.source, kTableOidColumn);
      return true;
    });
    if (value->collation != column.collation) {
      value = work_.NewExpr(ExprKind::kRelabel, value->type, {value});
      value->typmod = column.typmod;
      value->collation = column.collation;
    }
    work_.Define(slot, value);
  }
}

void TableDefinitions::BindTablesInUse() {
  DefineVirtualColumns();
  for (Source* source : std::exchange(scanned_, {})) {
    const Table& table = *source->row.table;
    if (table.is_partitioned()) {
      BindIndexesOfPartitions(*source);
      continue;
    }
    for (const auto& index : table.indexes) {
      if (index->valid) source->indexes.push_back(BindIndexKeys(*index, table, source->row.first));
    }
  }
  for (Query* write : std::exchange(writes_, {})) {
    write->writer = work_.New<TableWriter>(BindWriter(write->old_row->row, write->new_row->row));
  }
}

void TableDefinitions::BindIndexesOfPartitions(Source& source) {
  const Table& root = *source.row.table;
  const CatalogView& catalog = work_.catalog();
  const auto offer = [&](std::vector<IndexKeys>& offered, const Table& table, const Index& index) {
    const auto is_same = [&](const IndexKeys& other) {
      return HaveSameEntries(table, index, catalog.Get<Table>(other.index->table), *other.index);
    };
    if (std::ranges::none_of(offered, is_same))
      offered.push_back(BindIndexKeys(index, root, source.row.first));
  };
  for (const Table* table : FamilyOf(catalog, root)) {
    for (const auto& index : table->indexes) {
      if (index->valid &&
          (index->parent == 0 || table == &root || !catalog.Get<Index>(index->parent).valid))
        offer(source.indexes, *table, *index);
    }
    if (!table->is_partitioned()) continue;
    auto* key = work_.New<Index>();
    key->table = table->oid;
    key->keys = table->partition_key;
    offer(source.partition_keys, *table, *key);
  }
}

// What the table must know of its ancestors, and what routes rows to its partitions.
void TableDefinitions::BindHierarchy(TableWriter& writer) {
  const Table& table = *writer.new_row.table;
  writer.partition_key = BindKeys(table.partition_key, table, table, writer.new_row.first);
  for (const Table* level = &table; level != nullptr;
       level = work_.catalog().Find<Table>(level->parent)) {
    if (level != &table)
      writer.ancestors.push_back(
          {level->oid, BindKeys(level->partition_key, *level, table, writer.new_row.first)});
    for (const auto& key : level->referenced_by) {
      if (!key->enforced) continue;
      TableWriter::Reference& reference =
          writer.references.emplace_back(TableWriter::Reference{key.get()});
      for (const int column : key->referenced_columns)
        reference.columns.push_back(table.FindColumn(level->columns[column].name));
    }
  }
}

void TableDefinitions::BindChecks(TableWriter& writer) {
  const Table& table = *writer.new_row.table;
  const Slot first = writer.new_row.first;
  const auto refuse_null = [&](int column) {
    Expr* test = work_.NewExpr(ExprKind::kIsNotNull, oid::kBool, {work_.Read(first + column)});
    writer.checks.push_back({.condition = test, .not_null_column = column});
  };
  for (int i = 0; i < std::ssize(table.columns); ++i) {
    const Column& column = table.columns[i];
    if (column.is_virtual && column.not_null && !column.dropped) refuse_null(i);
  }
  for (const auto& constraint : table.constraints) {
    if (constraint->type == ConstraintKind::kNotNull && !constraint->validated)
      refuse_null(constraint->columns[0]);
    if (constraint->type != ConstraintKind::kCheck || !constraint->enforced) continue;
    const ExpressionScope scope{ExpressionUse::kCheck, &table};
    writer.checks.push_back(
        {constraint->name, definitions_.BindStored(constraint->check, scope, first)});
  }
  std::ranges::sort(writer.checks, {}, [](const TableWriter::Check& check) {
    return std::pair(check.name, check.not_null_column);
  });
}

TableWriter TableDefinitions::BindWriter(const TableRow& old_row, const TableRow& new_row) {
  const Table& table = *new_row.table;
  TableWriter writer{.old_row = old_row, .new_row = new_row};
  BindHierarchy(writer);
  for (const auto& trigger : table.triggers) {
    const ExpressionScope scope{ExpressionUse::kTriggerCondition, &table};
    writer.triggers.push_back(
        {trigger.get(),
         trigger->condition.empty()
             ? nullptr
             : definitions_.BindStored(trigger->condition, scope, old_row.first, new_row.first)});
  }
  if (!table.is_stored()) return writer;

  Slot slot = new_row.first;
  for (const Column& column : table.columns) {
    if (column.is_virtual) {
      // A trigger may have put something there.
      writer.generated.push_back(
          {slot, work_.Constant(work_.statement().slots[slot].type, Value::Null())});
    } else if (column.generated && !column.dropped) {
      const ExpressionScope scope{ExpressionUse::kGenerated, &table, column.type, column.typmod};
      writer.generated.push_back(
          {slot, definitions_.BindStored(column.default_value, scope, new_row.first)});
    }
    ++slot;
  }
  BindChecks(writer);
  for (const auto& index : table.indexes) {
    writer.old_indexes.push_back(BindIndexKeys(*index, table, old_row.first));
    writer.new_indexes.push_back(BindIndexKeys(*index, table, new_row.first));
  }
  return writer;
}

}  // namespace throngdb::binder
