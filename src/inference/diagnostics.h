// Summaries and convergence diagnostics of Vehtari et al. 2021 (arXiv:1903.08008).
#pragma once

#include <span>
#include <vector>

#include "inference/transition.h"
#include "numerics/constants.h"
#include "numerics/linear_algebra.h"

namespace candlefit {

// Diagnostics are NaN where they mean nothing: with a draw that is not finite, with a chain that
// stands still for half of its length, or with fewer than four draws in a chain.
struct Summary {
  static constexpr double kMaxRhat = 1.01;
  static constexpr double kMinEss = 400;

  double mean = kNaN, sd = kNaN;
  double q025 = kNaN, q16 = kNaN, median = kNaN, q84 = kNaN, q975 = kNaN;
  double mcse = kNaN;  // of the mean
  double ess_bulk = kNaN, ess_tail = kNaN;
  double rhat = kNaN;  // rank-normalised and split; the larger of the plain and the folded

  [[nodiscard]] bool converged() const {
    return rhat <= kMaxRhat && ess_bulk >= kMinEss && ess_tail >= kMinEss;
  }
};

// One summary for each quantity. Every matrix is draws x chains, and all have the same shape.
std::vector<Summary> summarise(std::span<const Matrix> quantities);

// The energy Bayesian fraction of missing information of one chain (arXiv:1604.00695).
double energy_bfmi(std::span<const Transition> transitions);

}  // namespace candlefit
