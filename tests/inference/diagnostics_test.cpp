#include "inference/diagnostics.h"

#include <gtest/gtest.h>

#include "numerics/random.h"

namespace candlefit {
namespace {

// Stationary chains of unit variance whose neighbouring draws have this correlation.
Matrix autoregressive(Index draws, Index chains, double correlation) {
  Random random(11);
  Matrix values(draws, chains);
  for (Index chain = 0; chain < chains; ++chain) {
    double value = random.normal();
    for (double& draw : values.col(chain)) {
      draw = value = correlation * value + std::sqrt(1 - square(correlation)) * random.normal();
    }
  }
  return values;
}

Summary summary_of_draws(const Matrix& draws) { return summarise({&draws, 1})[0]; }

}  // namespace

TEST(Diagnostics, EssOfAnAutoregressiveChainIsExact) {
  for (const double correlation : {-0.3, 0.0, 0.8}) {
    const Summary summary = summary_of_draws(autoregressive(50'000, 4, correlation));
    const double ess = 200'000 * (1 - correlation) / (1 + correlation);
    // The estimate's own error is about sqrt(4 lags / draws), which is at most 2.5% here.
    EXPECT_NEAR(summary.ess_bulk / ess, 1, 0.08);
    EXPECT_NEAR(summary.mcse * std::sqrt(ess), 1, 0.04);
    EXPECT_TRUE(summary.converged());
  }
}

TEST(Diagnostics, BadChainsNeverReadAsConverged) {
  const Matrix good = autoregressive(1000, 4, 0);
  ASSERT_TRUE(summary_of_draws(good).converged());
  const auto converged_after = [&](auto spoil) {
    Matrix draws = good;
    spoil(draws);
    return summary_of_draws(draws).converged();
  };
  EXPECT_FALSE(converged_after([](Matrix& m) { m.col(0).array() += 0.7; }));
  EXPECT_FALSE(converged_after([](Matrix& m) { m.col(0) *= 2; }));
  EXPECT_FALSE(converged_after([](Matrix& m) { m.colwise() += Vector::LinSpaced(1000, 0, 1); }));
  EXPECT_FALSE(converged_after([](Matrix& m) { m.setConstant(0.3); }));
  EXPECT_FALSE(converged_after([](Matrix& m) { m(500, 2) = kNaN; }));
  EXPECT_FALSE(converged_after([](Matrix& m) { m(500, 2) = kInfinity; }));
  EXPECT_FALSE(converged_after([](Matrix& m) { m = m.topRows(3).eval(); }));
}

TEST(Diagnostics, OneStuckChainAmongManyIsCaught) {
  Matrix draws = autoregressive(1000, 200, 0);
  draws.col(17).setConstant(0.6);
  EXPECT_FALSE(summary_of_draws(draws).converged());
}

}  // namespace candlefit
