#pragma once

#include "numerics/random.h"
#include "probes/supernovae/model.h"

namespace candlefit::supernovae {

// A Gaussian in (mB, x1, c), which may be singular.
struct Gaussian3 {
  Vector3 mean;
  Matrix3 covariance;

  [[nodiscard]] Vector3 draw(Random& random) const;
  // After seeing `measured`, whose errors have the covariance `noise`.
  [[nodiscard]] Gaussian3 given(const Vector3& measured, const Matrix3& noise) const;
};

// What one set of parameter values says about one supernova, before it is measured.
struct Prediction {
  Gaussian3 ordinary, outlier;  // its true values, if it is the one or the other
  Vector3 shift;                // J xi: reported + shift = true + noise
  Matrix3 noise;
  double distance_modulus;
};

// Works one supernova at a time, for simulations and for results after a fit.
class Predictor {
 public:
  // All three must outlive it.
  Predictor(const Sample& sample, const Model& model, const Vector& values);

  [[nodiscard]] Prediction operator()(std::size_t object) const;

 private:
  const Sample& sample_;
  const Model& model_;
  const Vector& values_;
  DistanceExpansion::State distances_;
  Matrix3 standardisation_, covariance_;
};

}  // namespace candlefit::supernovae
