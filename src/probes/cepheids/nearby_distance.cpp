#include "probes/cepheids/nearby_distance.h"

#include "cosmology/cosmology.h"

namespace candlefit::cepheids {

double distance_measure_rate(bool parallax) { return (parallax ? -1 : 1) / kMagnitudesPerLog; }

double distance_measure(double modulus, bool parallax) {
  return std::exp(distance_measure_rate(parallax) * (modulus - 10));
}

DistanceMatch::DistanceMatch(const NearbyStar& star, bool parallax, double photometric,
                             double variance) {
  const double rate = distance_measure_rate(parallax);
  const double expected = distance_measure(photometric, parallax) / star.distance_error;
  const double measured = star.distance / star.distance_error;

  // Find the peak of the integrand by Gauss-Newton steps, from the two Gaussians' product.
  double centre = 0;
  if (measured > 0) {
    const double weight = square(rate * measured);
    centre = weight * std::log(measured / expected) / rate / (weight + 1 / variance);
  }
  double precision = 0;
  for (int step = 0; step < 3; ++step) {
    const double value = expected * std::exp(rate * centre);
    precision = 1 / variance + rate * rate * value * std::max(value, 2 * value - measured);
    centre += (rate * value * (measured - value) - centre / variance) / precision;
  }

  // The trapezoid rule converges exponentially for a smooth peak.
  constexpr int kNodes = 32;
  const double spacing = 0.6 / std::sqrt(precision);
  using Nodes = Eigen::Array<double, kNodes, 1>;
  const Nodes shifts = centre + spacing * Nodes::LinSpaced(-0.5 * (kNodes - 1), 0.5 * (kNodes - 1));
  const Nodes exponents =
      -0.5 * (shifts.square() / variance + (measured - expected * (rate * shifts).exp()).square());
  const double peak = exponents.maxCoeff();
  const Nodes weights = (exponents - peak).exp();
  const double sum = weights.sum();
  log_likelihood = peak + std::log(sum * spacing / (std::sqrt(variance) * star.distance_error)) -
                   2 * kLogSqrtTwoPi;
  shift = (weights * shifts).sum() / sum;
  shift_squared = (weights * shifts.square()).sum() / sum;
}

}  // namespace candlefit::cepheids
