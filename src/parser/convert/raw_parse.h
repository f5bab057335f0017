// PostgreSQL's own parse tree. Its headers define many macros: include this last, and only from
// within the parser.
#pragma once

#include <string_view>

#include "base/error.h"
#include "runtime/memory_account.h"

extern "C" {
#include <postgres.h>
// These need postgres.h first.
#include <nodes/parsenodes.h>
}

namespace throngdb {

// Runs the grammar and owns its result. The library's state belongs to the thread, so nothing may
// yield while one of these exists.
class RawParse {
 public:
  // Numbered as the library's RawParseMode.
  enum class Mode { kStatements = 0, kTypeName = 1, kExpression = 2 };

  // Throws what the grammar reports, or 53200 if the trees would not fit in `room_bytes`.
  RawParse(std::string_view sql, Mode mode, int64_t room_bytes = MemoryRoom());

  const ::List* tree() const { return tree_; }

 private:
  class Memory {
   public:
    Memory();
    Memory(const Memory&) = delete;
    Memory& operator=(const Memory&) = delete;
    ~Memory();

   private:
    MemoryContext context_;
  };

  Memory memory_;
  const ::List* tree_ = nullptr;
};

}  // namespace throngdb
