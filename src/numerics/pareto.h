#pragma once

#include "numerics/linear_algebra.h"

namespace candlefit {

// A generalised Pareto distribution, by the estimator of Zhang & Stephens 2009.
struct Pareto {
  double shape, scale;

  explicit Pareto(const Eigen::ArrayXd& ascending);

  [[nodiscard]] double quantile(double probability) const;
};

// How many of so many importance weights make up their tail (arXiv:1507.02646).
Index tail_size(Index weights);

// The Pareto shape of that tail. Above 0.7, averages with these weights cannot be trusted.
// Infinite if there are too few to tell.
double tail_shape(Vector weights);

}  // namespace candlefit
