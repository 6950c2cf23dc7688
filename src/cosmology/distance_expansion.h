#pragma once

#include "cosmology/cosmology.h"
#include "cosmology/spline.h"

namespace candlefit {

// The distance modulus as a part that no parameter changes, plus a short series:
//   mu(z) = baseline(z, z_helio) + sum_k coefficient_k basis(z)_k.
// The first term of the basis is always 1, and its coefficient includes -5 log10(H0 / 70). Except
// for the spline, the terms are T_k(abscissa(z)). docs/cosmology.md states the accuracy.
class DistanceExpansion {
 public:
  static constexpr int kMaxTerms = 48;
  using Series = Eigen::Matrix<double, Eigen::Dynamic, 1, 0, kMaxTerms>;

  // The series for one cosmology, and what its derivatives need.
  struct State {
    Series coefficients;  // all NaN if it is not possible
    bool possible = true;
    Series dark, inverse_rate, mean_inverse_rate;  // at the Chebyshev points, in flat wCDM
    // In other models: d ln(distance) there, by the four parameters of the model's shape.
    Eigen::Matrix<double, Eigen::Dynamic, 4, 0, kMaxTerms> slopes;
  };

  DistanceExpansion(const Cosmology& cosmology, const Parameters& parameters, double max_redshift);

  [[nodiscard]] const Cosmology& cosmology() const { return cosmology_; }
  [[nodiscard]] int terms() const { return terms_; }
  [[nodiscard]] bool is_chebyshev() const { return !spline_; }
  [[nodiscard]] static double baseline(double redshift, double helio_redshift);
  [[nodiscard]] double abscissa(double redshift) const;
  [[nodiscard]] Vector basis(double redshift) const;

  [[nodiscard]] State expand(const Vector& values) const;
  // Adds to `gradient` what a gradient with respect to the coefficients implies.
  void pull_back(const Vector& values, const State& state,
                 const Eigen::Ref<const Vector>& coefficient_gradient, Vector& gradient) const;

  // The series alone, without the baseline. Only if is_chebyshev().
  [[nodiscard]] static double series(const State& state, double abscissa);

 private:
  void expand_flat(double matter, double w, State& state) const;
  void expand_physical(const Vector& values, State& state) const;
  void expand_cosmographic(double deceleration, double jerk, State& state) const;
  void pull_back_flat(const Vector& values, const State& state, Series& log_gradient,
                      Vector& gradient) const;

  Cosmology cosmology_;
  int terms_;
  double span_;                 // of ln(1 + z)
  Series log_stretch_;          // ln(1 + z) at the Chebyshev points
  Series stretch_;              // 1 + z there
  Matrix running_mean_;         // values there -> their mean from zero to each point
  Matrix to_magnitude_series_;  // ln(distance) there -> coefficients, in magnitudes
  std::optional<RedshiftSpline> spline_;
  State fiducial_;  // from which the spline departs
};

}  // namespace candlefit
