#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "base/progress.h"
#include "inference/ensemble.h"
#include "inference/sampler_settings.h"

namespace candlefit {

// One try at sampling with one step size. All but the last were discarded for a divergence.
struct Attempt {
  double step_size = 0;
  int draws = 0;  // in each chain
  int divergences = 0;
};

struct SamplerRun {
  std::vector<Chain> chains;
  std::vector<Attempt> attempts;
  int warm_up_iterations = 0;  // in each chain
  std::int64_t gradients = 0;  // of the whole run, mode finding included
  double mode_seconds = 0, warm_up_seconds = 0, sampling_seconds = 0;
};

// Says whether the draws are good enough to stop. The last call sees the final draws.
using StoppingRule = std::function<bool(const std::vector<Chain>&)>;

// Finds the mode, warms up, and samples until `enough` agrees or the draws reach their cap.
SamplerRun sample(const LogDensity& density, const Vector& start, const SamplerSettings& settings,
                  const StoppingRule& enough, Progress& progress);

}  // namespace candlefit
