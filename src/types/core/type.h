// What the server knows about a SQL type.
//
// How each type fills a `Value`:
//   bool, "char", int2, int4, int8    Int
//   oid, reg*, xid, cid               Int, never negative
//   float4, float8                    Float (a float4 is a double that a float can hold)
//   date                              Int, days since 2000-01-01
//   timestamp, timestamptz, time      Int, microseconds since 2000-01-01 (UTC), or since midnight
//   enum                              Int, the label's `EnumLabel::value`
//   tid                               Int, a RowId
//   void                              Int(0)
//   text, varchar, bpchar, name, unknown, cstring, json, pg_node_tree, aclitem
//                                     Bytes, UTF-8 with no terminator
//   bytea, uuid                       Bytes, raw
//   arrays, int2vector, oidvector     Bytes, see array.h
//   records and composites            Bytes, see record.h
//   others                            Bytes, private to this layer
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "base/ids.h"
#include "base/value.h"
#include "types/core/oids.h"

namespace throngdb::inline types_layer {

struct Context;
struct Type;

inline constexpr int32_t kNoTypmod = -1;

// pg_type.typtype.
enum class TypeKind : char {
  kBase = 'b',
  kComposite = 'c',
  kDomain = 'd',
  kEnum = 'e',
  kPseudo = 'p',
};

// pg_type.typcategory.
enum class TypeCategory : char {
  kArray = 'A',
  kBoolean = 'B',
  kComposite = 'C',
  kDateTime = 'D',
  kEnum = 'E',
  kNetwork = 'I',
  kNumeric = 'N',
  kPseudo = 'P',
  kString = 'S',
  kTimespan = 'T',
  kUser = 'U',
  kBitString = 'V',
  kUnknown = 'X',
  kInternal = 'Z',
};

// The order and equality of a type's values. None of these takes a null.
//
// Types that share one `Ordering` object (int2, int4 and int8; float4 and float8; text, varchar
// and name; oid and reg*) can be compared, hashed and looked up in each other's indexes as they
// are.
struct Ordering {
  // Negative, zero or positive.
  int (*compare)(Value left, Value right);
  // Equal values have equal hashes, and all 64 bits are mixed.
  uint64_t (*hash)(Value value);
  // Appends bytes that sort as the values do. Equal values give equal keys, and no key is a prefix
  // of another, so keys can be concatenated, and inverted for descending order.
  void (*append_key)(Value value, std::string& out);
};

// The text and binary forms of a type. Call them through `Type`.
struct Codec {
  Value (*parse)(std::string_view text, const Type& type, Context& context);
  void (*print)(Value value, const Type& type, Context& context, std::string& out);
  Value (*receive)(std::string_view bytes, const Type& type, Context& context);
  void (*send)(Value value, const Type& type, Context& context, std::string& out);
};

// The meaning of a type's modifier, such as the 10 and 2 of numeric(10,2). Call through `Type`.
struct TypmodRules {
  int32_t (*encode)(std::span<const int32_t> modifiers, const Type& type);
  // Appends "(10,2)".
  void (*print)(int32_t typmod, std::string& out);
  Value (*apply)(Value value, int32_t typmod, bool is_explicit, Arena& arena);
};

struct EnumLabel {
  std::string name;
  // What rows store. Labels sort by it, and it never changes: leave gaps for labels added later.
  int64_t value = 0;
};

struct Field {
  std::string name;
  Oid type = oid::kNone;
  int32_t typmod = kNoTypmod;
  Oid collation = oid::kNone;  // None for its type's.
};

// Immutable once built. Refers to other types only by OID, so it can be copied and kept freely.
struct Type {
  Oid oid = oid::kNone;
  std::string name;      // pg_type.typname: "int4", "_int4".
  std::string sql_name;  // As messages show it: "integer", "integer[]".
  TypeKind kind = TypeKind::kBase;
  TypeCategory category = TypeCategory::kUser;
  bool preferred = false;
  uint8_t width = 0;           // In a table: 1, 2, 4 or 8 for a word, 0 for bytes.
  int16_t length = -1;         // pg_type.typlen, which RowDescription carries too.
  Oid element = oid::kNone;    // Of an array, int2vector or oidvector.
  Oid array = oid::kNone;      // The array of this type.
  Oid collation = oid::kNone;  // The default one, if the type is collatable.
  Oid base = oid::kNone;       // Of a domain: the type directly under it.
  int32_t base_typmod = kNoTypmod;
  // The built-in type whose values look like this one's: itself, or for a user's type what is
  // under the domain, or anyenum, anyarray or record.
  Oid representation = oid::kNone;
  // Set on a type that an extension defines, and on the domain that wraps it in a database.
  std::string_view extension;
  std::vector<EnumLabel> labels;  // Of an enum, in order.
  std::vector<Field> fields;      // Of a composite. A dropped field stays, with no type.

