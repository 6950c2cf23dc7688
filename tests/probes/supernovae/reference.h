#pragma once

#include "probes/supernovae/fixture.h"

namespace candlefit::supernovae {

// The model of docs/model.md for one supernova, written down as plainly as possible. It finds
// parameters by name and shares no arithmetic with the library.
class Reference {
 public:
  Reference(const Fixture& fixture, const Vector& values, std::size_t object);

  [[nodiscard]] double log_likelihood() const;
  [[nodiscard]] double outlier_probability() const;
  [[nodiscard]] long double efficiency(const Vector3& reported) const;

  Vector3 true_mean;  // of (mB, x1, c), if it is no outlier
  Matrix3 true_covariance;
  Vector3 outlier_mean;
  Vector3 shift = Vector3::Zero();
  Matrix3 noise;
  double outlier_fraction;

 private:
  [[nodiscard]] double value(const std::string& name) const;
  [[nodiscard]] double population_mean(const std::string& name) const;
  [[nodiscard]] long double found_share() const;
  [[nodiscard]] long double ordinary_density() const;
  [[nodiscard]] long double outlier_density() const;

  const Fixture& fixture_;
  const Vector& values_;
  const Supernova& supernova_;
  std::string survey_;  // in brackets
  Curve curve_;
};

}  // namespace candlefit::supernovae
