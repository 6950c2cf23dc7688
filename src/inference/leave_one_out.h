#pragma once

#include <vector>

#include "numerics/constants.h"
#include "numerics/linear_algebra.h"

namespace candlefit {

// Pareto-smoothed importance sampling for leaving one object out (Vehtari et al.,
// arXiv:1507.02646). It takes the object's log-likelihood one draw at a time, and keeps only the
// tail that is smoothed.
class LeaveOneOut {
 public:
  struct Result {
    double elpd;      // ln p(object | all the others)
    double lpd;       // ln p(object | all, itself included)
    double pareto_k;  // infinite if the tail is too short to fit
  };

  explicit LeaveOneOut(Index draws);

  void add(double log_likelihood);
  [[nodiscard]] Result result() const;

  // Above this, an estimate from so many draws cannot be trusted.
  static double pareto_limit(Index draws);

 private:
  struct LogTotal {
    double peak = -kInfinity;
    double scaled = 0;

    void add(double log_term);
    [[nodiscard]] double value() const;
  };

  Index draws_;
  std::size_t kept_;
  std::vector<double> largest_;  // a heap of log weights: the tail, and the one below it
  LogTotal other_weights_, likelihoods_;
};

}  // namespace candlefit
