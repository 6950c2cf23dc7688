#pragma once

#include <string>
#include <vector>

#include "inference/diagnostics.h"
#include "inference/sampler.h"
#include "model/posterior.h"
#include "workflow/draws.h"

namespace candlefit {

struct Verdict {
  std::vector<std::string> failures;  // why the fit cannot be trusted
  std::vector<std::string> warnings;

  [[nodiscard]] bool converged() const { return failures.empty(); }
};

struct Fit : Draws {
  SamplerRun run;
  std::vector<Summary> summaries;  // for each quantity
  Matrix log_posterior;            // of the parameters themselves, not of their coordinates
  Verdict verdict;
};

Fit fit_posterior(const Posterior& posterior, const SamplerSettings& settings, Progress& progress,
                  Checkpoints* checkpoints = nullptr);

}  // namespace candlefit
