#include "numerics/pareto.h"

#include <algorithm>
#include <cmath>

#include "numerics/constants.h"

namespace candlefit {

Pareto::Pareto(const Eigen::ArrayXd& ascending) {
  const auto count = static_cast<double>(ascending.size());
  const Index points = 30 + static_cast<Index>(std::sqrt(count));
  const double quartile = ascending[std::lround(count / 4) - 1];
  const auto shape_at = [&](double rate) { return (1 - rate * ascending).log().mean(); };
  Eigen::ArrayXd rates(points);
  Eigen::ArrayXd profile(points);
  for (Index j = 0; j < points; ++j) {
    const double spread = std::sqrt(static_cast<double>(points) / (static_cast<double>(j) + 0.5));
    rates[j] = 1 / ascending.maxCoeff() + (1 - spread) / (3 * quartile);
    const double k = shape_at(rates[j]);
    profile[j] = count * (std::log(-rates[j] / k) - k - 1);
  }
  const Eigen::ArrayXd weights = (profile - profile.maxCoeff()).exp();
  const double rate = (weights * rates).sum() / weights.sum();
  const double k = shape_at(rate);
  scale = -k / rate;
  shape = (count * k + 5) / (count + 10);  // ten draws' worth of prior at 0.5
}

double Pareto::quantile(double probability) const {
  return scale * std::expm1(-shape * std::log1p(-probability)) / shape;
}

Index tail_size(Index weights) {
  const auto count = static_cast<double>(weights);
  return static_cast<Index>(std::ceil(std::min(0.2 * count, 3 * std::sqrt(count))));
}

double tail_shape(Vector weights) {
  const Index tail = tail_size(weights.size());
  if (tail < 5 || !weights.allFinite()) return kInfinity;
  std::partial_sort(weights.begin(), weights.begin() + tail + 1, weights.end(), std::greater());
  if (weights[0] - weights[tail] <= 1e-9 * weights[0]) return 0;
  return Pareto(weights.head(tail).reverse().array() - weights[tail]).shape;
}

}  // namespace candlefit
