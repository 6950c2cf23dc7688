#pragma once

#include <string>
#include <vector>

#include "workflow/draws.h"

namespace candlefit {

// How a parameter's posterior responds as its prior is raised to a power (Kallioinen et al.,
// arXiv:2107.14054). Both figures are derivatives at a power of one, for a doubling of the power.
struct PriorSensitivity {
  std::string parameter;
  double mean_shift;  // in posterior standard deviations
  double sd_change;   // as a fraction
  bool nuisance;      // its prior is a measurement, and is meant to matter

  [[nodiscard]] bool matters() const;
};

std::vector<PriorSensitivity> prior_sensitivities(const Draws& draws, const Parameters& parameters);

}  // namespace candlefit
