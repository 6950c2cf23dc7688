#pragma once

#include <map>
#include <optional>
#include <set>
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
class Experiment {
 public:
  // `truth` is what the user fixed of it; unset, truths come from the priors. Throws an InputError
  // if no round could work. The posteriors must outlive it.
  Experiment(const Posterior& simulated, const Posterior& fitted,
             std::optional<std::map<Index, double>> truth, const SamplerSettings& sampler);

  [[nodiscard]] Index template_size() const { return template_size_; }
  // Depends on the seed, the size and the number alone. Any failure is recorded, not thrown.
  [[nodiscard]] Round run(Index size, int number) const;

 private:
  [[nodiscard]] Vector draw_truth(Random& random) const;

  const Posterior& simulated_;
  const Posterior& fitted_;
  std::optional<std::map<Index, double>> truth_;
  SamplerSettings sampler_;
  Index template_size_ = 0;
  std::vector<std::vector<Index>>
      counterparts_;  // for each probe: each simulated object's index in the fitted one
  std::set<std::string> incomparable_;  // names that the two models use differently
};

}  // namespace candlefit
