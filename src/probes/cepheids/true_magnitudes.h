// What a fit says about each star, in a galaxy or in the Milky Way.
#pragma once

#include <array>
#include <functional>

#include "model/probe.h"

namespace candlefit::cepheids {

// A star's true (absolute, apparent) magnitude given the parameters, the latter in the reference
// photometric system.
struct TrueMagnitudes {
  Eigen::Vector2d mean;
  Eigen::Matrix2d covariance;
};

// Those of one star if it is ordinary and if it is an outlier.
struct StarState {
  std::array<TrueMagnitudes, 2> cases;
  double outlier_probability;
  double residual;  // observed minus predicted, in magnitudes
  double line;      // the galaxy's relation at the measured period, for [O/H] = 0
};

using StarStates = std::function<std::vector<StarState>(const Vector& values)>;

// Adds columns of posterior means and standard deviations to `table`.
void describe_stars(const StarStates& states, const DrawSource& draws, DataTable& table);

// One draw for each star, in columns whose names start with `prefix`.
DataTable draw_true_magnitudes(const std::vector<StarState>& states, const std::string& prefix,
                               Random& random);

}  // namespace candlefit::cepheids
