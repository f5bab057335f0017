#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/clock.h"
#include "runtime/fibers/job.h"

namespace throngdb::inline runtime_layer {

class Waiter;

// A connection or listener that one worker serves; see Runtime::Attach. While idle it has no fiber.
//
// Only Wake may be called from other threads; the rest belongs to Serve. Readiness is
// edge-triggered and remembered here, so a request costs one recv, one send and no epoll_ctl.
class Socket : private internal::Job {
 public:
  // Owns `descriptor`, which must be non-blocking.
  explicit Socket(int descriptor) : descriptor_(descriptor) {}
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  virtual ~Socket();

  // Runs on a pooled fiber, never twice at once: after Attach, after Wake, and whenever readable().
  // It may wait. Returning false destroys the socket, still on that fiber. It must not throw.
  virtual bool Serve() = 0;

  // Has Serve called (again) soon. The caller must know that the socket's destructor has not
  // finished: hold the mutex of a registry from which the derived destructor removes it.
  void Wake();

 protected:
  // Never waits. Returns 0 if there is nothing to read now, or ever again (then see closed()).
  // It makes no system call if the socket is known to be drained.
  size_t TryReceive(std::span<char> buffer);
  // Never waits. Returns how much was taken: 0 if there is no room, or the peer is gone.
  size_t TrySend(std::string_view bytes);

  // Park until TryReceive or TrySend is worth calling. Interruptible; false at the deadline.
  bool WaitReadable(Instant deadline = kNever);
  bool WaitWritable(Instant deadline = kNever);

  // For listeners. Returns a non-blocking descriptor, or -1 with errno set (EAGAIN if none is
  // waiting). After -1 the listener is not readable until the next client arrives.
  int TryAccept();

  // While the session holds locks, its requests go ahead of those of sessions that hold none.
  void set_urgent(bool urgent) { urgent_ = urgent; }

  bool readable() const { return readable_; }
  // A receive met the end of the stream, or a receive or send failed.
  bool closed() const { return closed_; }
  void Close() { closed_ = true; }
  int descriptor() const { return descriptor_; }

 private:
  friend class EpollWorker;

  bool WaitFor(const bool& ready, Instant deadline);

  int descriptor_;
  bool readable_ = true;
  bool writable_ = true;
  bool hung_up_ = false;
  bool closed_ = false;
  bool urgent_ = false;
  bool active_ = false;  // Queued or being served.
  bool serve_again_ = false;
  std::atomic<bool> wake_requested_ = false;
  std::atomic<class EpollWorker*> worker_ = nullptr;
  Waiter* waiter_ = nullptr;
  size_t position_ = 0;  // In the worker's list.
};

}  // namespace throngdb::inline runtime_layer
