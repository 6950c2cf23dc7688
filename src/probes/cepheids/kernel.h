// The Cepheid likelihood on the vector path: its data layout and its entry point. Periods are
// log10(P / pivot) throughout.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "model/prior.h"
#include "numerics/lane_sums.h"
#include "probes/object_terms.h"

namespace candlefit::cepheids {

// A few stars. Places beyond the last of a batch repeat it, and have present = 0.
struct alignas(64) Block {
  std::array<double, kMaxLanes> present, period, period_variance, magnitude, error_variance,
      metallicity;
};

// Stars that share a host and a photometric system.
struct Batch {
  int host, system;
  bool limited, soft_limit;
  std::size_t first_star;  // in the kernel's order
  int count;
  std::vector<Block> blocks;
};

struct KernelData {
  std::vector<Batch> batches;
  bool outliers = false;
  bool population = false;  // of periods
  Interval period_range;
};

// The kernel's inputs, or the gradient by them.
template <class Number>
struct BatchTerms {
  Number level;  // the apparent magnitude at the pivot period and [O/H] = 0
  Number slope, mean_period, limit, limit_width;
};
template <class Number>
struct SharedTerms {
  Number metallicity, scatter_variance, period_variance;
  Number outlier_fraction, outlier_inflation;  // the latter of the variance
};
struct Coefficients {
  std::vector<BatchTerms<double>> batches;
  SharedTerms<double> shared{};
};

// Returns the log-likelihood, or NaN, and sets `gradient`. Also fills `terms`, unless that is null.
double evaluate_stars(const KernelData& data, const Coefficients& coefficients,
                      Coefficients& gradient, ObjectTerms* terms);

}  // namespace candlefit::cepheids
