#pragma once

#include <string>
#include <vector>

#include "inference/diagnostics.h"
#include "inference/sampler.h"
#include "model/posterior.h"

namespace candlefit {

// A free parameter, or something derived from the parameters.
struct Quantity {
  Name name;
  std::optional<Index> parameter;  // unset if derived
};

struct Verdict {
  std::vector<std::string> failures;  // why the fit cannot be trusted
  std::vector<std::string> warnings;

  [[nodiscard]] bool converged() const { return failures.empty(); }
};

struct Fit {
  SamplerRun run;
  std::vector<Quantity> quantities;  // the free parameters, then the derived ones
  std::vector<Matrix> draws;         // for each quantity: draws x chains
  std::vector<Summary> summaries;    // for each quantity
  Matrix log_posterior;              // of the parameters themselves, not of their coordinates
  Verdict verdict;

  [[nodiscard]] Index draws_in_chain() const { return log_posterior.rows(); }
  [[nodiscard]] Index chains() const { return log_posterior.cols(); }
  // Every parameter's value at one draw. Draws are counted chain after chain.
  [[nodiscard]] Vector values_at(Index draw, const Parameters& parameters) const;
  // The same at up to `count` evenly spaced draws.
  [[nodiscard]] std::vector<Vector> thinned(Index count, const Parameters& parameters) const;
};

Fit fit_posterior(const Posterior& posterior, const SamplerSettings& settings, Progress& progress);

}  // namespace candlefit
