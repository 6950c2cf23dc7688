#pragma once

#include <array>
#include <functional>
#include <optional>

#include "numerics/formula.h"
#include "probes/supernovae/component.h"
#include "probes/supernovae/varying.h"

namespace candlefit::supernovae {

// Scatter in x1 and c is counted in magnitudes at these usual slopes.
inline constexpr double kUsualAlpha = 0.14;
inline constexpr double kUsualBeta = 3.1;

// A parameter as a formula, or its value as a constant one.
using ValueOf = std::function<Formula(Index parameter)>;

// The distribution of true (mB, x1, c) about MB + mu.
struct Population {
  // The second population of stretch: supernovae that decline fast.
  struct Fast {
    Index alpha, magnitude, mean, width;
    Varying fraction;
  };

  Colour colour;
  Index alpha, beta;
  Varying scatter, stretch_width, colour_width, stretch_mean, colour_mean;
  Varying skew, dust_tau, dust_beta;
  std::optional<Index> colour_share, stretch_share, smearing_growth;  // of the scatter
  std::optional<std::array<Index, 3>> rho;                            // (MB, x1), (MB, c), (x1, c)
  std::optional<Fast> fast;
  Grid grid;  // of the corners at which anything differs

  // `groups` are the names of the groups of surveys.
  Population(const Settings& settings, const std::vector<std::string>& groups,
             Parameters& parameters);

  // False if the correlations contradict each other.
  [[nodiscard]] bool is_possible(const Vector& values) const;
  [[nodiscard]] Mixture<Formula> at(Corner corner, const ValueOf& value) const;

 private:
  [[nodiscard]] Component<Formula> component(Corner corner, const Formula& slope,
                                             const Formula& mean, const Formula& width,
                                             const ValueOf& value) const;
};

}  // namespace candlefit::supernovae
