// How one unbounded coordinate stands for one parameter within its support.
#pragma once

#include "model/prior.h"
#include "numerics/normal.h"

namespace candlefit {

struct AxisPoint {
  double value = 0;
  double slope = 1;  // d value / d coordinate
  double log_jacobian = 0;
  double log_jacobian_slope = 0;
};

inline AxisPoint point_on_axis(double coordinate, const Interval& support) {
  if (support.bounded()) {
    // The normal CDF, unlike the logistic, gives a parameter near its bound Gaussian tails.
    return {support.lower + support.width() * normal_cdf(coordinate),
            support.width() * normal_density(coordinate),
            std::log(support.width()) + normal_log_density(coordinate), -coordinate};
  }
  if (support == Interval{}) return {coordinate};
  const bool from_below = support.lower > -kInfinity;
  const double step = from_below ? std::exp(coordinate) : -std::exp(coordinate);
  return {(from_below ? support.lower : support.upper) + step, step, coordinate, 1};
}

inline double coordinate_of(double value, const Interval& support) {
  if (support.bounded()) return normal_quantile((value - support.lower) / support.width());
  if (support.lower > -kInfinity) return std::log(value - support.lower);
  return support.upper < kInfinity ? std::log(support.upper - value) : value;
}

}  // namespace candlefit
