#pragma once

#include <boost/math/quadrature/gauss.hpp>
#include <cmath>

namespace candlefit {

// The distance modulus in flat wCDM with H0 = 70, by 60-point quadrature in z.
inline double exact_distance_modulus(double z, double helio_z, double matter, double w) {
  const auto inverse_rate = [=](double at) {
    return 1 / std::sqrt(matter * std::pow(1 + at, 3) + (1 - matter) * std::pow(1 + at, 3 + 3 * w));
  };
  using Rule = boost::math::quadrature::gauss<double, 30>;
  const double comoving =
      Rule::integrate(inverse_rate, 0.0, z / 3) + Rule::integrate(inverse_rate, z / 3, z);
  return 5 * std::log10((1 + helio_z) * comoving * 299792.458 / 70) + 25;
}

}  // namespace candlefit
