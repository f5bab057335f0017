// `throngdb top`: a live view, from the statistics views.
#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <libpq-fe.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <ranges>
#include <thread>

#include "base/error.h"
#include "cli/commands.h"
#include "runtime/clock.h"
#include "server/listener.h"

namespace throngdb::inline cli_layer {
namespace {

using Rows = std::vector<std::vector<std::string>>;

class Monitored {
 public:
  explicit Monitored(const TopOptions& options) {
    const auto unless_set = [](const std::string& given, const char* variable) {
      return given.empty() && std::getenv(variable) == nullptr ? "postgres" : given.c_str();
    };
    const std::string sockets = std::getenv("PGHOST") == nullptr ? DefaultSocketDirectory() : "";
    const char* const keys[] = {"host", "port", "user", "dbname", "application_name", nullptr};
    const char* const values[] = {(options.host.empty() ? sockets : options.host).c_str(),
                                  options.port.c_str(),
                                  unless_set(options.user, "PGUSER"),
                                  unless_set(options.database, "PGDATABASE"),
                                  "throngdb top",
                                  nullptr};
    connection_.reset(PQconnectdbParams(keys, values, /*expand_dbname=*/1));
    if (PQstatus(connection_.get()) != CONNECTION_OK) Fail();
  }

  // Other clients wrote some of the text, so nothing in it is left that a terminal would obey.
  Rows Ask(const char* sql) {
    const std::unique_ptr<PGresult, decltype(&PQclear)> result(PQexec(connection_.get(), sql),
                                                               PQclear);
    if (PQresultStatus(result.get()) != PGRES_TUPLES_OK) Fail();
    Rows rows(PQntuples(result.get()));
    for (int row = 0; row < std::ssize(rows); ++row) {
      for (int column = 0; column < PQnfields(result.get()); ++column) {
        std::ranges::replace_if(
            rows[row].emplace_back(PQgetvalue(result.get(), row, column)),
            [](char c) { return c < ' ' || c > '~'; }, ' ');
      }
    }
    return rows;
  }

 private:
  [[noreturn]] void Fail() {
    throw Error(sqlstate::kConnectionFailure, "{}",
                std::string(absl::StripTrailingAsciiWhitespace(PQerrorMessage(connection_.get()))));
  }

  std::unique_ptr<PGconn, decltype(&PQfinish)> connection_{nullptr, PQfinish};
};

// Counters, each in the rows and columns of its query.
struct Sample {
  explicit Sample(Monitored& server)
      : totals(server.Ask("select sum(xact_commit), sum(xact_rollback), (select end_position from "
                          "throngdb_stat_log) from pg_stat_database")),
        latencies(server.Ask("select below_ms, statements from throngdb_stat_latency")),
        locks(server.Ask(
            "select name, acquisitions, spin_delays, blocks, wait_ms from throngdb_stat_locks")) {}

  Instant taken = MonotonicNow();
  Rows totals;
  Rows latencies;
  Rows locks;
};

class Interval {
 public:
  Interval(const Sample& before, const Sample& now)
      : before_(before),
        now_(now),
        seconds_(std::chrono::duration<double>(now.taken - before.taken).count()) {}

  double Rate(Rows Sample::* rows, size_t row, size_t column) const {
    return std::max(0.0, std::stod((now_.*rows)[row][column]) -
                             std::stod((before_.*rows)[row][column])) /
           seconds_;
  }

  std::string Throughput() const {
    return fmt::format(
        "Throughput   {:.0f} commits/s   {:.0f} rollbacks/s   {:.0f} statements/s   {:.1f} MB/s of "
        "log\n",
        Rate(&Sample::totals, 0, 0), Rate(&Sample::totals, 0, 1), Statements(),
        Rate(&Sample::totals, 0, 2) / (1 << 20));
  }

  std::string Latency() const {
    std::string line = "Latency   ";
    for (const double percent : {50.0, 95.0, 99.0, 100.0}) {
      size_t bucket = 0;
      for (double seen = 0; bucket + 1 < now_.latencies.size(); ++bucket) {
        seen += Rate(&Sample::latencies, bucket, 1);
        if (seen >= Statements() * percent / 100 - 1e-6) break;
      }
      line += fmt::format("   p{:g} < {:.3g} ms", percent, std::stod(now_.latencies[bucket][0]));
    }
    return line + "\n";
  }

