#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/progress.h"
#include "inference/evidence.h"

namespace candlefit {

struct ComparedRun {
  std::string name;
  Estimate elpd{};             // the expected log predictive density, leaving one object out
  Estimate elpd_difference{};  // from the best run's
  double effective_parameters = 0;
  Vector pointwise_elpd, pareto_k;
  std::vector<std::string> unreliable_objects;  // whose Pareto k is too high
  Estimate log_evidence{};
  std::optional<Estimate> log_bayes_factor;  // against the best run; unset if it means nothing
  std::vector<std::string> unnormalised_priors;
};

struct Comparison {
  std::vector<std::string> objects;
  std::vector<ComparedRun> runs;  // best first
  std::string verdict;
  std::vector<std::string> warnings;
  std::vector<std::string> failures;  // estimates that cannot be trusted
};

// Refuses runs whose likelihoods describe different data. With a `folder`, also writes
// comparison.json and pointwise.csv there.
Comparison compare_runs(const std::vector<std::string>& runs,
                        const std::optional<std::filesystem::path>& folder, std::uint64_t seed,
                        Progress& progress);

}  // namespace candlefit
