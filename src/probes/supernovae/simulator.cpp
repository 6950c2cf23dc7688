#include "probes/supernovae/simulator.h"

#include "probes/supernovae/prediction.h"

namespace candlefit::supernovae {
namespace {

// A draw of y from N(mean, variance) S(y). Rejection would never end where a survey finds almost
// nothing, so this conditions on the event instead.
double draw_found_magnitude(double mean, double variance, const Model::Selection& selection,
                            const Vector& values, Random& random) {
  const double cut = values[selection.parameters[0]];
  const double width = values[selection.parameters[1]];
  double slope = -1 / width;
  if (selection.curve == Curve::skew_normal) {
    const double gain = variance / (variance + square(width));  // of the curve's Gaussian factor
    mean += gain * (cut - mean);
    variance *= 1 - gain;
    slope = values[selection.parameters[2]] / width;
  }
  // Phi(slope (y - cut)) is the chance that slope (y - cut) + N(0, 1) is positive.
  const double spread = std::sqrt(1 + square(slope) * variance);
  const double excess = random.normal_above(slope * (cut - mean) / spread);
  return mean + (slope * variance * excess + std::sqrt(variance) * random.normal()) / spread;
}

// Leaves the true values unset.
SimulatedSupernova find_one(const Supernova& supernova, const Prediction& p, const Model& model,
                            const Vector& values, Random& random) {
  const bool outlier =
      random.uniform() < (model.outlier_fraction ? values[*model.outlier_fraction] : 0);
  const Gaussian3& population = outlier ? p.outlier : p.ordinary;
  const Gaussian3 all{population.mean - p.shift, population.covariance + p.noise};
  Vector3 reported = all.draw(random);

  const Model::Selection& selection = model.selections[supernova.survey];
  if (!outlier && selection.curve != Curve::none) {
    // Selection sees y alone, so move the draw along its regression on y.
    const Vector3 g = supernova.selection_direction();
    const double variance = g.dot(all.covariance * g);
    const double found = draw_found_magnitude(g.dot(all.mean) + supernova.selection_offset,
                                              variance, selection, values, random);
    reported +=
        all.covariance * g * (found - supernova.selection_offset - g.dot(reported)) / variance;
  }
  return {reported, Vector3::Zero(), outlier};
}

}  // namespace

std::vector<SimulatedSupernova> simulate_supernovae(const Sample& sample, const Model& model,
                                                    const Vector& values, Random& random) {
  const Predictor predict(sample, model, values);
  std::vector<SimulatedSupernova> simulated;
  simulated.reserve(sample.objects.size());
  for (std::size_t i = 0; i < sample.objects.size(); ++i) {
    const Prediction p = predict(i);
    SimulatedSupernova& found =
        simulated.emplace_back(find_one(sample.objects[i], p, model, values, random));
    const Gaussian3& population = found.outlier ? p.outlier : p.ordinary;
    found.truth = population.given(found.reported + p.shift, p.noise).draw(random);
  }
  return simulated;
}

Matrix replicate_fits(const Sample& sample, const Model& model, const Vector& values,
                      Random& random) {
  const Predictor predict(sample, model, values);
  Matrix fits(sample.objects.size(), 3);
  for (Index i = 0; i < fits.rows(); ++i) {
    fits.row(i) = find_one(sample.objects[i], predict(i), model, values, random).reported;
  }
  return fits;
}

}  // namespace candlefit::supernovae
