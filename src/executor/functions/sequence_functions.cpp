#include "executor/functions/sequence_functions.h"

#include "catalog/sequences.h"
#include "executor/statement_context.h"
#include "types/core/registry.h"
#include "types/records/record.h"

namespace throngdb::inline executor_layer {
namespace {

StatementContext& CallerOf(const Call& call) { return call.context.Attached<StatementContext>(); }

const Table& OpenSequence(const Call& call, uint32_t privileges) {
  CatalogSession& catalog = CallerOf(call).catalog_session();
  const auto relation = static_cast<Oid>(call.Int(0));
  catalog.LockRelation(relation, TableLockMode::kRowExclusive);
  const Object* object = catalog.Refresh().FindObject(relation);
  if (object == nullptr) {
    throw Error(sqlstate::kUndefinedTable, "relation with OID {} does not exist", relation);
  }
  const auto* table = object->As<Table>();
  if (table == nullptr || table->relation_kind != RelationKind::kSequence) {
    throw Error(sqlstate::kWrongObjectType, "\"{}\" is not a sequence", object->name);
  }
  if (!call.site.privileged) CallerOf(call).access().Require(*table, privileges);
  return *table;
}

const Table& OpenSequenceToChange(const Call& call, const char* function, uint32_t privileges) {
  const Table& sequence = OpenSequence(call, privileges);
  if (CallerOf(call).transaction().options().read_only &&
      sequence.persistence != Persistence::kTemporary) {
    throw Error(sqlstate::kReadOnlySqlTransaction, "cannot execute {}() in a read-only transaction",
                function);
  }
  return sequence;
}

Value NextVal(const Call& call) {
  StatementContext& session = CallerOf(call);
  const Table& sequence =
      OpenSequenceToChange(call, "nextval", privilege::kUsage | privilege::kUpdate);
  const int64_t value = NextSequenceValue(session.transaction(), sequence);
  SequenceMemory& memory = session.sequence_memory();
  memory.current_values[sequence.oid] = value;
  memory.last_advanced = sequence.oid;
  return Value::Int(value);
}

Value SetVal(const Call& call) {
  StatementContext& session = CallerOf(call);
  const Table& sequence = OpenSequenceToChange(call, "setval", privilege::kUpdate);
  const SequencePosition position{call.Int(1), call.size() < 3 || call.Bool(2)};
  SetSequencePosition(session.transaction(), sequence, position);
  if (position.is_called) session.sequence_memory().current_values[sequence.oid] = call.Int(1);
  return call[1];
}

Value CurrVal(const Call& call) {
  const Table& sequence = OpenSequence(call, privilege::kUsage | privilege::kSelect);
  const std::map<Oid, int64_t>& values = CallerOf(call).sequence_memory().current_values;
  const auto found = values.find(sequence.oid);
  if (found == values.end()) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState,
                "currval of sequence \"{}\" is not yet defined in this session", sequence.name);
  }
  return Value::Int(found->second);
}

Value LastVal(const Call& call) {
  StatementContext& session = CallerOf(call);
  const SequenceMemory& memory = session.sequence_memory();
  if (session.catalog().FindObject(memory.last_advanced) == nullptr) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState,
                "lastval is not yet defined in this session");
  }
  session.access().Require(session.catalog().Get<Table>(memory.last_advanced),
                           privilege::kUsage | privilege::kSelect);
  return Value::Int(memory.current_values.at(memory.last_advanced));
}

Value SequenceLastValue(const Call& call) {
  const SequencePosition position = GetSequencePosition(
      CallerOf(call).transaction(), OpenSequence(call, privilege::kUsage | privilege::kSelect));
  return position.is_called ? Value::Int(position.last_value) : Value::Null();
}

// Both fields are null for whatever is no sequence that the caller may read.
Value SequenceData(const Call& call) {
  static const Field kFields[] = {{"last_value", oid::kInt8}, {"is_called", oid::kBool}};
  Value values[2];
  const auto* table = CallerOf(call).catalog().Find<Table>(call.Int(0));
  if (table != nullptr && table->relation_kind == RelationKind::kSequence &&
      (CallerOf(call).access().Held(*table) & privilege::kSelect) != 0) {
    const Table& sequence = OpenSequence(call, privilege::kSelect);
    const SequencePosition position = GetSequencePosition(CallerOf(call).transaction(), sequence);
    values[0] = Value::Int(position.last_value);
    values[1] = Value::Bool(position.is_called);
  }
  return MakeRecord(oid::kRecord, kFields, values, call.context);
}

constexpr FunctionEntry kSequenceFunctions[] = {
    {"nextval(regclass) int8 volatile", NextVal},
    {"setval(regclass, int8) int8 volatile", SetVal},
    {"setval(regclass, int8, bool) int8 volatile", SetVal},
    {"currval(regclass) int8 volatile", CurrVal},
    {"lastval() int8 volatile", LastVal},
    {"pg_sequence_last_value(regclass) int8 volatile", SequenceLastValue},
    {"pg_get_sequence_data(sequence_oid regclass) record(last_value int8, is_called bool) volatile",
     SequenceData},
};

}  // namespace

void RegisterSequenceFunctions(Registry& registry) { registry.Add(kSequenceFunctions); }

}  // namespace throngdb::inline executor_layer
