// The "id" that .keyvalue() gives with each pair, and that tells one object from another.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "types/json/jsonb.h"

namespace throngdb::builtin {

// Numbers the objects inside one value: the document, a variable or a pair that was made.
//
// An id is the value's own number times 10^10, plus the offset that the object has in PostgreSQL's
// layout of the value. So the two give the same results.
class ObjectIds {
 public:
  ObjectIds(Jsonb whole, int64_t number) : whole_(whole), number_(number) {}

  int64_t IdOf(Jsonb object, Context& context);

 private:
  // Returns the offset of the value's end.
  int64_t LayOut(Jsonb value, int64_t offset, Context& context);

  Jsonb whole_;
  int64_t number_;
  std::unordered_map<const char*, int64_t> offsets_;  // Filled on first use.
};

}  // namespace throngdb::builtin
