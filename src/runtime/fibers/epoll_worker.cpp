#include "runtime/fibers/epoll_worker.h"

#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "base/check.h"
#include "base/error.h"
#include "base/log.h"
#include "runtime/fibers/helper_pool.h"
#include "runtime/io/socket.h"
#include "runtime/sync/futex.h"
#include "runtime/sync/waiter.h"

namespace throngdb::inline runtime_layer {
namespace {

// Jobs between two polls: few, so that a lock holder's next request is noticed soon.
constexpr int kBatchJobs = 16;
constexpr int kEventsPerPoll = 256;
constexpr Duration kSlice = std::chrono::milliseconds(1);

// The workers that this thread must signal when its outermost WakeBatch ends.
struct DeferredSignals {
  int open_batches = 0;
  size_t count = 0;
  std::array<EpollWorker*, 64> workers{};
};
constinit thread_local DeferredSignals deferred_signals;

bool Watch(const Descriptor& epoll, int descriptor, uint32_t events, void* tag) {
  epoll_event event{.events = events | EPOLLET, .data = {.ptr = tag}};
  return epoll_ctl(epoll.get(), EPOLL_CTL_ADD, descriptor, &event) == 0;
}

}  // namespace

WakeBatch::WakeBatch() {
  if (!internal::thread_state.simulated) ++deferred_signals.open_batches;
}

WakeBatch::~WakeBatch() {
  if (internal::thread_state.simulated || --deferred_signals.open_batches != 0) return;
  while (deferred_signals.count != 0) deferred_signals.workers[--deferred_signals.count]->Signal();
}

EpollWorker::EpollWorker(const internal::ThreadState& state, size_t fiber_limit,
                         HelperPool& helpers, std::atomic<uint32_t>& unfinished_functions)
    : Worker(state, fiber_limit),
      helpers_(helpers),
      unfinished_functions_(unfinished_functions),
      epoll_(epoll_create1(EPOLL_CLOEXEC)),
      doorbell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)),
      alarm_(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK)) {
  // Being edge-triggered, neither the doorbell nor the alarm ever has to be read.
  if (!epoll_.valid() || !doorbell_.valid() || !alarm_.valid() ||
      !Watch(epoll_, doorbell_.get(), EPOLLIN, &doorbell_) ||
      !Watch(epoll_, alarm_.get(), EPOLLIN, &alarm_)) {
    throw Error(sqlstate::kInsufficientResources, "could not set up a worker: {}",
                std::generic_category().message(errno));
  }
}

EpollWorker::~EpollWorker() = default;

void EpollWorker::Loop() {
  internal::thread_state = thread_state();
  for (;;) {
    if (stopping_ && !has_jobs() && !has_yielded() && !has_unfinished_fibers() &&
        inbox_ == nullptr) {
      if (sockets_.empty()) break;
      Post(*new FunctionJob([this, socket = sockets_.back().get()] { Destroy(*socket); }));
      RunBatch();
      continue;
    }
    Poll();
    RequeueYielded();
    RunBatch();
  }
  DestroyIdleFibers();
  internal::thread_state = {};
}

void EpollWorker::Stop() {
  stopping_ = true;
  Signal();
}

void EpollWorker::RunBatch() {
  for (int i = 0; i < kBatchJobs && !has_yielded(); ++i) {
    DrainInbox();
    if (!has_jobs()) return;
    slice_end_ = kNever;
    RunNextJob();
  }
}

// The slice starts at the first check, so that a short request never reads the clock.
bool EpollWorker::SliceIsOver() {
  const Instant now = MonotonicNow();
  if (slice_end_ == kNever) slice_end_ = now + kSlice;
  return now >= slice_end_;
}

void EpollWorker::Poll() {
  SetAlarm();
  bool may_sleep = !has_jobs() && !has_yielded();
  if (may_sleep) {
    // Posting is the mirror image: fill the inbox, then look at this flag.
    sleeping_ = true;
    may_sleep = inbox_ == nullptr && !has_woken_sockets_;
  }
  std::array<epoll_event, kEventsPerPoll> events;
  const int count = epoll_wait(epoll_.get(), events.data(), kEventsPerPoll, may_sleep ? -1 : 0);
  THRONG_CHECK(count >= 0 || errno == EINTR);
  sleeping_.store(false, std::memory_order_relaxed);  // A stale true costs one needless signal.

  bool alarm_rang = false;
  for (int i = 0; i < count; ++i) {
    void* tag = events[i].data.ptr;
    if (tag == &alarm_) {
      alarm_rang = true;
    } else if (tag != &doorbell_) {
      OnEvents(*static_cast<Socket*>(tag), events[i].events);
    }
  }
  if (has_woken_sockets_) ActivateWokenSockets();
  if (alarm_rang) {
    alarm_deadline_ = kNever;
    timers().FireDue(MonotonicNow());
  }
}

// The alarm is only ever moved earlier, so timers that are cancelled in time cost no system call.
void EpollWorker::SetAlarm() {
  if (timers().next_deadline() >= alarm_deadline_) return;
  alarm_deadline_ = timers().next_deadline();
  const Instant earliest(Duration(1));  // Zero would switch the alarm off.
  const itimerspec setting{.it_value = ToTimespec(std::max(alarm_deadline_, earliest))};
  THRONG_CHECK(timerfd_settime(alarm_.get(), TFD_TIMER_ABSTIME, &setting, nullptr) == 0);
}

