#include "commands/tables/sequences.h"

#include <string>
#include <utility>

#include "catalog/sequences.h"
#include "commands/objects/lookup.h"
#include "commands/objects/names.h"
#include "commands/tables/columns.h"
#include "commands/tables/tables.h"

namespace throngdb::ddl {
namespace {

int64_t LargestOf(Oid type) {
  if (type == oid::kInt2) return INT16_MAX;
  return type == oid::kInt4 ? INT32_MAX : INT64_MAX;
}

int64_t SmallestOf(Oid type) { return -LargestOf(type) - 1; }

template <typename... Args>
void Require(bool holds, fmt::format_string<Args...> message, Args&&... args) {
  if (!holds) throw Error(sqlstate::kInvalidParameterValue, message, std::forward<Args>(args)...);
}

void RequireWithinBounds(const Sequence& sequence, std::string_view what, int64_t value) {
  Require(value >= sequence.min, "{} value ({}) cannot be less than MINVALUE ({})", what, value,
          sequence.min);
  Require(value <= sequence.max, "{} value ({}) cannot be greater than MAXVALUE ({})", what, value,
          sequence.max);
}

// A new sequence has type 0. Bounds that were those of the old type follow the new one.
void ApplyOptions(CommandContext& session, Sequence& sequence, const ast::SequenceOptions& options,
                  Oid type) {
  const bool is_new = sequence.type == 0;
  if (options.type != nullptr) type = ResolveTypeName(session, *options.type).type;
  if (type == 0) type = is_new ? oid::kInt8 : sequence.type;
  Require(type == oid::kInt2 || type == oid::kInt4 || type == oid::kInt8,
          "{} type must be smallint, integer, or bigint",
          sequence.is_identity ? "identity column" : "sequence");
  if (!is_new && sequence.max == LargestOf(sequence.type)) sequence.max = LargestOf(type);
  if (!is_new && sequence.min == SmallestOf(sequence.type)) sequence.min = SmallestOf(type);
  sequence.type = type;

  sequence.increment = options.increment.value_or(sequence.increment);
  Require(sequence.increment != 0, "INCREMENT must not be zero");
  const bool ascending = sequence.increment > 0;
  if (is_new || options.no_max) sequence.max = ascending ? LargestOf(type) : -1;
  if (is_new || options.no_min) sequence.min = ascending ? 1 : SmallestOf(type);
  sequence.max = options.max.value_or(sequence.max);
  sequence.min = options.min.value_or(sequence.min);
  for (const auto& [name, bound] :
       {std::pair("MAX", sequence.max), std::pair("MIN", sequence.min)}) {
    Require(bound >= SmallestOf(type) && bound <= LargestOf(type),
            "{}VALUE ({}) is out of range for sequence data type {}", name, bound,
            TypeName(session, type));
  }
  Require(sequence.min < sequence.max, "MINVALUE ({}) must be less than MAXVALUE ({})",
          sequence.min, sequence.max);

  if (is_new) sequence.start = ascending ? sequence.min : sequence.max;
  sequence.start = options.start.value_or(sequence.start);
  RequireWithinBounds(sequence, "START", sequence.start);
  sequence.cache = options.cache.value_or(sequence.cache);
  Require(sequence.cache > 0, "CACHE ({}) must be greater than zero", sequence.cache);
  sequence.cycle = options.cycle.value_or(sequence.cycle);
}

void Position(CommandContext& session, Sequence& sequence, const ast::SequenceOptions& options,
              SequencePosition position) {
  if (options.restart) position = {options.restart_with.value_or(sequence.start), false};
  RequireWithinBounds(sequence, "RESTART", position.last_value);
  StartCounter(sequence, session.catalog_session().catalog().AllocateOid(), position);
}

bool ChangesValues(const ast::SequenceOptions& options) {
  return options.type != nullptr || options.increment || options.min || options.max ||
         options.start || options.cache || options.cycle.has_value() || options.no_min ||
         options.no_max || options.restart;
}

void ApplyOwnedBy(CommandContext& session, Table& sequence, const ast::SequenceOptions& options) {
  if (options.owned_by == nullptr && !options.owned_by_none) return;
  if (sequence.sequence.is_identity) {
    throw Error(sqlstate::kFeatureNotSupported, "cannot change ownership of identity sequence");
  }
  sequence.sequence.owned_by = {};
  if (options.owned_by == nullptr) return;
  const Object& owner = OpenRelation(session, options.owned_by->name, TableLockMode::kAccessShare);
  if (!IsOfType(owner, ast::ObjectType::kTable) && !IsOfType(owner, ast::ObjectType::kView)) {
    throw Error(sqlstate::kWrongObjectType, "sequence cannot be owned by relation \"{}\"",
                owner.name);
  }
  if (owner.owner != sequence.owner || owner.schema != sequence.schema) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState,
                "sequence must {} as table it is linked to",
                owner.owner != sequence.owner ? "have same owner" : "be in same schema");
  }
  sequence.sequence.owned_by =
      ColumnRef(owner.oid, ColumnOf(*owner.As<Table>(), options.owned_by->member));
}

