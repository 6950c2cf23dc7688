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

// A Component for one supernova: true values are `core` + E `tail`.
struct Part {
  double weight;
  Gaussian3 core;
  Vector3 tail;
  Vector3 tripp;  // (1, alpha, -beta): a fit's standardised magnitude is its product with this

  [[nodiscard]] Gaussian3 at(double depth) const {
    return {core.mean + depth * tail, core.covariance};
  }
};

template <class Item>
using ForEachPart = boost::container::static_vector<Item, kMostComponents>;

// What one set of parameter values says about one supernova, before it is measured.
struct Prediction {
  Colour colour;
  ForEachPart<Part> ordinary;
  Gaussian3 outlier;  // its true values, if it is one
  double outlier_share;
  Vector3 shift;  // J xi: reported + shift = true + noise
  Matrix3 noise;
  double distance_modulus;
};

// Works one supernova at a time, for simulations and for results after a fit.
class Predictor {
 public:
  // Both must outlive it.
  Predictor(const Model& model, const Vector& values);

  [[nodiscard]] Prediction operator()(const Supernova& supernova, const Placement& placement) const;
  [[nodiscard]] double distance_modulus(const Site& site) const;

 private:
  const Model& model_;
  const Vector& values_;
  DistanceExpansion::State distances_;
  std::vector<Mixture<double>> corners_;
  std::array<double, 2> step_{};
};

// A supernova's selection magnitude is direction . (mB, x1, c) + its selection_offset.
Vector3 selection_direction(const Supernova& supernova, const Model::Selection& selection,
                            const Vector& values);

}  // namespace candlefit::supernovae