void EpollWorker::Post(internal::Job& job) {
  if (job.job_kind == internal::Job::Kind::kFunction) ++unfinished_functions_;
  if (internal::thread_state.worker == this) {
    Enqueue(job, /*urgent=*/true);
    return;
  }
  job.next_job = inbox_.load();
  while (!inbox_.compare_exchange_weak(job.next_job, &job)) {
  }
  SignalIfSleeping();
}

void EpollWorker::DrainInbox() {
  if (inbox_ == nullptr) return;
  internal::Job* oldest = nullptr;
  for (internal::Job* job = inbox_.exchange(nullptr); job != nullptr;) {
    internal::Job* older = std::exchange(job->next_job, oldest);
    oldest = std::exchange(job, older);
  }
  while (oldest != nullptr) Enqueue(*std::exchange(oldest, oldest->next_job), /*urgent=*/true);
}

void EpollWorker::SignalIfSleeping() {
  if (!sleeping_ || !sleeping_.exchange(false)) return;
  DeferredSignals& deferred = deferred_signals;
  if (deferred.open_batches > 0 && deferred.count < deferred.workers.size()) {
    deferred.workers[deferred.count++] = this;
  } else {
    Signal();
  }
}

void EpollWorker::Signal() { THRONG_CHECK(eventfd_write(doorbell_.get(), 1) == 0); }

void EpollWorker::RunBlocking(FunctionRef<void()> call) { helpers_.Run(call); }

void EpollWorker::Execute(internal::Job& job) {
  if (job.job_kind == internal::Job::Kind::kSocket) {
    Serve(static_cast<Socket&>(job));
    return;
  }
  Worker::Execute(job);
  if (--unfinished_functions_ == 0) unfinished_functions_.notify_all();
}

void EpollWorker::Attach(std::unique_ptr<Socket> socket) {
  socket->active_ = true;
  socket->worker_ = this;
  Post(*new FunctionJob([this, adopted = socket.release()] { Adopt(adopted); }));
}

void EpollWorker::Adopt(Socket* socket) {
  socket->position_ = sockets_.size();
  sockets_.emplace_back(socket);
  if (Watch(epoll_, socket->descriptor_, EPOLLIN | EPOLLOUT | EPOLLRDHUP, socket)) {
    Enqueue(*socket, /*urgent=*/false);
  } else {
    Log(LogLevel::kWarning, "could not watch a socket: {}", std::generic_category().message(errno));
    Destroy(*socket);
  }
}

void EpollWorker::OnEvents(Socket& socket, uint32_t events) {
  if ((events & (EPOLLRDHUP | EPOLLHUP | EPOLLERR)) != 0) socket.hung_up_ = true;
  if ((events & EPOLLIN) != 0 || socket.hung_up_) socket.readable_ = true;
  if ((events & (EPOLLOUT | EPOLLHUP | EPOLLERR)) != 0) socket.writable_ = true;
  if (socket.waiter_ != nullptr) {
    socket.waiter_->Wake();
  } else if (socket.readable_ && !socket.active_) {
    Activate(socket);
  }
}

void EpollWorker::Activate(Socket& socket) {
  socket.active_ = true;
  Enqueue(socket, socket.urgent_);
}

void EpollWorker::Serve(Socket& socket) {
  socket.serve_again_ = false;
  if (!socket.Serve()) {
    Destroy(socket);
  } else if (socket.readable_ || socket.serve_again_) {
    Activate(socket);
  } else {
    socket.active_ = false;
  }
}

void EpollWorker::Destroy(Socket& socket) {
  // The destructor may wait, and no event may reach the socket meanwhile.
  epoll_ctl(epoll_.get(), EPOLL_CTL_DEL, socket.descriptor_, nullptr);
  socket.active_ = true;
  sockets_.back()->position_ = socket.position_;
  std::swap(sockets_.back(), sockets_[socket.position_]);
  const std::unique_ptr<Socket> owner = std::move(sockets_.back());
  sockets_.pop_back();
}

void EpollWorker::WakeSocket(Socket& socket) {
  {
    const std::lock_guard lock(woken_sockets_mutex_);
    if (socket.wake_requested_.exchange(true)) return;
    woken_sockets_.push_back(&socket);
    has_woken_sockets_ = true;
  }
  SignalIfSleeping();
}

void EpollWorker::ActivateWokenSockets() {
  const std::lock_guard lock(woken_sockets_mutex_);
  for (Socket* socket : woken_sockets_) {
    socket->wake_requested_ = false;
    socket->serve_again_ = true;
    if (!socket->active_) Activate(*socket);
  }
  woken_sockets_.clear();
  has_woken_sockets_ = false;
}

void EpollWorker::Forget(Socket& socket) {
  const std::lock_guard lock(woken_sockets_mutex_);
  if (socket.wake_requested_) std::erase(woken_sockets_, &socket);
}

}  // namespace throngdb::inline runtime_layer
