#pragma once

#include <vector>

#include "numerics/log_density.h"
#include "numerics/random.h"

namespace candlefit {

struct Estimate {
  double value, error;
};

// ln of the integral of `density`, by bridge sampling (Meng & Wong 1996) between its draws and a
// Gaussian. Each chain is a matrix with a draw in each column. First halves shape the Gaussian, and
// second halves enter the estimate.
Estimate log_evidence(const LogDensity& density, const std::vector<Matrix>& chains, Random& random);

}  // namespace candlefit
