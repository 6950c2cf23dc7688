#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "inference/sampler_settings.h"
#include "model/posterior.h"

namespace candlefit {

// A rank counts how many of this many thinned draws lie below the truth. A converged fit has at
// least four effective draws for each, so they are as good as independent.
inline constexpr int kRankDraws = 99;

inline constexpr const char* kLogLikelihoodName = "log_likelihood";

// How one fit did on one quantity.
struct Recovery {
  std::string name;
  double truth, mean, sd;
  double share_below;  // of all draws, below the truth
  int rank;
};

// One simulation and its fit.
struct Round {
  Index size = 0;
  int number = 0;
  std::string failure;  // empty if it gave a result
  std::vector<Recovery> recoveries;
};

// What stays the same in every round. Both models keep the priors that the template gave them.
struct Experiment {
  const Posterior& simulated;
  const Posterior& fitted;
  std::optional<std::map<Index, double>>
      truth;  // what the user fixed of it; unset: from the priors
  SamplerSettings sampler;

  // Throws an InputError if no round could work.
  void check() const;
  [[nodiscard]] Index template_size() const;
  // Depends on the seed, the size and the number alone. Any failure is recorded, not thrown.
  [[nodiscard]] Round run(Index size, int number) const;
};

}  // namespace candlefit
