#include <openssl/rand.h>

#include "types/core/builtin.h"
#include "types/core/support.h"

namespace throngdb::builtin {
namespace {

constexpr size_t kUuidBytes = 16;

// A hyphen may follow any group of four digits.
Value UuidParse(std::string_view text, const Type& type, Context& context) {
  std::string_view rest = text;
  const bool braces = Consume(rest, "{");
  char* bytes = context.arena->Allocate(kUuidBytes);
  for (size_t i = 0; i < kUuidBytes; ++i) {
    if (i > 0 && i % 2 == 0) Consume(rest, "-");
    if (rest.size() < 2 || HexValue(rest[0]) < 0 || HexValue(rest[1]) < 0) {
      throw InvalidInput(type.name, text);
    }
    bytes[i] = static_cast<char>(HexValue(rest[0]) << 4 | HexValue(rest[1]));
    rest.remove_prefix(2);
  }
  if (rest != (braces ? "}" : "")) throw InvalidInput(type.name, text);
  return Value::Bytes({bytes, kUuidBytes});
}

void UuidPrint(Value value, const Type& /*type*/, Context& /*context*/, std::string& out) {
  size_t start = 0;
  for (const size_t end : {4, 6, 8, 10, 16}) {
    if (start > 0) out += '-';
    AppendHex(value.AsBytes().substr(start, end - start), out);
    start = end;
  }
}

Value UuidReceive(std::string_view bytes, const Type& /*type*/, Context& /*context*/) {
  BinaryReader reader(bytes);
  reader.Take(kUuidBytes);
  reader.Finish();
  return Value::Bytes(bytes);
}

void UuidSend(Value value, const Type& /*type*/, Context& /*context*/, std::string& out) {
  out += value.AsBytes();
}

constexpr FunctionEntry kUuidFunctions[] = {{"gen_random_uuid() uuid volatile", RandomUuid}};

}  // namespace

Value RandomUuid(const Call& call) {
  unsigned char bytes[kUuidBytes];
  if (RAND_bytes(bytes, kUuidBytes) != 1) {
    throw Error(sqlstate::kSystemError, "could not generate random values");
  }
  bytes[6] = (bytes[6] & 0x0F) | 0x40;  // Version 4.
  bytes[8] = (bytes[8] & 0x3F) | 0x80;  // The variant of RFC 4122.
  return call.Copy(BytesOf(bytes));
}

const Codec kUuidCodec = {UuidParse, UuidPrint, UuidReceive, UuidSend};

void AddUuidFunctions(Registry& registry) { registry.Add(kUuidFunctions); }

}  // namespace throngdb::builtin
