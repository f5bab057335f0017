// Runs a range of seeds, each in a process of its own, so that a panic costs only that seed.

#include <getopt.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <optional>

#include "base/check.h"
#include "base/log.h"
#include "runtime/machine.h"
#include "session/simulation/sql_simulator.h"
#include "table/simulation/simulator.h"

namespace throngdb::simulation {
namespace {

constexpr std::string_view kUsage = R"(usage: ./dev simulate [FLAG...]

  --sql           simulate sessions that run DDL and use sequences, and not the table layer alone
  --first SEED    the first seed (1)
  --count N       how many seeds (200)
  --lives N       starts of the store for each seed, most of which end in a crash (20)
  --jobs N        seeds at a time (one for each core)
  --replay SEED   run one seed in this process, and print every step
)";

struct Arguments {
  uint64_t first = 1;
  uint64_t count = 200;
  uint64_t lives = 20;
  uint64_t jobs = AvailableCapacity().cores;
  uint64_t replay = 0;
  bool sql = false;
};

std::optional<Arguments> ParseArguments(int count, char** words) {
  Arguments arguments;
  const std::array values = {&arguments.first, &arguments.count, &arguments.lives, &arguments.jobs,
                             &arguments.replay};
  constexpr std::array<option, 8> kOptions = {{{"first", required_argument, nullptr, 0},
                                               {"count", required_argument, nullptr, 1},
                                               {"lives", required_argument, nullptr, 2},
                                               {"jobs", required_argument, nullptr, 3},
                                               {"replay", required_argument, nullptr, 4},
                                               {"sql", no_argument, nullptr, 's'},
                                               {"help", no_argument, nullptr, 'h'}}};
  for (int found = 0; (found = getopt_long(count, words, "", kOptions.data(), nullptr)) != -1;) {
    if (found == 's') {
      arguments.sql = true;
      continue;
    }
    if (static_cast<size_t>(found) >= values.size()) return std::nullopt;
    const std::string_view text = optarg;
    uint64_t& value = *values[found];
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc() || end != text.end() || value == 0) return std::nullopt;
  }
  return optind == count ? std::optional(arguments) : std::nullopt;
}

template <typename Kind>
int CountCrashes(uint64_t seed, const Arguments& arguments) {
  Kind simulator(seed, /*trace=*/arguments.replay != 0);
  simulator.Run(static_cast<int>(arguments.lives));
  return simulator.crashes();
}

[[noreturn]] void RunSeedAndExit(uint64_t seed, const Arguments& arguments,
                                 std::atomic<uint64_t>& crashes) {
  const bool trace = arguments.replay != 0;
  ConfigureLog(trace ? LogLevel::kDebug : LogLevel::kFatal, LogFormat::kText);
  try {
    crashes += arguments.sql ? CountCrashes<SqlSimulator>(seed, arguments)
                             : CountCrashes<Simulator>(seed, arguments);
  } catch (const std::exception& failure) {
    fmt::print(stderr, "seed {}: {}\n", seed, failure.what());
    std::_Exit(EXIT_FAILURE);
  }
  std::_Exit(EXIT_SUCCESS);
}

int RunSeeds(const Arguments& arguments) {
  constexpr uint64_t kSeedsBetweenReports = 500;
  void* shared =
      mmap(nullptr, sizeof(uint64_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  THRONG_CHECK(shared != MAP_FAILED);
  auto& crashes = *new (shared) std::atomic<uint64_t>(0);
  if (arguments.replay != 0) RunSeedAndExit(arguments.replay, arguments, crashes);

  std::map<pid_t, uint64_t> running;
  uint64_t failed = 0;
  for (uint64_t started = 0, ended = 0; ended < arguments.count;) {
    if (started < arguments.count && running.size() < arguments.jobs) {
      const uint64_t seed = arguments.first + started++;
      const pid_t child = fork();
      THRONG_CHECK(child >= 0);
      if (child == 0) RunSeedAndExit(seed, arguments, crashes);
      running[child] = seed;
      continue;
    }
    int status = 0;
    const uint64_t seed = running.extract(wait(&status)).mapped();
    if (status != 0) {
      ++failed;
      fmt::print(stderr, "FAILED: ./dev simulate {}--lives {} --replay {}\n",
                 arguments.sql ? "--sql " : "", arguments.lives, seed);
    }
    if (++ended % kSeedsBetweenReports == 0 || ended == arguments.count) {
      fmt::print(stderr, "{} seeds, {} crashes survived, {} seeds failed\n", ended, crashes.load(),
                 failed);
    }
  }
  return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace
}  // namespace throngdb::simulation

int main(int count, char** words) {
  const auto arguments = throngdb::simulation::ParseArguments(count, words);
  if (arguments) return throngdb::simulation::RunSeeds(*arguments);
  fmt::print("{}", throngdb::simulation::kUsage);
  return count == 2 && words[1] == std::string_view("--help") ? EXIT_SUCCESS : 2;
}
