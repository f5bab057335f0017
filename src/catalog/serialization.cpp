#include "catalog/serialization.h"

#include <algorithm>
#include <bit>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/downcast.h"
#include "base/error.h"
#include "catalog/kinds.h"
#include "catalog/table.h"
#include "catalog/user_type.h"
#include "indexes/methods.h"
#include "types/collations/collation.h"

namespace throngdb::inline catalog_layer {
namespace {

constexpr char kFormat = 1;

using Option = Options::value_type;

template <typename T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

// A zero byte and the collation's name. Format 1 has its oid instead.
struct NamedCollation {
  Oid& oid;
};

template <typename Io>
void CollationField(Io& io, uint64_t tag, Oid& collation) {
  NamedCollation named{collation};
  io(tag, named);
}

template <typename Io>
void Fields(Io& io, Locale& locale) {
  io(1, locale.collate);
  io(2, locale.ctype);
  io(3, locale.icu);
}

template <typename Io>
void Fields(Io& io, ObjectRef& reference) {
  io(1, reference.oid);
  io(2, reference.attnum);
}

template <typename Io>
void Fields(Io& io, StoredSql& sql) {
  io(1, sql.text);
  io(2, sql.references);
  io(3, sql.tree);
  io(4, sql.table);
  io(5, sql.columns);
  io(6, sql.reads_whole_row);
}

template <typename Io>
void Fields(Io& io, AclItem& item) {
  io(1, item.grantee);
  io(2, item.grantor);
  io(3, item.privileges);
  io(4, item.grantable);
}

template <typename Io>
void Fields(Io& io, Option& option) {
  io(1, option.first);
  io(2, option.second);
}

template <typename Io>
void Fields(Io& io, ScopedSetting& setting) {
  io(1, setting.database);
  io(2, setting.name);
  io(3, setting.value);
}

template <typename Io>
void Fields(Io& io, Membership& membership) {
  io(1, membership.role);
  io(2, membership.grantor);
  io(3, membership.admin);
  io(4, membership.inherit);
  io(5, membership.set);
}

template <typename Io>
void Fields(Io& io, EnumMember& member) {
  io(1, member.oid);
  io(2, member.label);
  io(3, member.value);
  io(4, member.order);
}

template <typename Io>
void Fields(Io& io, Column& column) {
  io(1, column.name);
  io(2, column.type);
  io(3, column.typmod);
  CollationField(io, 4, column.collation);
  io(5, column.width);
  io(6, column.dimensions);
  io(7, column.not_null);
  io(8, column.dropped);
  io(9, column.default_value);
  io(10, column.default_oid);
  io(11, column.generated);
  io(12, column.identity);
  io(13, column.identity_sequence);
  io(14, column.missing);
  io(15, column.statistics_target);
  io(16, column.storage);
  io(17, column.options);
  io(18, column.acl);
  io(19, column.comment);
  io(20, column.is_virtual);
}

template <typename Io>
void Fields(Io& io, KeyColumn& key) {
  io(1, key.column);
  io(2, key.expression);
  io(3, key.name);
  io(4, key.type);
  io(5, key.typmod);
  CollationField(io, 6, key.collation);
  io(7, key.operator_class);
  io(8, key.descending);
  io(9, key.nulls_first);
  if constexpr (Io::kReads) key.ignores_collation = IsIcuCollation(key.collation);  // In format 1.
  io(10, key.ignores_collation);
  io(11, key.hashes_portably);
}

template <typename Io>
void Fields(Io& io, Sequence& sequence) {
  io(1, sequence.type);
  io(2, sequence.start);
  io(3, sequence.increment);
  io(4, sequence.min);
  io(5, sequence.max);
  io(6, sequence.cache);
  io(7, sequence.cycle);
  io(8, sequence.owned_by);
  io(9, sequence.is_identity);
  io(10, sequence.counter_id);
  io(11, sequence.first_value);
  io(12, sequence.first_is_called);
}

template <typename Io>
void Fields(Io& io, BoundValue& value) {
  io(1, value.kind);
  io(2, value.value);
}

template <typename Io>
void Fields(Io& io, PartitionBound& bound) {
  io(1, bound.is_default);
  io(2, bound.values);
  io(3, bound.upper);
  io(4, bound.modulus);
  io(5, bound.remainder);
}

template <typename Io>
void Fields(Io& io, RoutineParameter& parameter) {
  io(1, parameter.name);
  io(2, parameter.type);
  io(3, parameter.mode);
  io(4, parameter.default_value);
}

template <typename Io>
void Fields(Io& io, SupportFunction& function) {
  io(1, function.routine);
  io(2, function.builtin);
}

template <typename Io>
void Fields(Io& io, AggregateDefinition& aggregate) {
  io(1, aggregate.state_type);
  io(2, aggregate.step);
  io(3, aggregate.finish);
  io(4, aggregate.combine);
  io(5, aggregate.finish_extra);
  io(6, aggregate.has_initial_state);
  io(7, aggregate.initial_state);
}

template <typename Io>
void Fields(Io& io, Object& object) {
  io(1, object.oid);
  io(2, object.database);
  io(3, object.schema);
  io(4, object.name);
  io(5, object.owner);
  io(6, object.acl);
  io(7, object.comment);
}

// The kinds of object number their own fields from 20.
template <typename Io>
void Fields(Io& io, Database& database) {
  io(20, database.is_template);
  io(21, database.allows_connections);
  io(22, database.connection_limit);
  io(23, database.tablespace);
  // Format 1 has the names of locales here, but treats each as C.
  for (const uint64_t tag : {24, 25}) {
    std::optional<std::string> ignored;
    io(tag, ignored);
  }
  io(26, database.settings);
  io(27, database.locale);
  io(28, database.text_rules);
  io(29, database.has_postgres_text_hash);
}

template <typename Io>
void Fields(Io& io, Role& role) {
  io(20, role.superuser);
  io(21, role.inherit);
  io(22, role.create_role);
  io(23, role.create_database);
  io(24, role.login);
  io(25, role.replication);
  io(26, role.bypass_row_security);
  io(27, role.connection_limit);
  io(28, role.password_verifier);
  io(29, role.valid_until);
  io(30, role.member_of);
  io(31, role.settings);
}

template <typename Io>
void Fields(Io& io, Tablespace& tablespace) {
  io(20, tablespace.location);
  io(21, tablespace.options);
}

template <typename Io>
void Fields(Io& io, Schema& schema) {
  io(20, schema.temporary);
}

template <typename Io>
void Fields(Io& io, Table& table) {
  io(20, table.relation_kind);
  io(21, table.persistence);
  io(22, table.on_commit);
  io(23, table.columns);
  io(24, table.row_type);
  io(25, table.file);
  io(26, table.tablespace);
  io(27, table.options);
  io(28, table.replica_identity);
  io(29, table.triggers_enabled);
  io(30, table.query);
  io(31, table.rule_oid);
  io(32, table.view_check);
  io(33, table.sequence);
  io(34, table.is_populated);
  io(35, table.partition_strategy);
  io(36, table.partition_key);
  io(37, table.parent);
  io(38, table.bound);
  io(39, table.row_security);
  io(40, table.forces_row_security);
  io(41, table.has_stray_rows);
}

template <typename Io>
void Fields(Io& io, Index& index) {
  io(20, index.table);
  io(21, index.file);
  io(22, index.tablespace);
  io(23, index.method);
  io(24, index.keys);
  io(25, index.included);
  io(26, index.predicate);
  io(27, index.unique);
  io(28, index.nulls_not_distinct);
  io(29, index.primary);
  io(30, index.deferrable);
  io(31, index.constraint);
  io(32, index.clustered);
  io(33, index.replica_identity);
  io(34, index.options);
  io(35, index.ready);
  io(36, index.valid);
  io(37, index.parent);
}

template <typename Io>
void Fields(Io& io, Constraint& constraint) {
  io(20, constraint.type);
  io(21, constraint.table);
  io(22, constraint.domain);
  io(23, constraint.columns);
  io(24, constraint.included);
  io(25, constraint.deferrable);
  io(26, constraint.initially_deferred);
  io(27, constraint.validated);
  io(28, constraint.check);
  io(29, constraint.no_inherit);
  io(30, constraint.index);
  io(31, constraint.referenced_table);
  io(32, constraint.referenced_columns);
  io(33, constraint.on_update);
  io(34, constraint.on_delete);
  io(35, constraint.on_delete_columns);
  io(36, constraint.match_full);
  io(37, constraint.parent);
  io(38, constraint.enforced);
}

template <typename Io>
void Fields(Io& io, UserType& type) {
  io(20, type.type_kind);
  io(21, type.array_type);
  io(22, type.element);
  io(23, type.relation);
  io(24, type.is_row_type);
  io(25, type.labels);
  io(26, type.base);
  io(27, type.base_typmod);
  CollationField(io, 28, type.collation);
  io(29, type.not_null);
  io(30, type.default_value);
  io(31, type.extension);
}

template <typename Io>
void Fields(Io& io, DefaultPrivileges& privileges) {
  io(20, privileges.letter);
}

template <typename Io>
void Fields(Io& io, Routine& routine) {
  io(20, routine.is_procedure);
  io(21, routine.language);
  io(22, routine.parameters);
  io(23, routine.result);
  io(24, routine.returns_set);
  io(25, routine.volatility);
  io(26, routine.strict);
  io(27, routine.security_definer);
  io(28, routine.leakproof);
  io(29, routine.parallel);
  io(30, routine.cost);
  io(31, routine.rows);
  io(32, routine.settings);
  io(33, routine.body);
  io(34, routine.standard_body);
  io(35, routine.is_atomic);
  io(36, routine.extension);
  io(37, routine.aggregate);
}

template <typename Io>
void Fields(Io& io, Trigger& trigger) {
  io(20, trigger.table);
  io(21, trigger.function);
  io(22, trigger.timing);
  io(23, trigger.events);
  io(24, trigger.per_row);
  io(25, trigger.columns);
  io(26, trigger.condition);
  io(27, trigger.arguments);
  io(28, trigger.state);
  io(29, trigger.parent);
  io(30, trigger.constraint_oid);
  io(31, trigger.referenced_table);
  io(32, trigger.deferrable);
  io(33, trigger.initially_deferred);
  io(34, trigger.old_table);
  io(35, trigger.new_table);
}

template <typename Io>
void Fields(Io& io, Extension& extension) {
  io(20, extension.home);
  io(21, extension.version);
}

[[noreturn]] void ThrowDamaged() {
  throw Error(sqlstate::kDataCorrupted, "a catalog entry is damaged, or is from a newer version");
}

void AppendVarint(std::string& out, uint64_t number) {
  for (; number >= 0x80; number >>= 7) out.push_back(static_cast<char>(number | 0x80));
  out.push_back(static_cast<char>(number));
}

uint64_t TakeVarint(std::string_view& bytes) {
  uint64_t number = 0;
  for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    number |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return number;
  }
  ThrowDamaged();
}

void AppendCounted(std::string& out, std::string_view bytes) {
  AppendVarint(out, bytes.size());
  out.append(bytes);
}

std::string_view TakeCounted(std::string_view& bytes) {
  const uint64_t size = TakeVarint(bytes);
  if (size > bytes.size()) ThrowDamaged();
  const std::string_view taken = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return taken;
}

class Writer {
 public:
  static constexpr bool kReads = false;

