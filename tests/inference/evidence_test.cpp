#include "inference/evidence.h"

#include <gtest/gtest.h>

#include "inference/leave_one_out.h"
#include "numerics/normal.h"
#include "support/average.h"

namespace candlefit {

// Skewed: each coordinate is the logarithm of a Gamma(2) variable, so the integral is exactly 1.
TEST(Evidence, IsUnbiasedWithAnHonestError) {
  const auto density = [](const Vector& x, Vector& gradient) {
    gradient = 2 - x.array().exp();
    return (2 * x.array() - x.array().exp()).sum();
  };
  Random random(13);
  const Average pulls(100, [&] {
    std::vector<Matrix> chains(4, Matrix(10, 200));
    for (Matrix& chain : chains) {
      for (double& x : chain.reshaped())
        x = std::log(-std::log(random.uniform() * random.uniform()));
    }
    const auto [value, error] = log_evidence(density, chains, random);
    return Eigen::ArrayXd(Eigen::Array2d(value / error, square(value / error) - 1));
  });
  EXPECT_LT(pulls.largest_pull(), 3.5);
}

// For n values from N(mean, 1) under a flat prior, the others predict one as N(their mean, n / (n -
// 1)).
TEST(LeaveOneOut, MatchesTheExactPredictiveDensity) {
  constexpr double kCount = 10;
  constexpr Index kDraws = 100'000;
  Random random(14);
  for (const double residual : {0.0, 1.0, 2.5}) {
    LeaveOneOut stream(kDraws);
    for (Index k = 0; k < kDraws; ++k)
      stream.add(normal_log_density(residual + random.normal() / std::sqrt(kCount)));
    const double sd = std::sqrt(kCount / (kCount - 1));
    // The weights' relative spread is at most 1.3, so this is four Monte Carlo errors.
    EXPECT_NEAR(stream.result().elpd, normal_log_density(residual * sd) - std::log(sd), 0.017);
    EXPECT_LT(stream.result().pareto_k, 0.5);
  }
}

TEST(LeaveOneOut, FlagsAnObjectThatTheFitLeansOn) {
  Random random(15);
  LeaveOneOut alone(4000);  // the only measurement of its mean
  LeaveOneOut ignored(4000);
  for (int k = 0; k < 4000; ++k) {
    alone.add(normal_log_density(random.normal()));
    ignored.add(-3);
  }
  EXPECT_GT(alone.result().pareto_k, LeaveOneOut::pareto_limit(4000));
  EXPECT_NEAR(ignored.result().elpd, -3, 1e-12);
  EXPECT_EQ(ignored.result().pareto_k, 0);
}

}  // namespace candlefit
