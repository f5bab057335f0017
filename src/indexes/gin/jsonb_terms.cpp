#include "indexes/gin/jsonb_terms.h"

#include <utility>

#include "indexes/gin/hashed_terms.h"
#include "runtime/fibers/fiber.h"
#include "types/arrays/array.h"
#include "types/core/stable_hash.h"

namespace throngdb::gin {
namespace {

using builtin::Jsonb;
using builtin::JsonKind;

uint64_t HashKey(std::string_view key) {
  constexpr uint64_t kKeySeed = 1;
  return StableHash(key, kKeySeed);
}

void AddScalars(Jsonb value, KeyPath path, Hashes& hashes) {
  CheckStack();
  YieldPoint();
  if (value.is_scalar()) hashes.push_back(path.HashWith(value));
  for (size_t i = 0; i < value.size(); ++i)
    AddScalars(value[i], value.is_object() ? path.Into(value.key(i)) : path, hashes);
}

Hashes HashScalars(Value document) {
  Hashes hashes;
  AddScalars(Jsonb(document), KeyPath(), hashes);
  return hashes;
}

// To the operator ?, a string that is the document or one of its elements is a key too.
void AddKeys(Jsonb value, Hashes& hashes) {
  const auto add_string = [&](Jsonb part) {
    if (part.kind() == JsonKind::kString) hashes.push_back(HashKey(part.scalar()));
  };
  add_string(value);
  for (size_t i = 0; i < value.size(); ++i) {
    YieldPoint();
    if (value.is_object()) {
      hashes.push_back(HashKey(value.key(i)));
    } else {
      add_string(value[i]);
    }
  }
}

Hashes HashKeys(Value array) {
  const ArrayView keys(array);
  Hashes hashes;
  for (size_t i = 0; i < keys.size(); ++i) {
    YieldPoint();
    if (!keys[i].is_null()) hashes.push_back(HashKey(keys[i].AsBytes()));
  }
  return hashes;
}

}  // namespace

KeyPath KeyPath::Into(std::string_view key) const {
  KeyPath inner;
  inner.hash_ = StableHash(key, hash_);
  return inner;
}

uint64_t KeyPath::HashWith(Jsonb scalar) const {
  std::string key(1, static_cast<char>(scalar.kind()));
  if (scalar.kind() == JsonKind::kNumber) {
    BuiltinType(oid::kNumeric).ordering->append_key(Value::Bytes(scalar.scalar()), key);
  } else {
    key += scalar.scalar();
  }
  return StableHash(key, hash_);
}

std::vector<std::string> TermsOfScalars(Value document) { return AsTerms(HashScalars(document)); }

std::vector<std::string> TermsOfScalarsAndKeys(Value document) {
  Hashes hashes = HashScalars(document);
  AddKeys(Jsonb(document), hashes);
  return AsTerms(std::move(hashes));
}

KeySearch SeekScalars(Value document) { return SeekAll(HashScalars(document)); }

KeySearch SeekKey(Value key) { return SeekAll({HashKey(key.AsBytes())}); }

KeySearch SeekAnyKey(Value keys) { return SeekAny(HashKeys(keys)); }

KeySearch SeekAllKeys(Value keys) { return SeekAll(HashKeys(keys)); }

}  // namespace throngdb::gin