  const Codec* codec = nullptr;
  const Ordering* ordering = nullptr;         // Null if values cannot be compared, as for json.
  const TypmodRules* typmod_rules = nullptr;  // Null if the type takes no modifier.

  bool is_array() const { return element != oid::kNone; }
  bool is_domain() const { return kind == TypeKind::kDomain; }
  // Clients know it only as the domain that wraps it. See `TypeResolver::PublicType`.
  bool is_wrapped() const { return !extension.empty() && !is_domain(); }
  bool is_row() const { return kind == TypeKind::kComposite || oid == oid::kRecord; }

  // `text` must be valid UTF-8. The result lives in the context's arena or borrows from the input.
  // A domain's constraints are checked.
  Value Parse(std::string_view text, Context& context, int32_t typmod = kNoTypmod) const;
  Value Receive(std::string_view bytes, Context& context, int32_t typmod = kNoTypmod) const;

  // These append to `out`, and take no null. Print gives UTF-8; Send gives the client's encoding.
  void Print(Value value, Context& context, std::string& out) const {
    codec->print(value, *this, context, out);
  }
  void Send(Value value, Context& context, std::string& out) const {
    codec->send(value, *this, context, out);
  }

  // The typmod for what was written in parentheses after the type's name. Throws if it is invalid.
  int32_t EncodeTypmod(std::span<const int32_t> modifiers) const;

  // Rounds, pads or refuses a value (or each element) to fit. An explicit cast may also truncate.
  Value ApplyTypmod(Value value, int32_t typmod, bool is_explicit, Arena& arena) const;

  // "character varying(10)[]": format_type, but for schema qualification and quoting.
  std::string Format(int32_t typmod) const;
};

// Null if there is none. Names are pg_type's.
const Type* FindBuiltinType(Oid type);
const Type* FindBuiltinType(std::string_view name);

// The type must exist. It may also be a representation that SQL cannot name.
const Type& BuiltinType(Oid type);

// Arrays included.
std::span<const Type> BuiltinTypes();

// Types that users create. The caller sets `array` once it has made the array type.
Type MakeEnumType(Oid type, std::string name, std::vector<EnumLabel> labels);
Type MakeDomainType(Oid type, std::string name, const Type& base, int32_t base_typmod);
Type MakeCompositeType(Oid type, std::string name, std::vector<Field> fields);
Type MakeArrayType(Oid type, std::string name, const Type& element);

// Finds types by OID. This base knows the built-in ones; the catalog adds those of users
// and extensions.
class TypeResolver {
 public:
  virtual ~TypeResolver() = default;

  // Throws 42704 if there is no such type.
  const Type& TypeOf(Oid type) const;

  // As TypeOf, but looks through domains.
  const Type& BaseTypeOf(Oid type) const;

  // Null if there is none. The result must stay valid until the statement ends.
  virtual const Type* FindUserType(Oid /*type*/) const { return nullptr; }

  // The type itself, or for an extension's, the domain that wraps it. Only that has a schema and an
  // array.
  virtual Oid PublicType(Oid type) const { return type; }

  virtual bool HasExtension(std::string_view /*name*/) const { return false; }

  // Whether this database has what belongs to the extension, or to none if that is empty.
  bool Offers(std::string_view extension) const {
    return extension.empty() || HasExtension(extension);
  }

  // What oid::kDefaultCollation stands for in this database.
  virtual Oid database_collation() const { return oid::kCCollation; }

  // Whether this database may hold what hashtext gave in format 1, and so keeps those numbers.
  virtual bool keeps_first_text_hash() const { return false; }

  // The collation that does the work of a declared one.
  Oid ActualCollation(Oid declared) const {
    return declared == oid::kDefaultCollation ? database_collation() : declared;
  }

  Oid CollationOf(const Field& field) const {
    return field.collation != oid::kNone ? field.collation : TypeOf(field.type).collation;
  }
};

}  // namespace throngdb::inline types_layer
