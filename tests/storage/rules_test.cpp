// Each rule of the log and of page edits stops the process when it is broken.
#include "storage/rig.h"

namespace throngdb {
namespace {

class StorageRulesDeathTest : public testing::Test {
 protected:
  StorageRulesDeathTest() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

  static void WithLog(FunctionRef<void(WriteAheadLog&)> body) {
    StorageRig rig(1);
    rig.Run([&] { body(rig.storage->log()); });
  }

  // Throws while an edit has a page latched, after `body`.
  static void ThrowAfter(Persistence persistence, FunctionRef<void(PageEdit&, LatchedPage)> body) {
    StorageRig rig(1);
    rig.Run([&] {
      PageFile& file = rig.CreateFile(FileKind::kHeap, persistence);
      const PageNo page = rig.AddPage(file);
      ErrorOf([&] {
        PageEdit edit = rig.storage->Edit(LogPriority::kNewWork);
        body(edit, edit.Latch(file, page));
        throw Error(sqlstate::kIoError, "thrown");
      });
    });
  }

  static constexpr auto kChange = [](PageEdit& edit, LatchedPage page) {
    edit.Put(page, kPageHeaderBytes, 1);
  };
};

TEST_F(StorageRulesDeathTest, EachAppendFollowsASecure) {
  EXPECT_DEATH(WithLog([](WriteAheadLog& log) { log.Append("record"); }), "secured_at");
  const auto append_twice = [](WriteAheadLog& log) {
    log.Secure(LogPriority::kNewWork);
    log.Append("first");
    log.Append("second");
  };
  EXPECT_DEATH(WithLog(append_twice), "secured_at");
  const auto yield_between = [](WriteAheadLog& log) {
    log.Secure(LogPriority::kNewWork);
    Yield();
    log.Append("record");
  };
  EXPECT_DEATH(WithLog(yield_between), "secured_at");
}

TEST_F(StorageRulesDeathTest, NothingThrowsInsideABegunEdit) {
  EXPECT_DEATH(ThrowAfter(Persistence::kLogged, kChange), "exceptions_when_begun");
  EXPECT_DEATH(ThrowAfter(Persistence::kUnlogged, kChange), "exceptions_when_begun");
}

TEST_F(StorageRulesDeathTest, AnEditMayThrowBeforeItBeginsAndAfterItCommits) {
  ThrowAfter(Persistence::kLogged, [](PageEdit&, LatchedPage) {});
  ThrowAfter(Persistence::kLogged, [](PageEdit& edit, LatchedPage page) {
    kChange(edit, page);
    edit.Commit();
  });
}

#ifndef NDEBUG
TEST_F(StorageRulesDeathTest, SecureComesBeforeAnyLatch) {
  const auto secure_late = [](WriteAheadLog& log) {
    Latch latch;
    const ExclusiveGuard guard(latch, LockClass::kOther);
    log.Secure(LogPriority::kNewWork);
  };
  EXPECT_DEATH(WithLog(secure_late), "latches_held");
}
#endif

}  // namespace
}  // namespace throngdb
