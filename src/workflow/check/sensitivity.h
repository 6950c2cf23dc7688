#pragma once

#include <string>
#include <vector>

#include "workflow/draws.h"

namespace candlefit {

// How a parameter's posterior responds as its prior is raised to a power (Kallioinen et al.,
// arXiv:2107.14054). Both figures are derivatives at a power of one, for a doubling of the power.
struct PriorSensitivity {
  std::string parameter;
  double mean_shift;                         // in posterior standard deviations
  double sd_change;                          // as a fraction
  double joint_mean_shift, joint_sd_change;  // as all priors but the nuisances' are scaled together
  bool at_bound;  // it presses against a bound of its prior, which scaling cannot move
  bool nuisance;  // its prior is a measurement, and is meant to set its width

  [[nodiscard]] bool matters() const;
};

std::vector<PriorSensitivity> prior_sensitivities(const Draws& draws, const Parameters& parameters);

}  // namespace candlefit
