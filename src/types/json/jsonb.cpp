#include "types/json/jsonb.h"

#include <algorithm>
#include <charconv>

#include "runtime/fibers/fiber.h"
#include "types/collations/collation.h"
#include "types/core/builtin.h"
#include "types/numbers/numbers.h"

namespace throngdb::builtin {
namespace {

constexpr char kJsonbWireVersion = 1;

bool KeyPrecedes(std::string_view left, std::string_view right) {
  return left.size() != right.size() ? left.size() < right.size() : left < right;
}

void CopyJsonText(JsonReader& reader, JsonbWriter& writer, Arena& arena) {
  const JsonKind kind = reader.Peek();
  if (IsContainer(kind)) {
    writer.Begin(kind);
    reader.ReadMembers([&](std::string_view quoted_key) {
      if (kind == JsonKind::kObject) writer.AddKey(UnquoteJson(quoted_key));
      CopyJsonText(reader, writer, arena);
    });
    writer.End();
    return;
  }
  const std::string_view token = reader.Skip();
  if (kind == JsonKind::kString) writer.AddScalar(kind, UnquoteJson(token));
  if (kind == JsonKind::kNumber) writer.AddScalar(kind, ParseNumeric(token, arena).AsBytes());
  if (kind == JsonKind::kBoolean) writer.AddScalar(kind, BytesOf(token == "true"));
  if (kind == JsonKind::kNull) writer.Add(Jsonb::Null());
}

Value ParseJsonb(std::string_view text, const Type& /*type*/, Context& context) {
  return Jsonb::Parse(text, *context.arena).value();
}

void PrintJsonb(Value value, const Type& /*type*/, Context& /*context*/, std::string& out) {
  Jsonb(value).Print(out);
}

Value ReceiveJsonb(std::string_view bytes, const Type& type, Context& context) {
  if (const auto version = BinaryReader(bytes).Read<uint8_t>(); version != kJsonbWireVersion) {
    throw Error(sqlstate::kInvalidBinaryRepresentation, "unsupported jsonb version number {}",
                version);
  }
  return ParseJsonb(ReceiveText(bytes.substr(1), type, context).AsBytes(), type, context);
}

void SendJsonb(Value value, const Type& type, Context& context, std::string& out) {
  SendText(Value::Bytes(ToText(value, type, context)), type, context, out += kJsonbWireVersion);
}

// As in PostgreSQL, an empty array sorts first, though only at the top.
bool SortsBeforeNull(Jsonb value) { return value.is_array() && value.size() == 0; }

int CompareJsonb(Value left, Value right) {
  const int order = ThreeWay(!SortsBeforeNull(Jsonb(left)), !SortsBeforeNull(Jsonb(right)));
  return order != 0 ? order : Jsonb(left).Compare(Jsonb(right));
}

void AppendNestedJsonbKey(Jsonb value, Oid collation, std::string& out) {
  const auto append_string = [&](std::string_view text) {
    if (IsIcuCollation(collation)) return AppendCollationKey(text, collation, out);
    AppendBytesKey(text, out);
  };
  out += static_cast<char>(value.kind());
  if (value.kind() == JsonKind::kNumber) {
    kNumericOrdering.append_key(Value::Bytes(value.scalar()), out);
  } else if (value.kind() == JsonKind::kString) {
    append_string(value.scalar());
  } else if (value.is_scalar()) {
    AppendBytesKey(value.scalar(), out);
  } else {
    CheckStack();
    AppendIntegerKey(static_cast<int64_t>(value.size()), out);
    for (size_t i = 0; i < value.size(); ++i) {
      if (value.is_object()) append_string(value.key(i));
      AppendNestedJsonbKey(value[i], collation, out);
    }
  }
}

void AppendPlainJsonbKey(Value value, std::string& out) {
  AppendJsonbKey(value, oid::kCCollation, out);
}

uint64_t HashJsonb(Value value) {
  std::string key;
  AppendPlainJsonbKey(value, key);
  return HashBytes(key);
}

}  // namespace

const Codec kJsonbCodec = {ParseJsonb, PrintJsonb, ReceiveJsonb, SendJsonb};
const Ordering kJsonbOrdering = {CompareJsonb, HashJsonb, AppendPlainJsonbKey};

void AppendJsonbKey(Value value, Oid collation, std::string& out) {
  if (SortsBeforeNull(Jsonb(value))) {
    out += '\0';
  } else {
    AppendNestedJsonbKey(Jsonb(value), collation, out);
  }
}

Jsonb Jsonb::Parse(std::string_view text, Arena& arena) {
  JsonReader reader(text);
  JsonbWriter writer;
  CopyJsonText(reader, writer, arena);
  reader.Finish();
  return Jsonb(writer.Finish(arena));
}

Jsonb Jsonb::Child(size_t index) const {
  const char* entry = bytes_.end() - 4 * (1 + children() - index);
  const size_t start = index == 0 ? 1 : Load<uint32_t>(entry - 4);
  return Jsonb(Value::Bytes(bytes_.substr(start, Load<uint32_t>(entry) - start)));
}

std::optional<size_t> Jsonb::Find(std::string_view wanted) const {
  for (size_t low = 0, high = is_object() ? size() : 0; low < high;) {
    const size_t middle = (low + high) / 2;
    const std::string_view found = key(middle);
    if (found == wanted) return middle;
    if (KeyPrecedes(found, wanted)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return std::nullopt;
}

int Jsonb::Compare(Jsonb other) const {
  if (kind() != other.kind()) return ThreeWay(kind(), other.kind());
  if (kind() == JsonKind::kNumber) {
    return kNumericOrdering.compare(Value::Bytes(scalar()), Value::Bytes(other.scalar()));
  }
  if (is_scalar()) return scalar().compare(other.scalar());
  CheckStack();
  int order = ThreeWay(children(), other.children());
  for (size_t i = 0; order == 0 && i < children(); ++i) order = Child(i).Compare(other.Child(i));
  return order;
}

void Jsonb::Print(std::optional<size_t> indent, std::string& out) const {
  if (kind() == JsonKind::kNull) out += "null";
  if (kind() == JsonKind::kBoolean) out += scalar()[0] != 0 ? "true" : "false";
  if (kind() == JsonKind::kString) AppendJsonString(scalar(), out);
  if (kind() == JsonKind::kNumber) AppendNumeric(Value::Bytes(scalar()), out);
  if (is_scalar()) return;

  CheckStack();
  const std::optional<size_t> inner = indent ? std::optional(*indent + 4) : std::nullopt;
  out += is_array() ? '[' : '{';
  for (size_t i = 0; i < size(); ++i) {
    YieldPoint();
    if (i > 0) out += inner ? "," : ", ";
    if (inner) out.append("\n").append(*inner, ' ');
    if (is_object()) {
      AppendJsonString(key(i), out);
      out += ": ";
    }
    (*this)[i].Print(inner, out);
    CheckValueSize(out.size());
  }
  if (indent) out.append("\n").append(*indent, ' ');
  out += is_array() ? ']' : '}';
}

void JsonbWriter::Begin(JsonKind container) {
  open_.push_back({bytes_.size(), ends_.size()});
  bytes_ += static_cast<char>(container);
}

void JsonbWriter::End() {
  const Open open = open_.back();
  open_.pop_back();
  if (static_cast<JsonKind>(bytes_[open.start]) == JsonKind::kObject) SortMembers(open);
  for (size_t i = open.first_child; i < ends_.size(); ++i) {
    bytes_ += BytesOf(static_cast<uint32_t>(ends_[i] - open.start));
  }
  bytes_ += BytesOf(static_cast<uint32_t>(ends_.size() - open.first_child));
  CheckValueSize(bytes_.size());
  ends_.resize(open.first_child);
  ends_.push_back(bytes_.size());
}

void JsonbWriter::AddScalar(JsonKind kind, std::string_view bytes) {
  CheckValueSize(bytes_.size() + bytes.size());
  bytes_ += static_cast<char>(kind);
  bytes_ += bytes;
  pace_.Step(bytes.size() + sizeof(Value));
  ends_.push_back(bytes_.size());
}

void JsonbWriter::AddMember(Jsonb container, size_t index) {
  if (container.is_object()) AddKey(container.key(index));
  Add(container[index]);
}

void JsonbWriter::SortMembers(const Open& object) {
  struct Member {
    std::string_view key;
    std::string_view bytes;  // Of the key and the value.
  };
  std::vector<Member> members;
  bool in_order = true;
  const std::string_view all = bytes_;
  for (size_t i = object.first_child, start = object.start + 1; i < ends_.size(); i += 2) {
    const std::string_view key = all.substr(start + 1, ends_[i] - start - 1);
    in_order = in_order && (members.empty() || KeyPrecedes(members.back().key, key));
    members.push_back({key, all.substr(start, ends_[i + 1] - start)});
    start = ends_[i + 1];
  }
  if (in_order) return;

  std::sort(members.begin(), members.end(), [&](const Member& left, const Member& right) {
    pace_.Step(sizeof(Member));
    return left.key == right.key ? left.key.data() < right.key.data()
                                 : KeyPrecedes(left.key, right.key);
  });
  std::string sorted;
  ends_.resize(object.first_child);
  for (size_t i = 0; i < members.size(); ++i) {
    if (i + 1 < members.size() && members[i].key == members[i + 1].key) continue;
    const size_t start = object.start + 1 + sorted.size();
    ends_.push_back(start + 1 + members[i].key.size());
    ends_.push_back(start + members[i].bytes.size());
    sorted += members[i].bytes;
    pace_.Step(members[i].bytes.size());
  }
  bytes_.replace(object.start + 1, std::string::npos, sorted);
}

std::optional<int32_t> ParseJsonIndex(std::string_view text) {
  ConsumeWhile(text, IsSpace);
  if (!text.starts_with("+-")) Consume(text, "+");
  int32_t index = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), index);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return index;
}

}  // namespace throngdb::builtin
