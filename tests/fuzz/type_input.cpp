// Two bytes pick a type and its text or binary form. What is read must come back the same from
// both of its forms.
#include "base/check.h"
#include "executor/frame.h"
#include "fuzz/rig.h"

namespace throngdb {
namespace {

std::string TextOf(const Type& type, Value value, Context& context) {
  std::string text;
  type.Print(value, context, text);
  return text;
}

void CheckSame(const Type& type, Value first, Value second, Context& context) {
  THRONG_CHECK(!second.is_null() && TextOf(type, first, context) == TextOf(type, second, context));
  const Ordering* ordering = type.ordering;
  if (ordering == nullptr) return;
  std::string first_key;
  std::string second_key;
  ordering->append_key(first, first_key);
  ordering->append_key(second, second_key);
  THRONG_CHECK(ordering->compare(first, second) == 0);
  THRONG_CHECK(ordering->hash(first) == ordering->hash(second) && first_key == second_key);
}

// An error in here is a finding.
void CheckRoundTrips(const Type& type, Value value, Context& context) noexcept {
  const std::string text = TextOf(type, value, context);
  ValidateUtf8(text);
  try {
    CheckSame(type, value, type.Parse(text, context), context);
  } catch (const Error& error) {
    // The name of an overloaded function or operator does not say which it is.
    if (!error.Is(sqlstate::kAmbiguousFunction)) Panic(error.what());
  }
  std::string binary;
  try {
    type.Send(value, context, binary);
  } catch (const Error&) {
    return;  // It has no binary form.
  }
  CheckSame(type, value, type.Receive(binary, context), context);
}

void Fuzz(std::string_view input) {
  WithLastingSession([&](FuzzSession& rig) {
    const Type& type = BuiltinTypes()[static_cast<uint8_t>(input[0]) % BuiltinTypes().size()];
    const std::string_view bytes = input.substr(2);
    Arena arena;
    Context& context = rig.session->statement().context();
    const ArenaScope scope(context, arena);
    Value value;
    try {
      const bool binary = (input[1] & 1) != 0;
      if (!binary) ValidateUtf8(bytes);
      value = binary ? type.Receive(bytes, context) : type.Parse(bytes, context);
    } catch (const Error&) {
      return;
    }
    if (!value.is_null()) CheckRoundTrips(type, value, context);
  });
}

}  // namespace

}  // namespace throngdb

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size >= 2) throngdb::Fuzz(throngdb::InputOf(data, size));
  return 0;
}
