#pragma once

#include "numerics/linear_algebra.h"
#include "probes/supernovae/curve.h"

namespace candlefit::supernovae {

// A selection curve S of the reported magnitude, seen against the true magnitude y: w(y).
struct BlurredCurve {
  Curve curve = Curve::cdf;
  double cut = 0, width = 1, shape = 0;
  double noise_variance = 0;  // of the reported magnitude about the true one

  struct Value {
    double log;
    Eigen::Vector4d slopes;  // of the logarithm, by cut, width, shape and noise_variance
  };
  [[nodiscard]] Value at(double magnitude) const;

  // Where it is highest: far on the bright side for a cdf.
  [[nodiscard]] double summit() const;
  // Magnitudes over which it changes much.
  [[nodiscard]] double scale() const;
};

// Maps all magnitudes onto (0, 1), most finely around a curve's cut.
struct MagnitudeGrid {
  double centre, reach;  // half of the grid lies within `reach` of the centre

  static MagnitudeGrid around(const BlurredCurve& curve) { return {curve.cut, 4 * curve.scale()}; }

  [[nodiscard]] double place_of(double magnitude) const {
    return 0.5 + 0.5 * (magnitude - centre) / (reach + std::abs(magnitude - centre));
  }
  [[nodiscard]] double magnitude_at(double place) const {
    return centre + reach * (2 * place - 1) / (1 - std::abs(2 * place - 1));
  }
};

}  // namespace candlefit::supernovae
