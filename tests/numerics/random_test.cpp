#include "numerics/random.h"

#include <gtest/gtest.h>

#include "numerics/normal.h"

namespace candlefit {

TEST(Random, StreamsRepeatAndDifferByEveryPartOfTheirName) {
  const double first = Random(1, Purpose::chain, 0).uniform();
  EXPECT_EQ(first, Random(1, Purpose::chain, 0).uniform());
  EXPECT_NE(first, Random(1, Purpose::chain, 1).uniform());
  EXPECT_NE(first, Random(1, Purpose::truth, 0).uniform());
  EXPECT_NE(first, Random(1 + (std::uint64_t{1} << 32U), Purpose::chain, 0).uniform());
}

TEST(Random, TruncatedNormalHasTheExactMean) {
  constexpr int kDraws = 100'000;
  Random random(3);
  for (const double bound : {-2.0, -0.1, 0.0, 1.5, 30.0}) {
    const double mean = normal_density(bound) / normal_cdf(-bound);
    const double variance = 1 + bound * mean - mean * mean;
    double sum = 0;
    for (int k = 0; k < kDraws; ++k) sum += random.normal_above(bound);
    EXPECT_NEAR(sum / kDraws, mean, 4 * std::sqrt(variance / kDraws)) << bound;
  }
}

}  // namespace candlefit
