#pragma once

#include <memory>
#include <vector>

#include "model/parameters.h"
#include "model/probe.h"
#include "numerics/log_density.h"

namespace candlefit {

// The usual reasons why values within their ranges have no likelihood.
inline constexpr const char* kImpossibleHint =
    "look for a width of zero, correlations that contradict each other, or a cosmology in which "
    "the data's redshifts are never reached";

// Named parameters with priors, and a sum of probes.
struct Posterior {
  Parameters parameters;
  std::vector<std::unique_ptr<Probe>> probes;

  [[nodiscard]] bool has_the_probes_of(const Posterior& other) const;

  [[nodiscard]] Term log_prior() const;
  [[nodiscard]] Term log_likelihood() const;
  // Both together, in Coordinates(parameters). It refers to the probes, which must outlive it.
  [[nodiscard]] LogDensity log_density() const { return log_density(log_likelihood()); }
  // With this in place of the probes' likelihood.
  [[nodiscard]] LogDensity log_density(Term likelihood) const;
};

}  // namespace candlefit
