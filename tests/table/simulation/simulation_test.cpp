// `./dev simulate` runs more seeds, and replays one.

#include <gtest/gtest.h>

#include "base/log.h"
#include "table/simulation/simulator.h"

namespace throngdb::simulation {
namespace {

class Simulation : public testing::TestWithParam<uint64_t> {};

INSTANTIATE_TEST_SUITE_P(SimulationSeeds, Simulation, testing::Range<uint64_t>(1, 13),
                         testing::PrintToStringParamName());

TEST_P(Simulation, AgreesWithTheModel) {
  ConfigureLog(LogLevel::kFatal, LogFormat::kText);
  Simulator simulator(GetParam(), /*trace=*/false);
  simulator.Run(/*lives=*/20);
  EXPECT_GT(simulator.crashes(), 0);
}

}  // namespace
}  // namespace throngdb::simulation
