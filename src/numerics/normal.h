// The standard normal distribution, one value at a time. Kernels use vector_math-inl.h.
#pragma once

#include <cmath>

#include "numerics/constants.h"

namespace candlefit {

inline double normal_log_density(double x) { return -0.5 * x * x - kLogSqrtTwoPi; }

inline double normal_density(double x) { return std::exp(normal_log_density(x)); }

inline double normal_cdf(double x) { return 0.5 * std::erfc(-x / std::numbers::sqrt2); }

double normal_quantile(double probability);

// A standard normal variable that exceeds a bound, however far out that is.
struct NormalTail {
  double log_mills_ratio;  // ln [Phi(-bound) / phi(bound)]
  double excess;           // of its mean over the bound
  double variance;

  explicit NormalTail(double bound);
};

double normal_log_cdf(double x);

}  // namespace candlefit
