// THRONGDB_SIMULATE_FIRST and THRONGDB_SIMULATE_COUNT choose the seeds, and
// THRONGDB_SIMULATE_TRACE=1 prints every step.

#include <gtest/gtest.h>

#include <cstdlib>

#include "base/log.h"
#include "table/simulation/simulator.h"

namespace throngdb::simulation {
namespace {

constexpr uint64_t kDefaultSeeds = 20;
constexpr int kLives = 20;

uint64_t Setting(const char* name, uint64_t fallback) {
  const char* text = std::getenv(name);
  return text == nullptr ? fallback : std::stoull(text);
}

auto Seeds() {
  const uint64_t first = Setting("THRONGDB_SIMULATE_FIRST", 1);
  return testing::Range(first, first + Setting("THRONGDB_SIMULATE_COUNT", kDefaultSeeds));
}

class Simulation : public testing::TestWithParam<uint64_t> {};

INSTANTIATE_TEST_SUITE_P(Seeds, Simulation, Seeds(), testing::PrintToStringParamName());

TEST_P(Simulation, AgreesWithTheModel) {
  const bool trace = Setting("THRONGDB_SIMULATE_TRACE", 0) != 0;
  SetLogLevel(trace ? LogLevel::kDebug : LogLevel::kFatal);
  Simulator simulator(GetParam(), trace);
  simulator.Run(kLives);
  fmt::print("seed {}: {} crashes\n", GetParam(), simulator.crashes());
}

}  // namespace
}  // namespace throngdb::simulation
