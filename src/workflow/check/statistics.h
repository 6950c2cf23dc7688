// Test statistics, written once for every probe, and their tail probabilities under replication.
#pragma once

#include <string>
#include <vector>

#include "model/probe.h"

namespace candlefit {

struct Statistic {
  std::string group;    // empty: the whole sample
  std::string name;     // "scatter of the Hubble residuals"
  std::string if_high;  // what a value above the replicates' means, in plain words
  std::string if_low;
};

// Gives the values of a fixed list of statistics. If `names` is not null, the list goes there.
Vector residual_statistics(const Residuals& residuals, const Groups& groups,
                           std::vector<Statistic>* names);
// Of the measurements themselves, for when the parameters are not known.
Vector measurement_statistics(const Observations& observed, const Matrix& measured,
                              std::vector<Statistic>* names);

struct StatisticTest {
  std::string probe;
  Statistic statistic;
  double observed, replicated, replicated_sd;  // medians over the draws, and half the 68% interval
  double tail_probability;                     // that a replicate is at least as large
  bool failed;

  [[nodiscard]] std::string sentence() const;
};

// Each matrix is statistics x draws. Statistics that the data cannot have are left out.
std::vector<StatisticTest> test_statistics(const std::string& probe,
                                           const std::vector<Statistic>& names,
                                           const Matrix& observed, const Matrix& replicated);

}  // namespace candlefit