  template <typename T>
  void operator()(uint64_t tag, T& field) {
    AppendVarint(bytes_, tag);
    AppendCounted(bytes_, Encode(field));
  }

  template <typename T>
  void operator()(uint64_t tag, std::optional<T>& field) {
    if (field.has_value()) (*this)(tag, *field);
  }

  const std::string& bytes() const { return bytes_; }

 private:
  static std::string EncodeNumber(uint64_t number) {
    std::string out;
    AppendVarint(out, number);
    return out;
  }

  static std::string Encode(std::string& text) { return text; }
  static std::string Encode(float& number) { return EncodeNumber(std::bit_cast<uint32_t>(number)); }

  static std::string Encode(NamedCollation& collation) {
    return '\0' + GetCollation(collation.oid).name;
  }

  static std::string Encode(const IndexMethod*& method) { return std::string(method->name); }

  static std::string Encode(OwnedValue& owned) {
    const Value value = owned.get();
    if (value.is_null()) return {};
    if (value.is_bytes()) return "b" + std::string(value.AsBytes());
    return "w" + EncodeNumber(value.AsInt());
  }

  template <typename T>
  static std::string Encode(std::vector<T>& items) {
    std::string out;
    for (T& item : items) AppendCounted(out, Encode(item));
    return out;
  }

