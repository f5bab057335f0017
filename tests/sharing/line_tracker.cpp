#include "sharing/line_tracker.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <fmt/core.h>
#include <malloc.h>
#include <pthread.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>
#include <unordered_map>
#include <utility>

#include "runtime/fibers/thread_state.h"

namespace throngdb::sharing {
namespace {

constexpr size_t kLineBytes = 64;
constexpr size_t kLinesReported = 8;

struct Line {
  int owner = -1;
  uint64_t writes = 0;
  uint64_t foreign_writes = 0;
  const void* writer = nullptr;
};

struct Tracker {
  int worker_count;
  const char* simulator;
  size_t simulator_bytes;
  void* scheduler_stack = nullptr;
  size_t scheduler_stack_bytes = 0;
  uint64_t foreign_writes = 0;
  std::unordered_map<uintptr_t, Line> lines;
};

// Null while nothing is watched, and while the tracker's own code runs.
Tracker* active_tracker = nullptr;

bool IsWithin(const volatile void* address, const void* start, size_t bytes) {
  return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(start) < bytes;
}

template <typename Visit>
void ForEachLine(const volatile void* address, size_t bytes, Visit visit) {
  Tracker* tracker = std::exchange(active_tracker, nullptr);
  if (tracker == nullptr) return;
  const auto start = reinterpret_cast<uintptr_t>(address);
  for (uintptr_t line = start / kLineBytes; line * kLineBytes < start + bytes; ++line) {
    visit(*tracker, line);
  }
  active_tracker = tracker;
}

void NoteWrite(const volatile void* address, size_t bytes, const void* code) {
  const internal::ThreadState& state = internal::thread_state;
  const int worker = state.worker_index;
  // Real threads each have their own state.
  if (active_tracker == nullptr || bytes == 0 || worker < 0 ||
      IsWithin(address, &state, sizeof state) ||
      IsWithin(address, abi::__cxa_get_globals(), 2 * sizeof(void*)) ||
      IsWithin(address, active_tracker->scheduler_stack, active_tracker->scheduler_stack_bytes) ||
      IsWithin(address, active_tracker->simulator, active_tracker->simulator_bytes)) {
    return;
  }
  ForEachLine(address, bytes, [&](Tracker& tracker, uintptr_t number) {
    Line& line = tracker.lines[number];
    const int previous = std::exchange(line.owner, worker);
    if (worker >= tracker.worker_count) return;
    ++line.writes;
    if (previous < 0 || previous == worker) return;
    ++line.foreign_writes;
    ++tracker.foreign_writes;
    line.writer = code;
  });
}

// The server's allocator gives each thread memory of its own, so a new object shares no line.
void* AllocateUnshared(size_t bytes) {
  bytes = (bytes / kLineBytes + 1) * kLineBytes;
  void* memory = std::aligned_alloc(kLineBytes, bytes);
  if (memory == nullptr) throw std::bad_alloc();
  ForEachLine(memory, bytes, [](Tracker& tracker, uintptr_t line) { tracker.lines.erase(line); });
  return memory;
}

std::string FunctionAt(const void* code) {
  Dl_info info;
  if (dladdr(code, &info) == 0) return "(unknown)";
  if (info.dli_sname == nullptr) {  // File-local: addr2line knows it by this offset.
    return fmt::format("{:#x}",
                       static_cast<const char*>(code) - static_cast<char*>(info.dli_fbase));
  }
  char* demangled = abi::__cxa_demangle(info.dli_sname, nullptr, nullptr, nullptr);
  std::string name = demangled != nullptr ? demangled : info.dli_sname;
  std::free(demangled);
  constexpr std::string_view kNamespace = "throngdb::";
  if (name.starts_with(kNamespace)) name.erase(0, kNamespace.size());
  return name.substr(0, name.find('('));
}

}  // namespace

void Watch(int worker_count, const void* simulator) {
  active_tracker = new Tracker{worker_count, static_cast<const char*>(simulator),
                               malloc_usable_size(const_cast<void*>(simulator))};
  pthread_attr_t thread;
  pthread_getattr_np(pthread_self(), &thread);
  pthread_attr_getstack(&thread, &active_tracker->scheduler_stack,
                        &active_tracker->scheduler_stack_bytes);
  pthread_attr_destroy(&thread);
}

void TakeCounts(Counts& counts) {
  Tracker* tracker = std::exchange(active_tracker, nullptr);
  counts = {.foreign_writes = std::exchange(tracker->foreign_writes, 0)};
  std::vector<Line> shared;
  for (auto& [number, line] : tracker->lines) {
    if (line.foreign_writes > 0) shared.push_back(line);
    line = {.owner = line.owner};
  }
  std::ranges::sort(shared, std::greater(), &Line::foreign_writes);
  shared.resize(std::min(shared.size(), kLinesReported));
  for (const Line& line : shared) {
    counts.hottest.push_back({line.writes, line.foreign_writes, FunctionAt(line.writer)});
  }
  active_tracker = tracker;
}

int CountUnseen(int& counter) { return ++counter; }

void StopWatching() { delete std::exchange(active_tracker, nullptr); }

}  // namespace throngdb::sharing

