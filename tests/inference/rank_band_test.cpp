#include "inference/rank_band.h"

#include <gtest/gtest.h>

#include "numerics/normal.h"
#include "numerics/random.h"

namespace candlefit {
namespace {

// How often the ranks of truths from N(shift, 1), in a posterior N(0, 1), leave the band.
double alarm_rate(int count, double shift, int trials) {
  const RankBand band(count, 100, 0.05);
  Random random(12);
  std::vector<int> ranks(count);
  int alarms = 0;
  for (int trial = 0; trial < trials; ++trial) {
    for (int& rank : ranks)
      rank = std::min(99, static_cast<int>(100 * normal_cdf(shift + random.normal())));
    alarms += band.holds(cumulative_ranks(ranks, 100)) ? 0 : 1;
  }
  return static_cast<double>(alarms) / trials;
}

}  // namespace

// 20,000 trials measure the rate to 0.0015, and whole counts keep it a little under its goal.
TEST(RankBand, HasItsStatedFalseAlarmRateAndCatchesABias) {
  EXPECT_NEAR(alarm_rate(60, 0, 20'000), 0.05, 0.007);
  EXPECT_NEAR(alarm_rate(500, 0, 20'000), 0.05, 0.007);
  EXPECT_GT(alarm_rate(500, 0.25, 500), 0.98);
}

}  // namespace candlefit