  template <typename T>
  static std::string Encode(T& field) {
    if constexpr (Number<T>) {
      return EncodeNumber(static_cast<uint64_t>(field));
    } else {
      Writer writer;
      Fields(writer, field);
      return std::move(writer.bytes_);
    }
  }

  std::string bytes_;
};

// Fields are stored, and asked for, in the order of their tags.
class Reader {
 public:
  static constexpr bool kReads = true;

  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  template <typename T>
  void operator()(uint64_t tag, T& field) {
    std::string_view rest = rest_;
    if (rest.empty() || TakeVarint(rest) != tag) return;
    Decode(TakeCounted(rest), field);
    rest_ = rest;
  }

  void Finish() const {
    if (!rest_.empty()) ThrowDamaged();
  }

 private:
  static void Decode(std::string_view bytes, std::string& text) { text = bytes; }

  static void Decode(std::string_view bytes, float& number) {
    number = std::bit_cast<float>(static_cast<uint32_t>(TakeVarint(bytes)));
  }

  static void Decode(std::string_view bytes, NamedCollation& collation) {
    const auto number = static_cast<Oid>(TakeVarint(bytes));
    collation.oid = number != 0 ? GetCollation(number).oid : StoredCollation(bytes);
  }

  static void Decode(std::string_view name, const IndexMethod*& method) {
    method = FindIndexMethod(name);
    if (method == nullptr) ThrowDamaged();
  }