void* operator new(size_t bytes) { return throngdb::sharing::AllocateUnshared(bytes); }
void* operator new(size_t bytes, std::align_val_t /*at_most_a_line*/) {
  return throngdb::sharing::AllocateUnshared(bytes);
}

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the compiler's interface.
#define NOTE_WRITE(address, bytes) \
  throngdb::sharing::NoteWrite(address, bytes, __builtin_return_address(0))

#define PLAIN_ACCESSES(bytes)                                   \
  void __tsan_read##bytes(void*) {}                             \
  void __tsan_unaligned_read##bytes(void*) {}                   \
  void __tsan_write##bytes(void* to) { NOTE_WRITE(to, bytes); } \
  void __tsan_unaligned_write##bytes(void* to) { NOTE_WRITE(to, bytes); }

#define ATOMIC_CHANGE(bits, name, result)                                                 \
  uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t* to, uint##bits##_t value) { \
    NOTE_WRITE(to, bits / 8);                                                             \
    return std::exchange(*to, result);                                                    \
  }

// A failed compare-and-swap takes the line too.
#define ATOMIC_ACCESSES(bits)                                                             \
  uint##bits##_t __tsan_atomic##bits##_load(const uint##bits##_t* from) { return *from; } \
  ATOMIC_CHANGE(bits, store, value)                                                       \
  ATOMIC_CHANGE(bits, exchange, value)                                                    \
  ATOMIC_CHANGE(bits, fetch_add, *to + value)                                             \
  ATOMIC_CHANGE(bits, fetch_sub, *to - value)                                             \
  ATOMIC_CHANGE(bits, fetch_and, *to& value)                                              \
  ATOMIC_CHANGE(bits, fetch_or, *to | value)                                              \
  uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(                              \
      uint##bits##_t* to, uint##bits##_t expected, uint##bits##_t value) {                \
    NOTE_WRITE(to, bits / 8);                                                             \
    return std::exchange(*to, *to == expected ? value : *to);                             \
  }

extern "C" {
PLAIN_ACCESSES(1)
PLAIN_ACCESSES(2)
PLAIN_ACCESSES(4)
PLAIN_ACCESSES(8)
PLAIN_ACCESSES(16)
ATOMIC_ACCESSES(8)
ATOMIC_ACCESSES(16)
ATOMIC_ACCESSES(32)
ATOMIC_ACCESSES(64)

void* __tsan_memcpy(void* to, const void* from, size_t bytes) {
  NOTE_WRITE(to, bytes);
  return std::memcpy(to, from, bytes);
}
void* __tsan_memmove(void* to, const void* from, size_t bytes) {
  NOTE_WRITE(to, bytes);
  return std::memmove(to, from, bytes);
}
void* __tsan_memset(void* to, int value, size_t bytes) {
  NOTE_WRITE(to, bytes);
  return std::memset(to, value, bytes);
}
void __tsan_vptr_update(void* to) { NOTE_WRITE(to, sizeof to); }

void __tsan_init() {}
void __tsan_func_entry() {}
void __tsan_func_exit() {}
void __tsan_vptr_read() {}
void __tsan_atomic_thread_fence() {}
void __tsan_atomic_signal_fence() {}
void* __tsan_get_current_fiber() { return nullptr; }
void* __tsan_create_fiber() { return nullptr; }
void __tsan_destroy_fiber() {}
void __tsan_switch_to_fiber() {}
void AnnotateIgnoreReadsBegin() {}
void AnnotateIgnoreReadsEnd() {}
}
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)
