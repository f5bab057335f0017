// inet and cidr. A value is the length of its network in bits, then 4 or 16 bytes of address.

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <string>
#include <tuple>
#include <utility>

#include "types/core/builtin.h"
#include "types/core/support.h"

namespace throngdb::builtin {
namespace {

__extension__ using Address = unsigned __int128;

// The address families as the wire numbers them.
constexpr uint8_t kWireIpv4 = 2;
constexpr uint8_t kWireIpv6 = 3;

struct Inet {
  Address address = 0;
  int width = 32;  // In bits.
  int prefix = 32;

  static Inet FromBytes(std::string_view address, int prefix) {
    Inet inet{0, 8 * static_cast<int>(address.size()), prefix};
    for (const unsigned char byte : address) inet.address = inet.address << 8 | byte;
    return inet;
  }

  static Inet From(Value value) {
    return FromBytes(value.AsBytes().substr(1), static_cast<uint8_t>(value.AsBytes()[0]));
  }

  Value ToValue(Arena& arena) const {
    char bytes[17] = {static_cast<char>(prefix)};
    for (int i = 1; i <= width / 8; ++i) bytes[i] = static_cast<char>(address >> (width - 8 * i));
    return Value::Bytes(arena.Copy(std::string_view(bytes, 1 + width / 8)));
  }

  // The bits after the first `length`.
  Address HostMask(int length) const {
    return length >= width ? 0 : ~Address{0} >> (128 - width + length);
  }
  Address Network(int length) const { return address & ~HostMask(length); }
  Inet With(Address other) const { return {other & HostMask(0), width, prefix}; }
  Inet AsHost() const { return {address, width, width}; }
};

// Up to four dotted numbers. Returns how many, or 0 if the text is something else.
int ParseOctets(std::string_view text, char* octets) {
  for (int count = 0; count < 4;) {
    uint8_t octet = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), octet);
    if (error != std::errc()) break;
    octets[count++] = static_cast<char>(octet);
    text.remove_prefix(end - text.begin());
    if (text.empty()) return count;
    if (!Consume(text, ".")) break;
  }
  return 0;
}

// A network as up to eight hexadecimal digits. Returns as ParseOctets does.
int ParseHexOctets(std::string_view digits, char* octets) {
  if (digits.size() > 8 || std::ranges::any_of(digits, [](char c) { return HexValue(c) < 0; }))
    return 0;
  for (size_t i = 0; i < digits.size(); ++i)
    octets[i / 2] = static_cast<char>(octets[i / 2] | HexValue(digits[i]) << (i % 2 == 0 ? 4 : 0));
  return static_cast<int>((digits.size() + 1) / 2);
}

// A cidr with no length takes that of its old address class, or of the octets that are written.
int ImpliedPrefix(uint8_t first_octet, int octets) {
  if (first_octet >= 224 && first_octet < 240 && octets == 1) return 4;
  return std::max(8 * octets, first_octet >= 240   ? 32
                              : first_octet >= 224 ? 8
                              : first_octet >= 192 ? 24
                              : first_octet >= 128 ? 16
                                                   : 8);
}

