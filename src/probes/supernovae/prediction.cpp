#include "probes/supernovae/prediction.h"

#include <Eigen/LU>

#include "numerics/gaussian.h"

namespace candlefit::supernovae {

Vector3 Gaussian3::draw(Random& random) const { return draw_gaussian(mean, covariance, random); }

Gaussian3 Gaussian3::given(const Vector3& measured, const Matrix3& noise) const {
  const Matrix3 gain = covariance * (covariance + noise).inverse();
  return {mean + gain * (measured - mean), gain * noise};
}

Predictor::Predictor(const Sample& sample, const Model& model, const Vector& values)
    : sample_(sample),
      model_(model),
      values_(values),
      distances_(model.distances.expand(values)),
      standardisation_(model.population.standardisation(values)),
      covariance_(model.population.covariance(values)) {}

Prediction Predictor::operator()(std::size_t object) const {
  const Supernova& supernova = sample_.objects[object];
  const Placement& placement = model_.placements[object];
  const double modulus =
      placement.baseline + DistanceExpansion::series(distances_, placement.abscissa);
  const double peak = values_[model_.absolute_magnitude] + modulus;
  const auto [constant, evolving] = model_.step_parts(values_);
  const double step = (constant + evolving * placement.step_evolution) * supernova.high_mass;

  const auto mean_at = [&](int node) {
    const auto [stretch, colour] = model_.means[node];
    return Vector3(peak - step, values_[stretch], values_[colour]);
  };
  const Vector3 lower = mean_at(placement.means.lower);
  const Vector3 mean =
      lower + placement.means.upper_weight * (mean_at(placement.means.upper) - lower);

  Vector3 shift = Vector3::Zero();
  for (const auto& [systematic, size] : supernova.shifts) {
    shift += values_[model_.systematics[systematic]] * size;
  }
  return {{standardisation_ * mean, covariance_},
          {{peak, 0, 0}, outlier_covariance()},
          shift,
          noise_covariance(supernova, placement),
          modulus};
}

}  // namespace candlefit::supernovae
