#pragma once

#include <gtest/gtest.h>

#include "inference/diagnostics.h"
#include "inference/sampler.h"

namespace candlefit {

// Tests allow this many Monte Carlo errors. One honest comparison in 150,000 exceeds it, and
// they make about 3,000.
inline constexpr double kErrorsAllowed = 4.5;

// Tails too heavy for the first thousand draws to converge.
inline double cauchy_target(const Vector& x, Vector& gradient) {
  gradient = -2 * x.array() / (1 + x.array().square());
  return -x.array().square().log1p().sum();
}

inline SamplerRun sample_exactly(int draws, const LogDensity& density, const Vector& start) {
  Progress silent;
  return sample(
      density, start, {.seed = 7, .chains = 4, .draws = draws},
      [](const std::vector<Chain>&) { return true; }, silent);
}

template <class Statistic>
Summary summary_of(const SamplerRun& run, Statistic statistic) {
  Matrix draws(run.chains[0].positions.size(), run.chains.size());
  for (Index chain = 0; chain < draws.cols(); ++chain) {
    for (Index draw = 0; draw < draws.rows(); ++draw) {
      draws(draw, chain) = statistic(run.chains[chain].positions[draw]);
    }
  }
  return summarise({&draws, 1})[0];
}

// `largest_error` keeps a chain that barely moves from passing on its large error.
template <class Statistic>
void expect_mean(const SamplerRun& run, Statistic statistic, double exact, double largest_error) {
  const Summary summary = summary_of(run, statistic);
  EXPECT_LT(summary.mcse, largest_error);
  EXPECT_NEAR(summary.mean, exact, kErrorsAllowed * summary.mcse);
}

}  // namespace candlefit
