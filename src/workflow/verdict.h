#pragma once

#include "workflow/fit.h"

namespace candlefit {

// Whether the draws can be trusted, and what the user should know about them.
Verdict judge(const Fit& fit, const Parameters& parameters);

// The bounds of its prior that a parameter's draws press against, lower first.
std::vector<double> pressed_bounds(const Matrix& draws, const Parameter& parameter);

// Transitions that were cut off at kMaxTreeDepth.
int count_deepest_trees(const SamplerRun& run);

}  // namespace candlefit
