// The cyclic redundancy checks of a bytea.

#include <isa-l/crc.h>

#include "base/crc32c.h"
#include "types/core/builtin.h"
#include "types/core/pace.h"

namespace throngdb::builtin {
namespace {

uint32_t GzipCrc32(std::string_view bytes, uint32_t so_far) {
  return crc32_gzip_refl(so_far, reinterpret_cast<const unsigned char*>(bytes.data()),
                         bytes.size());
}

template <uint32_t (*Extend)(std::string_view, uint32_t)>
Value ChecksumOfBytes(const Call& call) {
  uint32_t checksum = 0;
  ForEachPiece(call.Bytes(0), [&](std::string_view piece) { checksum = Extend(piece, checksum); });
  return Value::Int(checksum);
}

constexpr FunctionEntry kChecksumFunctions[] = {
    {"crc32(bytea) int8", ChecksumOfBytes<GzipCrc32>},
    {"crc32c(bytea) int8", ChecksumOfBytes<Crc32c>},
};

}  // namespace

void AddChecksumFunctions(Registry& registry) { registry.Add(kChecksumFunctions); }

}  // namespace throngdb::builtin