  static void Decode(std::string_view bytes, OwnedValue& value) {
    if (bytes.empty()) return;
    std::string_view rest = bytes.substr(1);
    value = OwnedValue(bytes.front() == 'b' ? Value::Bytes(rest) : Value::Int(TakeVarint(rest)));
  }

  template <typename T>
  static void Decode(std::string_view bytes, std::vector<T>& items) {
    while (!bytes.empty()) Decode(TakeCounted(bytes), items.emplace_back());
  }

  template <typename T>
  static void Decode(std::string_view bytes, std::optional<T>& field) {
    Decode(bytes, field.emplace());
  }

  template <typename T>
  static void Decode(std::string_view bytes, T& field) {
    if constexpr (Number<T>) {
      field = static_cast<T>(TakeVarint(bytes));
    } else {
      Reader reader(bytes);
      Fields(reader, field);
      reader.Finish();
    }
  }

  std::string_view rest_;
};

std::shared_ptr<Object> MakeObject(ObjectKind kind) {
  std::shared_ptr<Object> object;
  if (!WithClassOf(kind, [&]<typename T>(T*) { object = std::make_shared<T>(); })) ThrowDamaged();
  return object;
}

template <typename Io>
void AllFields(Io& io, Object& object) {
  Fields(io, object);
  WithClassOf(object.kind, [&]<typename T>(T*) { Fields(io, Downcast<T>(object)); });
}

}  // namespace

std::string SerializeObject(const Object& object) {
  Writer writer;
  // One list of fields serves both directions. A Writer changes none of them.
  AllFields(writer, const_cast<Object&>(object));
  return std::string{kFormat, static_cast<char>(object.kind)} + writer.bytes();
}

std::shared_ptr<Object> DeserializeObject(std::string_view bytes) {
  if (bytes.size() < 2 || bytes[0] != kFormat) ThrowDamaged();
  std::shared_ptr<Object> object = MakeObject(static_cast<ObjectKind>(bytes[1]));
  Reader reader(bytes.substr(2));
  AllFields(reader, *object);
  reader.Finish();
  return object;
}

}  // namespace throngdb::inline catalog_layer
