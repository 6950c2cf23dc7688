#pragma once

#include "workflow/fit.h"

namespace candlefit {

// Whether the draws can be trusted, and what the user should know about them.
Verdict judge(const Fit& fit, const Parameters& parameters);

// Transitions that were cut off at kMaxTreeDepth.
int count_deepest_trees(const SamplerRun& run);

}  // namespace candlefit
