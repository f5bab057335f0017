#include "session/transaction/notifications.h"

#include <gtest/gtest.h>

#include "session/protocol/absent_client.h"

namespace throngdb {
namespace {

constexpr Oid kDatabase = 5;

class NotificationHubTest : public testing::Test {
 protected:
  NotificationHubTest() { hub.Listen(kDatabase, "news", inbox); }

  void Commit(uint64_t ticket, uint64_t csn, const std::string& payload, Oid database = kDatabase) {
    hub.Report(ticket, Csn{csn}, database,
               {std::make_shared<Notification>(Notification{"news", payload})});
  }

  std::string Received() {
    std::string payloads;
    for (const auto& notification : hub.Take(inbox)) payloads += notification->payload;
    return payloads;
  }

  AbsentClient client;
  NotificationHub::Inbox inbox{client};
  NotificationHub hub;
};

TEST_F(NotificationHubTest, ALaterCommitWaitsForAnEarlierOneThatReportsLate) {
  const uint64_t first = hub.TakeTicket();
  const uint64_t second = hub.TakeTicket();
  Commit(first, 20, "b");
  EXPECT_EQ(Received(), "");
  Commit(second, 10, "a");
  EXPECT_EQ(Received(), "ab");
}

TEST_F(NotificationHubTest, NobodyWaitsForACommitThatFailedOrBeganLater) {
  const uint64_t failing = hub.TakeTicket();
  Commit(hub.TakeTicket(), 10, "a");
  hub.TakeTicket();
  hub.Report(failing, Csn::kNone, kDatabase, {});
  EXPECT_EQ(Received(), "a");
}

TEST_F(NotificationHubTest, ChannelsBelongToOneDatabase) {
  Commit(hub.TakeTicket(), 10, "elsewhere", kDatabase + 1);
  Commit(hub.TakeTicket(), 20, "here");
  EXPECT_EQ(Received(), "here");
}

}  // namespace
}  // namespace throngdb