const Table& AddSequence(CommandContext& session, Table table, const ast::SequenceOptions& options,
                         Oid type) {
  for (const auto& [name, column_type] :
       {std::pair("last_value", oid::kInt8), std::pair("log_cnt", oid::kInt8),
        std::pair("is_called", oid::kBool)}) {
    table.columns.push_back(MakeColumn(session, name, {column_type}));
    table.columns.back().not_null = true;
  }
  table.relation_kind = RelationKind::kSequence;
  table.replica_identity = 'n';
  ApplyOptions(session, table.sequence, options, type);
  ApplyOwnedBy(session, table, options);
  Position(session, table.sequence, options, {table.sequence.start, false});
  return session.catalog_session().Create(std::move(table));
}

}  // namespace

void CreateSequence(CommandContext& session, const ast::CreateSequence& statement) {
  Table table = DraftRelation(session, statement.name, statement.persistence);
  if (!ClaimRelationName(session, table.schema, table.name, statement.if_not_exists)) return;
  AddSequence(session, std::move(table), statement.options, 0);
}

void AlterSequence(CommandContext& session, const ast::AlterSequence& statement) {
  const Object* sequence =
      OpenAlteredRelation(session, statement.name, ast::ObjectType::kSequence, statement.if_exists,
                          TableLockMode::kShareRowExclusive);
  if (sequence != nullptr) ChangeSequence(session, sequence->oid, statement.options);
}

const Table& CreateOwnedSequence(CommandContext& session, const Table& table, int column,
                                 const ast::SequenceOptions& options, bool is_identity) {
  if (options.type != nullptr)
    throw Error(sqlstate::kSyntaxError, "conflicting or redundant options");
  Table sequence;
  sequence.schema = table.schema;
  sequence.owner = table.owner;
  sequence.persistence = table.persistence;
  sequence.name = options.sequence_name.name;
  if (sequence.name.empty()) {
    sequence.name = ChooseRelationName(session, table.schema, table.name,
                                       {&table.columns[column].name, 1}, "seq");
  } else if (!options.sequence_name.schema.empty() &&
             CreationSchema(session, options.sequence_name) != table.schema) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState,
                "sequence must be in same schema as table it is linked to");
  } else {
    ClaimRelationName(session, table.schema, sequence.name);
  }
  sequence.sequence.owned_by = ColumnRef(table.oid, column);
  sequence.sequence.is_identity = is_identity;
  return AddSequence(session, std::move(sequence), options, table.columns[column].type);
}

void ChangeSequence(CommandContext& session, Oid sequence, const ast::SequenceOptions& options,
                    Oid type) {
  CatalogSession& catalog = session.catalog_session();
  catalog.LockObject(sequence, TableLockMode::kShareRowExclusive);
  catalog.Alter<Table>(sequence, [&](Table& table) {
    const SequencePosition position = GetSequencePosition(session.transaction(), table);
    ApplyOptions(session, table.sequence, options, type);
    ApplyOwnedBy(session, table, options);
    // Only a new owner keeps the counter, so that a rollback cannot bring back used values.
    if (type != 0 || ChangesValues(options)) Position(session, table.sequence, options, position);
  });
}

std::vector<const Table*> OwnedSequences(CommandContext& session, Oid table) {
  std::vector<const Table*> sequences;
  for (const Object* dependent : session.catalog().Dependents(table)) {
    const auto* sequence = dependent->As<Table>();
    if (sequence != nullptr && sequence->sequence.owned_by.oid == table) {
      sequences.push_back(sequence);
    }
  }
  return sequences;
}

}  // namespace throngdb::ddl
