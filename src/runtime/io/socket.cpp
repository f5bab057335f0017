#include "runtime/io/socket.h"

#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "base/check.h"
#include "runtime/fibers/epoll_worker.h"
#include "runtime/sync/waiter.h"

namespace throngdb::inline runtime_layer {

Socket::~Socket() {
  if (EpollWorker* worker = worker_) worker->Forget(*this);
  close(descriptor_);
}

void Socket::Wake() {
  // One that has no worker yet has its first Serve ahead of it.
  if (EpollWorker* worker = worker_) worker->WakeSocket(*this);
}

size_t Socket::TryReceive(std::span<char> buffer) {
  THRONG_CHECK(worker_.load() == internal::thread_state.worker);
  if (!readable_ || buffer.empty()) return 0;
  // The library's wrappers are cancellation points, which costs two atomic operations a call.
  const ssize_t count =
      syscall(SYS_recvfrom, descriptor_, buffer.data(), buffer.size(), 0, nullptr, nullptr);
  if (count > 0) {
    // A short read drains the socket. Only an end of stream that was already announced can be left.
    readable_ = static_cast<size_t>(count) == buffer.size() || hung_up_;
    return count;
  }
  if (count < 0 && errno == EAGAIN) {
    readable_ = false;
  } else if (count == 0 || errno != EINTR) {
    closed_ = true;
  }
  return 0;
}

size_t Socket::TrySend(std::string_view bytes) {
  THRONG_CHECK(worker_.load() == internal::thread_state.worker);
  const ssize_t count =
      syscall(SYS_sendto, descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL, nullptr, 0);
  if (count >= 0) return count;
  if (errno == EAGAIN) {
    writable_ = false;
  } else if (errno != EINTR) {
    closed_ = true;
  }
  return 0;
}

int Socket::TryAccept() {
  for (;;) {
    const int client = accept4(descriptor_, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (client >= 0) return client;
    if (errno != EINTR && errno != ECONNABORTED) break;
  }
  readable_ = false;
  return -1;
}

bool Socket::WaitReadable(Instant deadline) { return WaitFor(readable_, deadline); }

bool Socket::WaitWritable(Instant deadline) { return WaitFor(writable_, deadline); }

bool Socket::WaitFor(const bool& ready, Instant deadline) {
  while (!ready && !closed_) {
    Waiter waiter;
    waiter_ = &waiter;
    bool woken = false;
    try {
      woken = waiter.ParkInterruptibly(deadline);
    } catch (...) {
      waiter_ = nullptr;
      throw;
    }
    waiter_ = nullptr;
    if (!woken) return false;
  }
  return true;
}

}  // namespace throngdb::inline runtime_layer
