#pragma once

#include <optional>
#include <span>

#include "inference/evidence.h"
#include "inference/rank_band.h"
#include "workflow/calibrate/round.h"

namespace candlefit {

// How one quantity was recovered over the rounds that gave a result.
struct QuantityRecord {
  std::string name;
  Estimate bias;  // of the posterior mean
  double mean_sd;
  double pull_mean, pull_sd;
  double coverage_68, coverage_95;  // of the central intervals
  std::vector<int> cumulative_ranks;
  bool ranks_uniform = true;
};

// All the rounds of one sample size.
struct Assessment {
  Index size = 0;
  int rounds = 0;
  std::vector<Round> failed;
  std::vector<QuantityRecord> quantities;
  std::optional<RankBand> band;  // set if truths came from the priors
  std::vector<std::string> warnings;
  std::vector<std::string> failures;  // why the calibration failed

  Assessment(std::span<const Round> all, bool from_priors);

 private:
  void warn_of_low_coverage(int done);
  void test_ranks(int done);
};

}  // namespace candlefit
