#pragma once

#include "numerics/log_density.h"

namespace candlefit {

// A Gaussian approximation: position = centre + factor * (standard normal).
struct Ellipsoid {
  Vector centre;
  Matrix factor;  // lower triangular
};

// Climbs from `start`, where the density must be finite, to a mode, and measures the curvature
// there. Always gives a usable answer: flat or wrongly curved directions get a finite width.
Ellipsoid find_mode(const LogDensity& density, const Vector& start);

}  // namespace candlefit
