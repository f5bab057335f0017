#include "types/core/stable_hash.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "base/bytes.h"
#include "base/function_ref.h"
#include "runtime/fibers/fiber.h"
#include "types/arrays/array.h"
#include "types/core/builtin.h"
#include "types/core/pace.h"
#include "types/json/jsonb.h"
#include "types/numbers/decimal.h"
#include "types/numbers/numbers.h"
#include "types/strings/caseless.h"
#include "types/time/calendar.h"
#include "types/time/interval.h"

namespace throngdb::inline types_layer {
namespace {

constexpr uint64_t kPartitionSeed = 0x7A5B22367996DCFD;
constexpr uint64_t kJsonArrayMark = 0x4000000040000000;
constexpr uint64_t kJsonObjectMark = 0x2000000020000000;

class Lookup3 {
 public:
  explicit Lookup3(size_t length) {
    words_.fill(static_cast<uint32_t>(0x9E3779B9 + 3923095 + length));
  }

  void Add(size_t word, uint32_t addend) { words_[word] += addend; }

  void Mix() {
    size_t turn = 0;
    for (const int bits : {4, 6, 8, 16, 19, 4}) {
      uint32_t& changed = words_[turn % 3];
      uint32_t& before = words_[(turn + 2) % 3];
      changed = (changed - before) ^ std::rotl(before, bits);
      before += words_[++turn % 3];
    }
  }

  uint64_t Finish() {
    size_t turn = 1;
    for (const int bits : {14, 11, 25, 16, 4, 14, 24}) {
      const uint32_t before = words_[turn % 3];
      uint32_t& changed = words_[++turn % 3];
      changed = (changed ^ before) - std::rotl(before, bits);
    }
    return uint64_t{words_[1]} << 32 | words_[2];
  }

