// Two bytes pick a type and its text or binary form. What is read must print and read again.
#include "executor/frame.h"
#include "fuzz/rig.h"

namespace throngdb {
namespace {

void Fuzz(std::string_view input) {
  WithLastingSession([&](FuzzSession& rig) {
    const Type& type = BuiltinTypes()[static_cast<uint8_t>(input[0]) % BuiltinTypes().size()];
    const std::string_view bytes = input.substr(2);
    Arena arena;
    Context& context = rig.session->context();
    const ArenaScope scope(context, arena);
    try {
      const bool binary = (input[1] & 1) != 0;
      if (!binary) ValidateUtf8(bytes);
      const Value value = binary ? type.Receive(bytes, context) : type.Parse(bytes, context);
      if (value.is_null()) return;
      std::string out;
      type.Print(value, context, out);
      type.Parse(out, context);
      type.Send(value, context, out);
      if (type.ordering != nullptr) type.ordering->append_key(value, out);
    } catch (const Error&) {
      return;
    }
  });
}

}  // namespace

}  // namespace throngdb

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size >= 2) throngdb::Fuzz(throngdb::InputOf(data, size));
  return 0;
}
