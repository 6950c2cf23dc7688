#pragma once

#include <string>
#include <vector>

#include "base/progress.h"
#include "model/posterior.h"
#include "workflow/check/sensitivity.h"
#include "workflow/check/statistics.h"

namespace candlefit {

// An object whose residual stands out from those of its replicates.
struct Misfit {
  std::string probe, object, residual;
  double sigmas;
};

// Real data against replicates from the posterior, or from the priors.
struct Check {
  static constexpr Index kReplicates = 2000;

  Index replicates = 0;
  std::vector<StatisticTest> tests;
  std::vector<NamedTable> examples;  // for each probe: the data beside a few replicates
  std::vector<Misfit> worst;
  std::vector<PriorSensitivity> sensitivities;

  [[nodiscard]] std::vector<std::string> failures() const;
};

Check check_posterior(const Posterior& posterior, const Draws& draws, std::uint64_t seed,
                      Progress& progress);
Check check_priors(const Posterior& posterior, std::uint64_t seed, Progress& progress);

}  // namespace candlefit
