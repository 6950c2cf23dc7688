#pragma once

#include "model/prior.h"
#include "numerics/normal.h"

namespace candlefit {

// How one unbounded coordinate stands for one parameter within its support.
struct Axis {
  struct Point {
    double value = 0;
    double slope = 1;  // d value / d coordinate
    double log_jacobian = 0;
    double log_jacobian_slope = 0;
  };

  Interval support;
  // With one bound, the coordinate is the logarithm of the distance from it up to about here, and
  // linear beyond. A Gaussian tail makes a wall in the logarithm, where trajectories diverge.
  double knee = kInfinity;

  [[nodiscard]] Point at(double coordinate) const {
    if (support.bounded()) {
      // The normal CDF, unlike the logistic, gives a parameter near its bound Gaussian tails.
      return {support.lower + support.width() * normal_cdf(coordinate),
              support.width() * normal_density(coordinate),
              std::log(support.width()) + normal_log_density(coordinate), -coordinate};
    }
    if (support == Interval{}) return {coordinate};
    const Point away = from_bound(coordinate);
    if (support.lower > -kInfinity)
      return {support.lower + away.value, away.slope, away.log_jacobian, away.log_jacobian_slope};
    return {support.upper - away.value, -away.slope, away.log_jacobian, away.log_jacobian_slope};
  }

  [[nodiscard]] double coordinate_of(double value) const {
    if (support.bounded()) return normal_quantile((value - support.lower) / support.width());
    if (support == Interval{}) return value;
    const double distance =
        support.lower > -kInfinity ? value - support.lower : support.upper - value;
    if (knee == kInfinity) return std::log(distance);
    return distance / knee + std::log(-std::expm1(-distance / knee));
  }

 private:
  [[nodiscard]] Point from_bound(double coordinate) const {
    if (knee == kInfinity) {
      const double distance = std::exp(coordinate);
      return {distance, distance, coordinate, 1};
    }
    const double softplus = std::max(coordinate, 0.0) + std::log1p(std::exp(-std::abs(coordinate)));
    const double logistic = std::exp(coordinate - softplus);
    return {knee * softplus, knee * logistic, std::log(knee) + coordinate - softplus, 1 - logistic};
  }
};

}  // namespace candlefit
