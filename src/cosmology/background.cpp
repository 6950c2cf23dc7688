#include "cosmology/background.h"

#include <boost/math/quadrature/gauss.hpp>

namespace candlefit {

Background::Background(const Cosmology& cosmology, const Vector& values, std::optional<Index> extra)
    : indices_{cosmology.matter,    cosmology.equation_of_state, cosmology.evolution,
               cosmology.curvature, cosmology.hubble_constant,   extra} {
  constexpr std::array<double, kSlopes> kDefaults = {0, -1, 0, 0, kFiducialH0, 0};
  for (int k = 0; k < kSlopes; ++k) {
    const std::optional<Index> index = indices_[k];
    numbers_[k] = Dual(index ? values[*index] : kDefaults[k], kSlopes, k);
  }
  dark_ = 1 - matter() - curvature();
  dark_power_ = 1 + 3 * (numbers_[1] + evolution());
}

void Background::add_radiation(const Dual& density) {
  radiation_ += density;
  dark_ -= density;
}

Background::Dual Background::radial(double from, double to) const {
  using Rule = boost::math::quadrature::gauss<double, 6>;
  // Dark energy can fade within 0.2 in ln(1 + z) nearby; further back all is smooth.
  Dual sum(0);
  for (double start = from; start < to;) {
    const double end = std::min(to, 1.5 * start + 0.25);
    const double half = 0.5 * (end - start);
    for (std::size_t k = 0; k < Rule::abscissa().size(); ++k) {
      const double step = half * Rule::abscissa()[k];
      sum +=
          half * Rule::weights()[k] * (horizon(start + half - step) + horizon(start + half + step));
    }
    start = end;
  }
  return sum;
}

Background::Dual Background::transverse(const Dual& radial) const {
  if (!indices_[3]) return radial;
  const Dual bend = curvature() * radial * radial;
  if (std::abs(bend.value()) < 1e-3) return radial * (1 + bend / 6 * (1 + bend / 20));
  if (bend > 0) return radial * sinh(sqrt(bend)) / sqrt(bend);
  const Dual angle = sqrt(-bend);
  // At the antipode of a closed universe the distance vanishes.
  return angle < std::numbers::pi ? Dual(radial * sin(angle) / angle) : Dual(kNaN);
}

void Background::add_slopes(const Eigen::Vector<double, kSlopes>& slopes, Vector& gradient) const {
  for (int k = 0; k < kSlopes; ++k) {
    if (const std::optional<Index> index = indices_[k]) gradient[*index] += slopes[k];
  }
}

}  // namespace candlefit
