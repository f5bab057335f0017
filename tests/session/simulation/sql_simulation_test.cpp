// `./dev simulate --sql` runs more seeds, and replays one.

#include <gtest/gtest.h>

#include "base/log.h"
#include "session/simulation/sql_simulator.h"

namespace throngdb::simulation {
namespace {

class SqlSimulation : public testing::TestWithParam<uint64_t> {};

INSTANTIATE_TEST_SUITE_P(SimulationSeeds, SqlSimulation, testing::Range<uint64_t>(1, 5),
                         testing::PrintToStringParamName());

TEST_P(SqlSimulation, AgreesWithTheModel) {
  ConfigureLog(LogLevel::kFatal, LogFormat::kText);
  SqlSimulator simulator(GetParam(), /*trace=*/false);
  simulator.Run(/*lives=*/8);
  EXPECT_GT(simulator.crashes(), 0);
}

}  // namespace
}  // namespace throngdb::simulation
