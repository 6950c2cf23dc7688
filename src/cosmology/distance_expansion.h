#pragma once

#include "cosmology/cosmology.h"

namespace candlefit {

// The distance modulus as a part that no parameter changes, plus a short Chebyshev series:
//   mu(z) = baseline(z, z_helio) + sum_k coefficient_k T_k(abscissa(z)),
// within 5e-8 mag of the exact value wherever the priors reach.
class DistanceExpansion {
 public:
  static constexpr int kMaxTerms = 48;
  using Series = Eigen::Matrix<double, Eigen::Dynamic, 1, 0, kMaxTerms>;

  // The series for one cosmology, and what its derivatives need.
  struct State {
    Series coefficients;
    Series dark, inverse_rate, mean_inverse_rate;  // at the Chebyshev points
  };

  DistanceExpansion(const Cosmology& cosmology, const Parameters& parameters, double max_redshift);

  [[nodiscard]] const Cosmology& cosmology() const { return cosmology_; }
  [[nodiscard]] int terms() const { return static_cast<int>(log_stretch_.size()); }
  [[nodiscard]] static double baseline(double redshift, double helio_redshift);
  [[nodiscard]] double abscissa(double redshift) const;

  [[nodiscard]] State expand(const Vector& values) const;
  // Adds to `gradient` what a gradient with respect to the coefficients implies.
  void pull_back(const Vector& values, const State& state,
                 const Eigen::Ref<const Vector>& coefficient_gradient, Vector& gradient) const;

  // The series alone, without the baseline.
  [[nodiscard]] static double series(const State& state, double abscissa);

 private:
  Cosmology cosmology_;
  double span_;                 // of ln(1 + z)
  Series log_stretch_;          // ln(1 + z) at the Chebyshev points
  Series stretch_;              // 1 + z there
  Matrix running_mean_;         // values there -> their mean from zero to each point
  Matrix to_magnitude_series_;  // ln(distance) there -> coefficients, in magnitudes
};

}  // namespace candlefit