 private:
  std::array<uint32_t, 3> words_;
};

// A number hashes alike at every width that can hold it.
uint64_t HashIntegerKey(int64_t number, uint64_t seed) {
  const auto folded = static_cast<uint32_t>(number ^ ((number < 0 ? ~number : number) >> 32));
  return StableHash(BytesOf(folded), seed);
}

uint64_t HashFloatKey(double number, uint64_t seed) {
  if (number == 0) return seed;
  if (std::isnan(number)) number = std::numeric_limits<double>::quiet_NaN();
  return StableHash(BytesOf(number), seed);
}

// Its digits in base 10,000 without zeros at either end, and the place of the first.
uint64_t HashNumericKey(Value number, uint64_t seed) {
  if (!builtin::IsFinite(number)) return seed;
  if (builtin::SignOf(number) == 0) return seed - 1;
  const builtin::Decimal decimal = builtin::Unpack(number);
  const int places = (decimal.scale + 3) / 4;
  std::string digits = mpz_class(abs(builtin::AtScale(decimal, places * 4))).get_str();
  digits.insert(0, (4 - digits.size() % 4) % 4, '0');
  const int64_t weight = std::ssize(digits) / 4 - places - 1;
  while (digits.ends_with("0000")) digits.resize(digits.size() - 4);
  std::string groups;
  for (size_t i = 0; i < digits.size(); i += 4)
    groups += BytesOf(static_cast<int16_t>(std::stoi(digits.substr(i, 4))));
  return StableHash(groups, seed) ^ static_cast<uint64_t>(weight);
}

uint64_t HashArrayKey(const ArrayView& array,
                      FunctionRef<uint64_t(Value, const Ordering&)> hash_element) {
  const Ordering& each = builtin::OrderingOf(array.representation());
  uint64_t hash = 1;
  for (size_t i = 0; i < array.size(); ++i)
    hash = hash * 31 + (array[i].is_null() ? 0 : hash_element(array[i], each));
  return hash;
}

// The family as the wire numbers it, the prefix's length, and the address.
uint64_t HashInetKey(std::string_view stored) {
  constexpr size_t kIpv4Bytes = 5;
  return StableHash((stored.size() == kIpv4Bytes ? '\2' : '\3') + std::string(stored),
                    kPartitionSeed);
}

// Folds in the start of each container and each scalar, in the order in which they are printed.
void HashJsonbParts(builtin::Jsonb json, uint64_t& hash) {
  using enum builtin::JsonKind;
  CheckStack();
  const auto add = [&hash](uint64_t part) {
    hash = (uint64_t{std::rotl(static_cast<uint32_t>(hash >> 32), 1)} << 32 |
            std::rotl(static_cast<uint32_t>(hash), 1)) ^
           part;
  };
  if (json.kind() == kNull) return add(kPartitionSeed + 1);
  if (json.kind() == kBoolean) return add(HashIntegerKey(json.scalar()[0], kPartitionSeed));
  if (json.kind() == kNumber)
    return add(HashNumericKey(Value::Bytes(json.scalar()), kPartitionSeed));
  if (json.kind() == kString) return add(StableHash(json.scalar(), kPartitionSeed));
  hash ^= json.is_array() ? kJsonArrayMark : kJsonObjectMark;
  for (size_t i = 0; i < json.size(); ++i) {
    if (json.is_object()) add(StableHash(json.key(i), kPartitionSeed));
    HashJsonbParts(json[i], hash);
  }
}

uint64_t HashJsonbKey(builtin::Jsonb json) {
  if (!json.is_scalar() && json.size() == 0) return kPartitionSeed;
  uint64_t hash = json.is_scalar() ? kJsonArrayMark : 0;  // It counts as an array of itself.
  HashJsonbParts(json, hash);
  return hash;
}

uint64_t HashPortably(Value value, const Ordering& ordering) {
  if (&ordering == &builtin::kInetOrdering) return HashInetKey(value.AsBytes());
  if (&ordering == &builtin::kJsonbOrdering) return HashJsonbKey(builtin::Jsonb(value));
  if (&ordering == &builtin::kTimeTzOrdering) {
    const builtin::TimeTz time = builtin::TimeTz::From(value);
    return HashIntegerKey(time.time, kPartitionSeed) ^ HashIntegerKey(-time.offset, kPartitionSeed);
  }
  if (&ordering != &builtin::kArrayOrdering) return StableHashOf(value, ordering, kPartitionSeed);
  return HashArrayKey(ArrayView(value), [](Value element, const Ordering& each) {
    return HashPortably(element, each);
  });
}

}  // namespace

uint64_t StableHashOf(Value value, const Ordering& ordering, uint64_t seed) {
  if (&ordering == &builtin::kTextOrdering || &ordering == &builtin::kByteaOrdering)
    return StableHash(value.AsBytes(), seed);
  if (&ordering == &builtin::kIntegerOrdering || &ordering == &builtin::kDateOrdering ||
      &ordering == &builtin::kTimestampOrdering || &ordering == &builtin::kTimestampTzOrdering ||
      &ordering == &builtin::kWordOrdering || &ordering == &builtin::kUnsignedOrdering)
    return HashIntegerKey(value.AsInt(), seed);
  if (&ordering == &builtin::kIntervalOrdering)
    return HashIntegerKey(static_cast<int64_t>(builtin::Interval::From(value).total_micros()),
                          seed);
  if (&ordering == &builtin::kFloatOrdering) return HashFloatKey(value.AsFloat(), seed);
  if (&ordering == &builtin::kNumericOrdering) return HashNumericKey(value, seed);
  if (&ordering == &builtin::kArrayOrdering) {
    return HashArrayKey(ArrayView(value), [seed](Value element, const Ordering& each) {
      return StableHashOf(element, each, seed);
    });
  }
  std::string key;
  ordering.append_key(value, key);
  if (&ordering == &builtin::kBpcharOrdering || IsCaseless(&ordering))
    key.pop_back();  // Its terminator.
  return StableHash(key, seed);
}

uint64_t StableHash(std::string_view bytes, uint64_t seed) {
  constexpr size_t kBlockBytes = 12;
  Lookup3 state(bytes.size());
  if (seed != 0) {
    state.Add(0, static_cast<uint32_t>(seed >> 32));
    state.Add(1, static_cast<uint32_t>(seed));
    state.Mix();
  }
  for (builtin::Pace pace; bytes.size() >= kBlockBytes; bytes.remove_prefix(kBlockBytes)) {
    pace.Step(kBlockBytes);
    for (size_t word = 0; word < 3; ++word)
      state.Add(word, Load<uint32_t>(bytes.data() + 4 * word));
    state.Mix();
  }
  for (size_t i = 0; i < bytes.size(); ++i) {
    const size_t place = i < 8 ? i : i + 1;  // The last word's lowest byte is left out.
    state.Add(place / 4, uint32_t{static_cast<uint8_t>(bytes[i])} << (place % 4 * 8));
  }
  return state.Finish();
}

uint64_t HashForPartition(uint64_t hash, Value value, const Ordering& ordering, bool portably) {
  if (value.is_null()) return hash;
  const uint64_t own =
      portably ? HashPortably(value, ordering) : StableHashOf(value, ordering, kPartitionSeed);
  return hash ^ (own + 0x49A0F4DD15E5A8E3 + (hash << 54) + (hash >> 7));
}

}  // namespace throngdb::inline types_layer