Value InetParse(std::string_view text, const Type& type, Context& context) {
  const size_t slash = text.find('/');
  const std::string address(text.substr(0, slash));
  const bool is_ipv6 = address.find(':') != std::string::npos;
  char bytes[16] = {};
  const bool is_hex = type.oid == oid::kCidr && StartsWithIgnoringCase(address, "0x");
  const int written = is_ipv6  ? 16 * inet_pton(AF_INET6, address.c_str(), bytes)
                      : is_hex ? ParseHexOctets(std::string_view(address).substr(2), bytes)
                               : ParseOctets(address, bytes);
  Inet inet = Inet::FromBytes({bytes, is_ipv6 ? 16U : 4U}, is_ipv6 ? 128 : 32);
  if (slash != std::string_view::npos) {
    const auto [end, error] = std::from_chars(text.begin() + slash + 1, text.end(), inet.prefix);
    if (error != std::errc() || end != text.end() || text[slash + 1] == '-')
      throw InvalidInput(type.name, text);
  } else if (type.oid == oid::kCidr && !is_ipv6) {
    inet.prefix = ImpliedPrefix(bytes[0], written);
  }
  if (written <= 0 || inet.prefix < 0 || inet.prefix > inet.width ||
      (type.oid == oid::kInet && inet.prefix / 8 > written)) {
    throw InvalidInput(type.name, text);
  }
  if (type.oid == oid::kCidr && inet.Network(inet.prefix) != inet.address) {
    throw Error(sqlstate::kInvalidTextRepresentation, "invalid cidr value: \"{}\"", text)
        .Detail("Value has bits set to right of mask.");
  }
  return inet.ToValue(*context.arena);
}

std::string Text(Value value, bool with_prefix) {
  const Inet inet = Inet::From(value);
  char text[INET6_ADDRSTRLEN];
  inet_ntop(inet.width == 32 ? AF_INET : AF_INET6, value.AsBytes().data() + 1, text, sizeof text);
  return with_prefix ? fmt::format("{}/{}", text, inet.prefix) : text;
}

void InetPrint(Value value, const Type& type, Context& /*context*/, std::string& out) {
  const Inet inet = Inet::From(value);
  out += Text(value, type.oid == oid::kCidr || inet.prefix != inet.width);
}

Value InetReceive(std::string_view bytes, const Type& type, Context& context) {
  BinaryReader reader(bytes);
  const auto family = reader.Read<uint8_t>();
  const auto prefix = reader.Read<uint8_t>();
  reader.Take(1);
  const auto size = reader.Read<uint8_t>();
  if (!(family == kWireIpv4 && size == 4) && !(family == kWireIpv6 && size == 16))
    throw InvalidBinary(type.name);
  const Inet inet = Inet::FromBytes(reader.Take(size), prefix);
  reader.Finish();
  if (prefix > inet.width || (type.oid == oid::kCidr && inet.Network(prefix) != inet.address)) {
    throw InvalidBinary(type.name);
  }
  return inet.ToValue(*context.arena);
}

void InetSend(Value value, const Type& type, Context& /*context*/, std::string& out) {
  const std::string_view address = value.AsBytes().substr(1);
  out += static_cast<char>(address.size() == 4 ? kWireIpv4 : kWireIpv6);
  out += value.AsBytes()[0];
  out += static_cast<char>(type.oid == oid::kCidr);
  out += static_cast<char>(address.size());
  out += address;
}

// A network sorts before what it contains.
auto InetRank(Value value) {
  const Inet inet = Inet::From(value);
  return std::tuple(inet.width, inet.Network(inet.prefix), inet.prefix, inet.address);
}

int InetCompare(Value left, Value right) { return ThreeWay(InetRank(left), InetRank(right)); }
uint64_t InetHash(Value value) { return HashBytes(value.AsBytes()); }

void InetAppendKey(Value value, std::string& out) {
  const auto [width, network, prefix, address] = InetRank(value);
  out += static_cast<char>(width);
  for (int shift = width - 8; shift >= 0; shift -= 8) out += static_cast<char>(network >> shift);
  out += value.AsBytes();
}

Inet First(const Call& call) { return Inet::From(call[0]); }

bool Covers(const Inet& outer, const Inet& inner, bool strictly) {
  return outer.width == inner.width && outer.prefix + (strictly ? 1 : 0) <= inner.prefix &&
         outer.Network(outer.prefix) == inner.Network(outer.prefix);
}

template <size_t Outer, bool Strictly>
Value InetContains(const Call& call) {
  return Value::Bool(Covers(Inet::From(call[Outer]), Inet::From(call[1 - Outer]), Strictly));
}

