// Counts the heap, for the limits on memory. The sanitizers bring an allocator of their own.
#ifdef THRONGDB_MIMALLOC

#include <mimalloc.h>

#include <cstdint>
#include <new>

#include "runtime/memory_account.h"

void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  void* memory = mi_malloc(bytes);
  throngdb::MemoryAccount::Count(static_cast<int64_t>(mi_usable_size(memory)));
  return memory;
}

void* operator new(size_t bytes) {
  throngdb::MemoryAccount::Expect(bytes);
  if (void* memory = operator new(bytes, std::nothrow)) return memory;
  throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
  throngdb::MemoryAccount::Count(-static_cast<int64_t>(mi_usable_size(memory)));
  mi_free(memory);
}

void* operator new[](size_t bytes) { return operator new(bytes); }
void* operator new[](size_t bytes, const std::nothrow_t& tag) noexcept {
  return operator new(bytes, tag);
}
void operator delete[](void* memory) noexcept { operator delete(memory); }
void operator delete(void* memory, size_t /*bytes*/) noexcept { operator delete(memory); }
void operator delete[](void* memory, size_t /*bytes*/) noexcept { operator delete(memory); }

#endif
