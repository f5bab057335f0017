// A statement whose plan is cached takes nothing from the heap.
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <new>

#include "runtime/fibers/sanitizers.h"
#include "runtime/io/disk.h"
#include "runtime/runtime.h"
#include "session/protocol/absent_client.h"
#include "session/session.h"

namespace {
thread_local uint64_t allocations_on_thread = 0;
}

#if defined(THRONG_ASAN) || defined(THRONG_TSAN)
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): the sanitizers'
// name.
extern "C" void __sanitizer_malloc_hook(const volatile void* /*memory*/, size_t /*bytes*/) {
  ++allocations_on_thread;
}
#else
void* operator new(size_t bytes) {
  ++allocations_on_thread;
  if (void* memory = std::malloc(bytes)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*bytes*/) noexcept { std::free(memory); }
#endif

namespace throngdb {
namespace {

using Step = FunctionRef<void(Session&)>;

void RunSimple(Session& session, std::string_view sql) {
  session.simple().Run(sql);
  session.cycle().FinishRequest();
}

void RunBound(Session& session, std::string_view statement, std::string_view parameter) {
  const auto next = [&](bool /*binary*/) { return std::optional(parameter); };
  session.extended().Bind({.statement = statement, .parameter_count = 1, .next_parameter = next});
  session.extended().DescribePortal({});
  session.extended().Execute({}, 0);
  session.cycle().Sync();
  session.cycle().FinishRequest();
}

// Pools and queues grow now and then, so this gives the median of many runs.
uint64_t UsualAllocations(Step step) {
  std::string folder = std::filesystem::temp_directory_path() / "throngdb-XXXXXX";
  EXPECT_NE(mkdtemp(folder.data()), nullptr);
  std::vector<uint64_t> counts;
  const auto disk = MakePosixDisk();
  const auto runtime = MakeThreadedRuntime({});
  runtime->RunOn(0, [&] {
    Settings settings;
    settings.Set("data_directory", folder, SettingScope::kDefault);
    for (const char* name : {"shared_buffers", "wal_buffers", "wal_segment_size"}) {
      settings.Set(name, "4MB", SettingScope::kDefault);
    }
    const auto instance = std::make_unique<Instance>(*runtime, *disk, std::move(settings));
    AbsentClient client;
    Session session(*instance, client, {.user = "postgres", .database = "postgres"});
    const uint64_t before_setup = allocations_on_thread;
    RunSimple(session,
              "create table t (id int primary key, n int, note text);"
              "insert into t select n, 0, 'note' from generate_series(1, 500) n;"
              "create table history (id int, at timestamp)");
    EXPECT_GT(allocations_on_thread, before_setup);
    session.extended().Parse("read", "select n, note from t where id = $1", {});
    session.extended().Parse("write", "update t set n = n + 1 where id = $1", {});
    for (int run = 0; run < 101; ++run) {
      const uint64_t before = allocations_on_thread;
      step(session);
      const uint64_t count = allocations_on_thread - before;
      counts.push_back(count);
    }
  });
  std::filesystem::remove_all(folder);
  std::ranges::sort(counts);
  return counts[counts.size() / 2];
}

TEST(Allocation, PreparedStatements) {
  EXPECT_EQ(UsualAllocations([](Session& session) {
              RunBound(session, "read", "7");
              RunBound(session, "write", "7");
            }),
            0);
}

TEST(Allocation, UnnamedStatements) {
  EXPECT_EQ(UsualAllocations([](Session& session) {
              session.extended().Parse({}, "select n from t where id = $1", {});
              RunBound(session, {}, "7");
            }),
            0);
}

TEST(Allocation, SimpleQueriesInATransaction) {
  EXPECT_EQ(
      UsualAllocations([](Session& session) {
        for (const char* sql : {"begin", "update t set n = n + -5 where id = 7", "savepoint a",
                                "select n from t where id = 7",
                                "insert into history values (7, current_timestamp)", "commit"}) {
          RunSimple(session, sql);
        }
      }),
      0);
}

}  // namespace
}  // namespace throngdb