Value InetOverlaps(const Call& call) {
  return Value::Bool(InetContains<0, false>(call).AsBool() ||
                     InetContains<1, false>(call).AsBool());
}

Value Host(const Call& call) { return call.Copy(Text(call[0], false)); }
Value FullText(const Call& call) { return call.Copy(Text(call[0], true)); }
Value Abbreviate(const Call& call) {
  return call.Copy(ToText(call[0], call.TypeOf(0), call.context));
}

// Writes only the groups that the prefix reaches, but at least two.
std::string AbbreviatedIpv6(const Inet& network) {
  if (network.prefix == 0) return "::";
  const int count = std::max((network.prefix + 15) / 16, 2);
  std::array<uint16_t, 8> groups{};
  int gap_start = 0;  // Of the longest run of zeros.
  int gap_size = 0;
  for (int i = 0, run = 0; i < count; ++i) {
    groups[i] = static_cast<uint16_t>(network.address >> (112 - 16 * i));
    run = groups[i] == 0 ? run + 1 : 0;
    if (run > gap_size) std::tie(gap_start, gap_size) = std::pair(i + 1 - run, run);
  }
  const bool ends_in_ipv4 =
      gap_start == 0 && (gap_size == 6 || (gap_size == 5 && groups[5] == 0xFFFF) ||
                         (gap_size == 7 && groups[7] > 0xFF && (groups[7] & 0xFF) != 1));
  std::string text;
  for (int i = 0; i < count; ++i) {
    if (i >= gap_start && i < gap_start + gap_size) {
      text.append((i == gap_start ? 1 : 0) + (i == count - 1 ? 1 : 0), ':');
    } else if (ends_in_ipv4 && i >= 6) {
      text += fmt::format("{}{}", i == 6 ? ':' : '.', groups[i] >> 8);
      if (i == 6 || network.prefix > 120) text += fmt::format(".{}", groups[i] & 0xFF);
    } else {
      text += fmt::format("{}{:x}", text.empty() ? "" : ":", groups[i]);
    }
  }
  return text;
}

// Leaves out the bytes, or IPv6's groups, that lie beyond the prefix.
Value AbbreviateNetwork(const Call& call) {
  const Inet network = First(call);
  std::string text = network.width == 32 ? Text(call[0], false) : AbbreviatedIpv6(network);
  for (int bits = 24; network.width == 32 && bits >= std::max(network.prefix, 1); bits -= 8)
    text.resize(text.rfind('.'));
  return call.Copy(fmt::format("{}/{}", text, network.prefix));
}

Value InetFamily(const Call& call) { return Value::Int(First(call).width == 32 ? 4 : 6); }
Value MaskLength(const Call& call) { return Value::Int(First(call).prefix); }
Value SameFamily(const Call& call) {
  return Value::Bool(First(call).width == Inet::From(call[1]).width);
}

Value Network(const Call& call) {
  const Inet inet = First(call);
  return inet.With(inet.Network(inet.prefix)).ToValue(call.arena());
}

Value Broadcast(const Call& call) {
  const Inet inet = First(call);
  return inet.With(inet.address | inet.HostMask(inet.prefix)).ToValue(call.arena());
}

template <bool OfNetwork>
Value Mask(const Call& call) {
  const Inet inet = First(call);
  const Address host = inet.HostMask(inet.prefix);
  return inet.With(OfNetwork ? ~host : host).AsHost().ToValue(call.arena());
}

Value SetMaskLength(const Call& call) {
  Inet inet = First(call);
  if (call.Int(1) < -1 || call.Int(1) > inet.width) {
    throw Error(sqlstate::kInvalidParameterValue, "invalid mask length: {}", call.Int(1));
  }
  inet.prefix = call.Int(1) == -1 ? inet.width : static_cast<int>(call.Int(1));
  if (call.site.result_type == oid::kCidr) inet.address = inet.Network(inet.prefix);
  return inet.ToValue(call.arena());
}

