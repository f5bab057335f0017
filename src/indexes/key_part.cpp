#include "indexes/key_part.h"

namespace throngdb::inline indexes_layer {

void KeyPart::AppendTo(std::string& key, Value value) const {
  if (value.is_null()) {
    key.push_back(nulls_first ? kNotNullMarker - 1 : kNotNullMarker + 1);
    return;
  }
  key.push_back(kNotNullMarker);
  const size_t start = key.size();
  order.AppendKey(value, key);
  if (!descending) return;
  for (size_t i = start; i < key.size(); ++i) key[i] = static_cast<char>(~key[i]);
}

}  // namespace throngdb::inline indexes_layer
