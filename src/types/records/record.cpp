// The layout of a record: a RecordHeader, one Slot for each field, then each field's name and
// value. In a value of type `record`, which is never stored, the field's collation is before its
// name.

#include "types/records/record.h"

#include <algorithm>
#include <vector>

#include "runtime/fibers/fiber.h"
#include "types/core/builtin.h"
#include "types/core/support.h"

namespace throngdb::inline types_layer {
namespace {

struct RecordHeader {
  Oid type;
  uint32_t fields;
};

struct Slot {
  Oid type;  // None for a dropped field.
  uint16_t representation;
  uint8_t is_null;
  uint8_t name_bytes;
  uint32_t start;  // Of the name, within the record.
  uint32_t value_bytes;
};

Slot SlotAt(std::string_view record, size_t index) {
  return Load<Slot>(record.data() + sizeof(RecordHeader) + index * sizeof(Slot));
}

// The first field from `index` on that has not been dropped, or the end.
size_t NextLive(const RecordView& record, size_t index) {
  while (index < record.size() && record.field_type(index) == oid::kNone) ++index;
  return index;
}

// One past the last field that is not null. A value stored before its type gained a field must
// equal one that has a null there, so trailing nulls do not count.
size_t SignificantFields(const RecordView& record) {
  size_t count = record.size();
  while (count > 0 && record[count - 1].is_null()) --count;
  return count;
}

ValueOrder PlainOrderOf(const RecordView& record, size_t index) {
  return ValueOrder(builtin::OrderingOf(record.representation(index)));
}

int ComparePlainRecords(Value left, Value right) {
  const RecordView record(left);
  return CompareRecords(record, RecordView(right),
                        [&](size_t i) { return PlainOrderOf(record, i); });
}

uint64_t HashRecord(Value value) {
  CheckStack();
  const RecordView record(value);
  uint64_t hash = 1;
  for (size_t i = 0; i < record.size(); ++i) {
    if (record[i].is_null()) continue;
    hash =
        builtin::CombineHashes(hash, builtin::OrderingOf(record.representation(i)).hash(record[i]));
  }
  return hash;
}

void AppendPlainRecordKey(Value value, std::string& out) {
  const RecordView record(value);
  AppendRecordKey(record, [&](size_t i) { return PlainOrderOf(record, i); }, out);
}

void RequireComposite(const Type& type) {
  if (type.kind != TypeKind::kComposite) {
    throw Error(sqlstate::kFeatureNotSupported,
                "input of anonymous composite types is not implemented");
  }
}

// Nothing if the text ends first.
std::optional<std::string> ReadFieldText(std::string_view& rest) {
  std::string text;
  bool quoted = false;
  while (!rest.empty() && (quoted || (rest[0] != ',' && rest[0] != ')'))) {
    if (builtin::Consume(rest, "\"")) {
      if (!quoted || !rest.starts_with('"')) {
        quoted = !quoted;
        continue;
      }
    } else if (builtin::Consume(rest, "\\") && rest.empty()) {
      break;
    }
    text += rest[0];
    rest.remove_prefix(1);
  }
  if (rest.empty()) return std::nullopt;
  return text;
}

Value ParseRecord(std::string_view text, const Type& type, Context& context) {
  CheckStack();
  RequireComposite(type);
  const auto malformed = [&](const char* detail) {
    return Error(sqlstate::kInvalidTextRepresentation, "malformed record literal: \"{}\"", text)
        .Detail(detail);
  };
  std::string_view rest = builtin::TrimSpace(text);
  if (!builtin::Consume(rest, "(")) throw malformed("Missing left parenthesis.");
  std::vector<Value> values(type.fields.size());
  bool started = false;
  for (size_t i = 0; i < values.size(); ++i) {
    if (type.fields[i].type == oid::kNone) continue;
    if (std::exchange(started, true) && !builtin::Consume(rest, ",")) {
      throw malformed("Too few columns.");
    }
    const Type& field_type = context.TypeOf(type.fields[i].type);
    if (rest.starts_with(',') || rest.starts_with(')')) {
      builtin::CheckDomains(field_type, Value::Null(), context);
      continue;
    }
    const std::optional<std::string> field = ReadFieldText(rest);
    if (!field) throw malformed("Unexpected end of input.");
    values[i] = field_type.Parse(context.arena->Copy(*field), context, type.fields[i].typmod);
  }
  if (!builtin::Consume(rest, ")")) throw malformed("Too many columns.");
  if (!rest.empty()) throw malformed("Junk after right parenthesis.");
  return MakeRecord(type.oid, type.fields, values, context);
}

void PrintRecord(Value value, const Type& /*type*/, Context& context, std::string& out) {
  CheckStack();
  out += '(';
  bool started = false;
  for (const RecordField& field : ExpandRecord(value, context)) {
    if (std::exchange(started, true)) out += ',';
    if (field.value.is_null()) continue;
    const std::string text = builtin::ToText(field.value, *field.type, context);
    // Quoting doubles at each level of nesting.
    builtin::CheckValueSize(out.size() + 2 * text.size());
    const bool quoted =
        text.empty() || text.find_first_of("\"\\(), \t\n\r\v\f") != std::string::npos;
    if (quoted) out += '"';
    for (const char c : text) out.append(c == '"' || c == '\\' ? 2 : 1, c);
    if (quoted) out += '"';
  }
  out += ')';
}

Value ReceiveRecord(std::string_view bytes, const Type& type, Context& context) {
  CheckStack();
  RequireComposite(type);
  builtin::BinaryReader reader(bytes);
  const auto sent = reader.Read<int32_t>();
  const auto expected =
      std::ssize(type.fields) - std::ranges::count(type.fields, oid::kNone, &Field::type);
  if (sent != expected) {
    throw Error(sqlstate::kDatatypeMismatch, "wrong number of columns: {}, expected {}", sent,
                expected);
  }
  std::vector<Value> values(type.fields.size());
  for (size_t i = 0; i < values.size(); ++i) {
    if (type.fields[i].type == oid::kNone) continue;
    const Type& field_type = context.TypeOf(type.fields[i].type);
    builtin::CheckSentType(reader.Read<Oid>(), field_type, "record column");
    values[i] = reader.ReadField(field_type, type.fields[i].typmod, context);
  }
  reader.Finish();
  return MakeRecord(type.oid, type.fields, values, context);
}

void SendRecord(Value value, const Type& /*type*/, Context& context, std::string& out) {
  CheckStack();
  const std::span<const RecordField> fields = ExpandRecord(value, context);
  AppendBigEndian<int32_t>(out, fields.size());
  for (const RecordField& field : fields) {
    AppendBigEndian(out, field.type->oid);
    builtin::SendField(field.value, *field.type, context, out);
  }
}

}  // namespace

int CompareRecords(const RecordView& left, const RecordView& right,
                   FunctionRef<ValueOrder(size_t)> order_of) {
  CheckStack();
  size_t l = NextLive(left, 0);
  size_t r = NextLive(right, 0);
  for (; l < left.size() && r < right.size();
       l = NextLive(left, l + 1), r = NextLive(right, r + 1)) {
    const Ordering& ordering = builtin::OrderingOf(left.representation(l));
    const bool both_arrays = &ordering == &builtin::kArrayOrdering;
    if (&ordering != right.representation(r).ordering ||
        (both_arrays && left.field_type(l) != right.field_type(r))) {
      throw Error(sqlstate::kDatatypeMismatch,
                  "cannot compare dissimilar column types {} and {} at record column {}",
                  left.representation(l).sql_name, right.representation(r).sql_name, l + 1);
    }
    const int order = left[l].is_null() || right[r].is_null()
                          ? builtin::ThreeWay(left[l].is_null(), right[r].is_null())
                          : order_of(l).Compare(left[l], right[r]);
    if (order != 0) return order;
  }
  if (l == left.size() && r == right.size()) return 0;
  if (left.type() == oid::kRecord || left.type() != right.type()) {
    throw Error(sqlstate::kDatatypeMismatch,
                "cannot compare record types with different numbers of columns");
  }
  return SignificantFields(left) > l ? -1 : SignificantFields(right) > r ? 1 : 0;
}

void AppendRecordKey(const RecordView& record, FunctionRef<ValueOrder(size_t)> order_of,
                     std::string& out) {
  CheckStack();
  const size_t end = SignificantFields(record);
  for (size_t i = NextLive(record, 0); i < end; i = NextLive(record, i + 1))
    order_of(i).AppendNullableKey(record[i], out);
  out += '\xFF';  // Nothing but nulls from here on, which sort last.
}

RecordView::RecordView(Value record)
    : bytes_(record.AsBytes()), size_(Load<RecordHeader>(bytes_.data()).fields) {}

Oid RecordView::type() const { return Load<RecordHeader>(bytes_.data()).type; }

Value RecordView::operator[](size_t index) const {
  if (index >= size_) return Value::Null();
  const Slot slot = SlotAt(bytes_, index);
  if (slot.is_null != 0) return Value::Null();
  const std::string_view bytes = bytes_.substr(slot.start + slot.name_bytes, slot.value_bytes);
  if (BuiltinType(slot.representation).width == 0) return Value::Bytes(bytes);
  return Value::Int(Load<int64_t>(bytes.data()));
}

Oid RecordView::field_type(size_t index) const { return SlotAt(bytes_, index).type; }

const Type& RecordView::representation(size_t index) const {
  return BuiltinType(SlotAt(bytes_, index).representation);
}

std::string_view RecordView::field_name(size_t index) const {
  const Slot slot = SlotAt(bytes_, index);
  return bytes_.substr(slot.start, slot.name_bytes);
}

Oid RecordView::field_collation(size_t index) const {
  if (type() != oid::kRecord) return oid::kNone;
  return Load<Oid>(bytes_.data() + SlotAt(bytes_, index).start - sizeof(Oid));
}

Value MakeRecord(Oid type, std::span<const Field> fields, std::span<const Value> values,
                 Context& context) {
  const auto value_of = [&](size_t i) {
    return fields[i].type == oid::kNone ? Value::Null() : values[i];
  };
  const auto name_of = [&](size_t i) {
    return type == oid::kRecord ? ClipToBytes(fields[i].name, UINT8_MAX) : std::string_view();
  };
  const auto size_of = [](Value value) {
    return value.is_null() || value.is_bytes() ? value.AsBytes().size() : sizeof(int64_t);
  };
  const size_t slots_end = sizeof(RecordHeader) + fields.size() * sizeof(Slot);
  size_t size = slots_end + (type == oid::kRecord ? fields.size() * sizeof(Oid) : 0);
  for (size_t i = 0; i < fields.size(); ++i) size += name_of(i).size() + size_of(value_of(i));
  builtin::CheckValueSize(size);

  char* const start = context.arena->Allocate(size);
  Put(start, RecordHeader{type, static_cast<uint32_t>(fields.size())});
  char* end = start + slots_end;
  for (size_t i = 0; i < fields.size(); ++i) {
    const Value value = value_of(i);
    const int64_t word = value.AsInt();
    const std::string_view name = name_of(i);
    const Oid representation =
        fields[i].type == oid::kNone ? oid::kVoid : context.TypeOf(fields[i].type).representation;
    if (type == oid::kRecord) end = std::ranges::copy(BytesOf(fields[i].collation), end).out;
    Put(start + sizeof(RecordHeader) + i * sizeof(Slot),
        Slot{fields[i].type, static_cast<uint16_t>(representation), value.is_null(),
             static_cast<uint8_t>(name.size()), static_cast<uint32_t>(end - start),
             static_cast<uint32_t>(size_of(value))});
    end = std::ranges::copy(name, end).out;
    if (!value.is_null())
      end = std::ranges::copy(value.is_bytes() ? value.AsBytes() : BytesOf(word), end).out;
  }
  return Value::Bytes({start, size});
}

std::span<RecordField> ExpandRecord(Value record, Context& context) {
  const RecordView view(record);
  const Type& type = context.types->BaseTypeOf(view.type());
  const bool anonymous = type.oid == oid::kRecord;
  const auto fields =
      context.arena->NewArray<RecordField>(anonymous ? view.size() : type.fields.size());
  size_t count = 0;
  for (size_t i = 0; i < fields.size(); ++i) {
    const Oid declared = anonymous ? view.field_type(i) : type.fields[i].type;
    if (declared == oid::kNone) continue;
    // The stored type is the one that the bytes have.
    const Oid stored = view[i].is_null() ? declared : view.field_type(i);
    fields[count++] = {anonymous ? view.field_name(i) : std::string_view(type.fields[i].name),
                       &context.TypeOf(stored), view[i],
                       anonymous ? view.field_collation(i) : type.fields[i].collation};
  }
  return fields.first(count);
}

}  // namespace throngdb::inline types_layer

namespace throngdb::builtin {

const Codec kRecordCodec = {ParseRecord, PrintRecord, ReceiveRecord, SendRecord};
const Ordering kRecordOrdering = {ComparePlainRecords, HashRecord, AppendPlainRecordKey};

}  // namespace throngdb::builtin
