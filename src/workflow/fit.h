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

// How a Correction was applied. What was not needed is NaN.
struct CorrectionReport {
  CorrectionMethod method;
  double spread = kNaN;                                  // of the log weights that sampling left
  double pareto_k = kNaN, effective_draws = kNaN;        // of those weights, if they were applied
  std::vector<std::pair<std::string, double>> errors{};  // Monte Carlo errors of posterior means
};

struct Fit : Draws {
  SamplerRun run;
  std::vector<Summary> summaries;  // for each quantity
  Matrix log_posterior;            // of the parameters themselves, not of their coordinates
  Verdict verdict;
  std::optional<CorrectionReport> correction;
  std::vector<Audit::Figures> audit;
};

Fit fit_posterior(const Posterior& posterior, const SamplerSettings& settings, Progress& progress,
                  Checkpoints* checkpoints = nullptr);

// The steps of that, with this in place of the probes' likelihood. The first throws an InputError
// if there is nowhere to start.
Vector start_of(const Posterior& posterior, const Term& likelihood);
Fit sample_posterior(const Posterior& posterior, const Term& likelihood,
                     const SamplerSettings& settings, Progress& progress, Checkpoints* checkpoints);
// Sets all the rest from fit.run.
void describe_draws(Fit& fit, const Parameters& parameters);

}  // namespace candlefit
