#include "extensions/uuid_ossp/uuid_ossp.h"

#include <openssl/evp.h>

#include <string>

#include "base/bytes.h"
#include "types/core/support.h"
#include "types/strings/digest.h"

namespace throngdb::inline extensions_layer {
namespace {

constexpr size_t kGeneratedBytes = 16;

Value WithVersion(const Call& call, std::string bytes, int version) {
  bytes.resize(kGeneratedBytes);
  bytes[6] = static_cast<char>((bytes[6] & 0x0F) | version << 4);
  bytes[8] = static_cast<char>((bytes[8] & 0x3F) | 0x80);
  return call.Copy(bytes);
}

// The clock sequence and the node are random each time, so workers need share no state.
Value TimeUuid(const Call& call) {
  constexpr uint64_t kTicksBeforeEpoch = 131'659'776'000'000'000;  // Of 100 ns, from 1582 to 2000.
  const uint64_t ticks = kTicksBeforeEpoch + TimestampNow() * 10;
  std::string bytes;
  AppendBigEndian(bytes, static_cast<uint32_t>(ticks));
  AppendBigEndian(bytes, static_cast<uint16_t>(ticks >> 32));
  AppendBigEndian(bytes, static_cast<uint16_t>(ticks >> 48));
  bytes += builtin::RandomUuid(call).AsBytes().substr(bytes.size());
  bytes[10] |= 0x03;  // A local multicast address, which no network card has.
  return WithVersion(call, bytes, 1);
}

template <int Version>
Value NameUuid(const Call& call) {
  const EVP_MD* algorithm = Version == 3 ? EVP_md5() : EVP_sha1();
  return WithVersion(call, builtin::DigestOf(algorithm, {call.Bytes(0), call.Bytes(1)}), Version);
}

// Those of RFC 4122 differ in their fourth byte.
template <char Number>
Value NamespaceUuid(const Call& call) {
  std::string bytes("\x6b\xa7\xb8?\x9d\xad\x11\xd1\x80\xb4\x00\xc0\x4f\xd4\x30\xc8",
                    kGeneratedBytes);
  bytes[3] = Number;
  return call.Copy(bytes);
}

Value NilUuid(const Call& call) { return call.Copy(std::string(kGeneratedBytes, '\0')); }

constexpr ExtensionFunction kUuidGenerators[] = {
    {"uuid_nil", {"uuid_nil() uuid", NilUuid}},
    {"uuid_v1", {"uuid_generate_v1() uuid volatile", TimeUuid}},
    {"uuid_v1mc", {"uuid_generate_v1mc() uuid volatile", TimeUuid}},
    {"uuid_v3", {"uuid_generate_v3(uuid, text) uuid", NameUuid<3>}},
    {"uuid_v4", {"uuid_generate_v4() uuid volatile", builtin::RandomUuid}},
    {"uuid_v5", {"uuid_generate_v5(uuid, text) uuid", NameUuid<5>}},
    {"uuid_ns_dns", {"uuid_ns_dns() uuid", NamespaceUuid<0x10>}},
    {"uuid_ns_url", {"uuid_ns_url() uuid", NamespaceUuid<0x11>}},
    {"uuid_ns_oid", {"uuid_ns_oid() uuid", NamespaceUuid<0x12>}},
    {"uuid_ns_x500", {"uuid_ns_x500() uuid", NamespaceUuid<0x14>}},
};

}  // namespace

constinit const ExtensionDefinition kUuidOsspExtension = {
    .name = "uuid-ossp",
    .version = "1.1",
    .comment = "generate universally unique identifiers (UUIDs)",
    .functions = kUuidGenerators,
};

}  // namespace throngdb::inline extensions_layer
