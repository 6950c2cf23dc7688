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
  double earlier_seconds = 0;  // how much of those was spent before it resumed

  [[nodiscard]] double seconds() const { return mode_seconds + warm_up_seconds + sampling_seconds; }
};

struct SamplerState {
  SamplerRun run;
  EnsembleState ensemble;
};

// Keeps the sampler's state, so that a run can go on after an interruption. Each call of sample()
// is a stage of its own, known by its turn. A state that was reached under another density is
// noticed and not used.
class Checkpoints {
 public:
  virtual ~Checkpoints() = default;

  // The furthest saved state that this stage would pass through.
  virtual std::optional<SamplerState> begin_stage(const SamplerSettings& settings) = 0;
  [[nodiscard]] virtual bool wants(const SamplerRun& run, bool last) const = 0;
  virtual void save(const SamplerRun& run, const EnsembleState& ensemble) = 0;
};

// Says whether the draws are good enough to stop. The last call sees the final draws.
using StoppingRule = std::function<bool(const std::vector<Chain>&)>;

// Finds the mode, warms up, and samples until `enough` agrees or the draws reach their cap.
SamplerRun sample(const LogDensity& density, const Vector& start, const SamplerSettings& settings,
                  const StoppingRule& enough, Progress& progress,
                  Checkpoints* checkpoints = nullptr);

}  // namespace candlefit
