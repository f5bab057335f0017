#include "server/metrics.h"

#include <fmt/format.h>
#include <httplib.h>

#include "runtime/memory_account.h"
#include "runtime/runtime.h"
#include "session/instance.h"

namespace throngdb::inline server_layer {
namespace {

class Exposition {
 public:
  void Family(std::string_view name, std::string_view type, std::string_view help) {
    name_ = name;
    text_ += fmt::format("# HELP throngdb_{0} {2}\n# TYPE throngdb_{0} {1}\n", name, type, help);
  }
  // `suffix` is the labels, perhaps after the ending of a histogram's series.
  template <typename Number>
  void Sample(std::string_view suffix, Number value) {
    text_ += fmt::format("throngdb_{}{} {}\n", name_, suffix, value);
  }

  void Counter(std::string_view name, std::string_view help, uint64_t value) {
    Family(name, "counter", help);
    Sample("", value);
  }
  void Gauge(std::string_view name, std::string_view help, uint64_t value) {
    Family(name, "gauge", help);
    Sample("", value);
  }

  const std::string& text() const { return text_; }

 private:
  std::string_view name_;
  std::string text_;
};

void AddWork(Instance& instance, Exposition& out) {
  const WorkCounts work = instance.CountWork();
  TransactionCounts all;
  for (const auto& [database, counts] : work.transactions) {
    all.commits += counts.commits;
    all.rollbacks += counts.rollbacks;
  }
  out.Gauge("sessions", "Open sessions.", instance.backends().size());
  out.Counter("commits_total", "Transactions committed.", all.commits);
  out.Counter("rollbacks_total", "Transactions rolled back.", all.rollbacks);
  out.Counter("errors_total", "Errors sent to clients.", work.errors);
  out.Family("statement_seconds", "histogram", "Time from a statement's arrival to its end.");
  uint64_t statements = 0;
  for (size_t i = 0; i < work.latencies.size(); ++i) {
    statements += work.latencies[i];
    const std::string bound = i + 1 < work.latencies.size()
                                  ? fmt::to_string(std::ldexp(1e-6, static_cast<int>(i)))
                                  : "+Inf";
    out.Sample(fmt::format(R"(_bucket{{le="{}"}})", bound), statements);
  }
  out.Sample("_sum", static_cast<double>(work.statement_micros) / 1e6);
  out.Sample("_count", statements);
}

void AddLocks(const LockStatistics& locks, Exposition& out) {
  const auto family = [&](std::string_view name, std::string_view help, auto value_of) {
    out.Family(name, "counter", help);
    for (size_t i = 0; i < kLockClassCount; ++i) {
      const auto lock_class = static_cast<LockClass>(i);
      out.Sample(fmt::format(R"({{class="{}"}})", LockClassName(lock_class)),
                 std::invoke(value_of, locks.Total(lock_class)));
    }
  };
  family("lock_acquisitions_total", "Times a latch or lock was taken.", &LockTotals::acquisitions);
  family("lock_spin_delays_total", "Times the taker had to spin.", &LockTotals::spin_delays);
  family("lock_blocks_total", "Times the taker had to sleep.", &LockTotals::blocks);
  family("lock_wait_seconds_total", "Time asleep, over all sessions.",
         [](const LockTotals& totals) {
           return std::chrono::duration<double>(totals.waited).count();
         });
}

void AddStore(const TableStoreStatistics& store, Exposition& out) {
  const StorageStatistics& storage = store.storage;
  out.Counter("log_position_bytes_total", "The end of the write-ahead log.", Raw(storage.log_end));
  out.Counter("log_flushes_total", "Syncs of the log.", storage.log_flushes);
  out.Gauge("log_file_bytes", "The size of the log's files.", storage.log_file_bytes);
  out.Gauge("log_unarchived_bytes", "Log that the archive lacks.", storage.unarchived_bytes);
  out.Counter("checkpoints_total", "Checkpoints finished.", storage.checkpoints);
  out.Gauge("buffer_frames", "Pages that the pool can hold.", storage.frames);
  out.Gauge("buffer_used_frames", "Pages in the pool.", storage.used_frames);
  out.Gauge("buffer_dirty_frames", "Pages that have yet to be written.", storage.dirty_frames);
  out.Counter("pages_read_total", "Pages read from files.", storage.pages_read);
  out.Counter("pages_written_total", "Pages written to files.", storage.pages_written);
  out.Gauge("unretired_transactions", "Ended transactions yet to be retired.",
            store.unretired_transactions);
  out.Gauge("undo_bytes", "Undo in use.", store.undo_bytes);
  out.Gauge("graveyard_bytes", "Row versions kept for old snapshots.", store.graveyard_bytes);
  out.Gauge(
      "oldest_snapshot_lag_bytes", "Log written since the oldest snapshot.",
      store.oldest_snapshot == Csn::kNone ? 0 : Raw(store.newest_csn) - Raw(store.oldest_snapshot));
  out.Gauge("heap_bytes", "Memory in use beside the pool.",
            std::max<int64_t>(MemoryAccount::process_bytes(), 0));
}

std::string Scrape(Instance& instance) {
  Exposition out;
  Runtime& runtime = instance.store().runtime();
  runtime.RunOn(0, [&] {
    AddWork(instance, out);
    AddLocks(runtime.lock_statistics(), out);
    AddStore(instance.store().Statistics(), out);
  });
  return out.text();
}

}  // namespace

MetricsEndpoint::MetricsEndpoint(const std::string& address, int port)
    : http_(std::make_unique<httplib::Server>()) {
  http_->new_task_queue = [] { return new httplib::ThreadPool(2); };
  http_->set_payload_max_length(0);
  http_->set_keep_alive_max_count(1);
  http_->set_keep_alive_timeout(1);
  http_->set_read_timeout(1);
  // The library would let a second server share the port.
  http_->set_socket_options([](int socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  if (!http_->bind_to_port(address, port))
    throw Error(sqlstate::kSystemError, "could not listen for metrics on {} port {}", address,
                port);
}

void MetricsEndpoint::Serve(Instance& instance) {
  // Answering here keeps the library from reading a body, or matching a pattern against the path.
  http_->set_pre_routing_handler([&instance](const httplib::Request& request,
                                             httplib::Response& response) {
    const bool found = request.method == "GET" && request.path == "/metrics";
    response.status = found ? 200 : 404;
    response.set_content(found ? Scrape(instance) : "See /metrics.\n", "text/plain; version=0.0.4");
    return httplib::Server::HandlerResponse::Handled;
  });
  thread_ = std::thread([this] { http_->listen_after_bind(); });
  while (!http_->is_running()) std::this_thread::yield();  // Until then it cannot be stopped.
}

MetricsEndpoint::~MetricsEndpoint() {
  if (!thread_.joinable()) return;
  http_->stop();
  thread_.join();
}

}  // namespace throngdb::inline server_layer