// The smallest network that holds both.
Value MergeNetworks(const Call& call) {
  if (!SameFamily(call).AsBool())
    throw Error(sqlstate::kInvalidParameterValue, "cannot merge addresses from different families");
  Inet merged = First(call);
  while (!Covers(merged, Inet::From(call[1]), /*strictly=*/false)) --merged.prefix;
  return merged.With(merged.Network(merged.prefix)).ToValue(call.arena());
}

Inet Second(const Call& call, const char* operation) {
  if (!SameFamily(call).AsBool()) {
    throw Error(sqlstate::kInvalidParameterValue, "cannot {} inet values of different sizes",
                operation);
  }
  return Inet::From(call[1]);
}

Value InetNot(const Call& call) {
  return First(call).With(~First(call).address).ToValue(call.arena());
}

template <bool IsAnd>
Value InetBitwise(const Call& call) {
  const Inet left = First(call);
  const Inet right = Second(call, IsAnd ? "AND" : "OR");
  return Inet{IsAnd ? left.address & right.address : left.address | right.address, left.width,
              std::max(left.prefix, right.prefix)}
      .ToValue(call.arena());
}

Error ResultOutOfRange() {
  return Error(sqlstate::kNumericValueOutOfRange, "result is out of range");
}

template <size_t Base, int Sign>
Value Offset(const Call& call) {
  Inet inet = Inet::From(call[Base]);
  if (__builtin_add_overflow(inet.address, Int128{Sign} * call.Int(1 - Base), &inet.address) ||
      inet.address > inet.HostMask(0)) {
    throw ResultOutOfRange();
  }
  return inet.ToValue(call.arena());
}

Value Difference(const Call& call) {
  int64_t difference = 0;
  if (__builtin_sub_overflow(First(call).address, Second(call, "subtract").address, &difference)) {
    throw ResultOutOfRange();
  }
  return Value::Int(difference);
}

constexpr FunctionEntry kInetFunctions[] = {
    {">>(inet, inet) bool", InetContains<0, true>},
    {">>=(inet, inet) bool", InetContains<0, false>},
    {"<<(inet, inet) bool", InetContains<1, true>},
    {"<<=(inet, inet) bool", InetContains<1, false>},
    {"&&(inet, inet) bool index overlaps", InetOverlaps},
    {"~(inet) inet", InetNot},
    {"&(inet, inet) inet", InetBitwise<true>},
    {"|(inet, inet) inet", InetBitwise<false>},
    {"+(inet, int8) inet", Offset<0, 1>},
    {"+(int8, inet) inet", Offset<1, 1>},
    {"-(inet, int8) inet", Offset<0, -1>},
    {"-(inet, inet) int8", Difference},
    {"host(inet) text", Host},
    {"abbrev(inet) text", Abbreviate},
    {"abbrev(cidr) text", AbbreviateNetwork},
    {"family(inet) int4", InetFamily},
    {"masklen(inet) int4", MaskLength},
    {"network(inet) cidr", Network},
    {"broadcast(inet) inet", Broadcast},
    {"netmask(inet) inet", Mask<true>},
    {"hostmask(inet) inet", Mask<false>},
    {"set_masklen(inet|cidr, int4) $1", SetMaskLength},
    {"inet_merge(inet, inet) cidr", MergeNetworks},
    {"inet_same_family(inet, inet) bool", SameFamily},
};

constexpr CastEntry kInetCasts[] = {
    {"cidr -> inet implicit"},
    {"inet -> cidr assignment", Network},
    {"inet|cidr -> text|varchar|bpchar assignment", FullText},
};

}  // namespace

const Codec kInetCodec = {InetParse, InetPrint, InetReceive, InetSend};
const Ordering kInetOrdering = {InetCompare, InetHash, InetAppendKey};

void AddInetFunctions(Registry& registry) {
  registry.Add(kInetFunctions);
  registry.Add(kInetCasts);
}

}  // namespace throngdb::builtin
