#include "runtime/io/socket.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/socket.h>

#include <array>
#include <string>
#include <thread>

#include "runtime/io/descriptor.h"
#include "runtime/runtime.h"
#include "runtime/sync/waiter.h"

namespace throngdb {
namespace {

// Echoes what it reads, and sends "!" for each request made through Nudge.
class Echo final : public Socket {
 public:
  Echo(int descriptor, Waiter& destroyed) : Socket(descriptor), destroyed_(destroyed) {}
  ~Echo() override { destroyed_.Wake(); }

  void Nudge() {
    nudged_ = true;
    Wake();
  }

  using Socket::TrySend;

  bool Serve() override {
    if (nudged_.exchange(false)) Send("!");
    std::array<char, 1000> buffer;
    Send({buffer.data(), TryReceive(buffer)});
    return !closed();
  }

 private:
  void Send(std::string_view bytes) {
    while (!bytes.empty() && !closed()) {
      bytes.remove_prefix(TrySend(bytes));
      WaitWritable();
    }
  }

  Waiter& destroyed_;
  std::atomic<bool> nudged_ = false;
};

class SocketTest : public testing::Test {
 protected:
  void SetUp() override {
    std::array<int, 2> ends{};
    ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
    ASSERT_EQ(fcntl(ends[1], F_SETFL, O_NONBLOCK), 0);
    client_.emplace(ends[0]);
    auto echo = std::make_unique<Echo>(ends[1], destroyed_);
    echo_ = echo.get();
    runtime_->Attach(0, std::move(echo));
  }

  void Send(std::string_view bytes) {
    ASSERT_EQ(send(client_->get(), bytes.data(), bytes.size(), 0), bytes.size());
  }
  std::string Receive(size_t size) {
    std::string bytes(size, '\0');
    bytes.resize(std::max<ssize_t>(recv(client_->get(), bytes.data(), size, MSG_WAITALL), 0));
    return bytes;
  }

  Waiter destroyed_;
  std::optional<Descriptor> client_;
  Echo* echo_ = nullptr;
  std::unique_ptr<Runtime> runtime_ = MakeThreadedRuntime({});
};

using SocketDeathTest = SocketTest;

TEST_F(SocketDeathTest, OnlyItsWorkerUsesIt) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(echo_->TrySend("!"), "worker");
}

TEST_F(SocketTest, ServesOneRequestAfterAnother) {
  for (int i = 100; i < 600; ++i) {
    Send(std::to_string(i));
    ASSERT_EQ(Receive(3), std::to_string(i));
  }
}

TEST_F(SocketTest, StreamsMoreThanTheKernelBuffers) {
  std::string bytes;
  for (int i = 0; bytes.size() < (2 << 20); ++i) bytes += std::to_string(i);
  const std::jthread sender([&] { Send(bytes); });
  SleepFor(std::chrono::milliseconds(20));
  EXPECT_TRUE(Receive(bytes.size()) == bytes);
}

TEST_F(SocketTest, SeesAnEndOfStreamThatArrivesWithData) {
  runtime_->RunOn(0, [&] {  // So that the worker learns of both from one event.
    Send("bye");
    shutdown(client_->get(), SHUT_WR);
  });
  EXPECT_EQ(Receive(4), "bye");
  destroyed_.Park();
}

TEST_F(SocketTest, WakeServesAnIdleSocket) {
  for (int i = 0; i < 100; ++i) {
    echo_->Nudge();
    ASSERT_EQ(Receive(1), "!");
  }
}

TEST_F(SocketTest, StoppingClosesIdleSockets) {
  runtime_.reset();
  EXPECT_TRUE(destroyed_.woken());
  EXPECT_EQ(Receive(1), "");
}

}  // namespace
}  // namespace throngdb