  std::string Locks() const {
    constexpr size_t kShown = 5;
    std::vector<size_t> order(now_.locks.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater(), [&](size_t row) {
      return std::tuple(Rate(&Sample::locks, row, 4), Rate(&Sample::locks, row, 2),
                        Rate(&Sample::locks, row, 1));
    });
    std::string text = fmt::format("\n{:<22}{:>12}{:>12}{:>12}{:>14}\n", "Most contended locks",
                                   "taken/s", "spins/s", "blocks/s", "ms waited/s");
    for (const size_t row : order | std::views::take(kShown)) {
      text += fmt::format("{:<22}{:>12.0f}{:>12.0f}{:>12.0f}{:>14.1f}\n", now_.locks[row][0],
                          Rate(&Sample::locks, row, 1), Rate(&Sample::locks, row, 2),
                          Rate(&Sample::locks, row, 3), Rate(&Sample::locks, row, 4));
    }
    return text;
  }

 private:
  double Statements() const {
    double total = 0;
    for (size_t row = 0; row < now_.latencies.size(); ++row)
      total += Rate(&Sample::latencies, row, 1);
    return total;
  }

  const Sample& before_;
  const Sample& now_;
  double seconds_;
};

std::string Sessions(Monitored& server) {
  const auto counts = server.Ask(
      "select count(*), count(*) filter (where state = 'active'), count(*) filter (where state "
      "like 'idle in%'), count(*) filter (where wait_event_type = 'Lock') from pg_stat_activity")
                          [0];
  return fmt::format("Sessions     {} open   {} active   {} idle in a transaction   {} blocked\n",
                     counts[0], counts[1], counts[2], counts[3]);
}

std::string Blocking(Monitored& server) {
  std::string text;
  for (const auto& row : server.Ask("select pid, round(extract(epoch from now() - query_start), "
                                    "1), array_to_string(pg_blocking_pids(pid), ', '), query from "
                                    "(select * from pg_stat_activity where wait_event_type = "
                                    "'Lock' order by query_start limit 6) waiting")) {
    text += fmt::format("{} blocks {} for {} s: {}\n", row[2], row[0], row[1], row[3]);
  }
  return "\nWho blocks whom\n" + (text.empty() ? "nobody\n" : text);
}

std::string OldestSnapshot(Monitored& server) {
  const Rows rows = server.Ask(
      "select pid, round(extract(epoch from now() - xact_start), 1), "
      "pg_size_pretty(graveyard_bytes), state, query from throngdb_stat_retirement join "
      "pg_stat_activity on pid = oldest_snapshot_pid where pid <> pg_backend_pid()");
  if (rows.empty()) return "\nOldest snapshot\nnone\n";
  const auto& row = rows[0];
  return fmt::format("\nOldest snapshot\n{} for {} s, with {} in the graveyard, {}: {}\n", row[0],
                     row[1], row[2], row[3], row[4]);
}

void Draw(const std::string& frame) {
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) {
    fmt::print("{}\n", frame);
  } else {
    std::string screen = "\x1b[H";
    for (const auto line : absl::StrSplit(frame, '\n'))
      screen += std::string(line.substr(0, size.ws_col != 0 ? size.ws_col - 1 : line.size())) +
                "\x1b[K\n";
    fmt::print("{}\x1b[J", screen);
  }
  std::fflush(stdout);
}

}  // namespace

int Top(const TopOptions& options) {
  Monitored server(options);
  Sample before(server);
  for (int frame = 0; options.frames == 0 || frame < options.frames; ++frame) {
    std::this_thread::sleep_for(std::chrono::duration<double>(options.interval_seconds));
    Sample now(server);
    const Interval interval(before, now);
    Draw(interval.Throughput() + interval.Latency() + Sessions(server) + interval.Locks() +
         Blocking(server) + OldestSnapshot(server));
    before = std::move(now);
  }
  return 0;
}

}  // namespace throngdb::inline cli_layer
