#include "probes/supernovae/prediction.h"

#include <Eigen/LU>

#include "numerics/gaussian.h"

namespace candlefit::supernovae {

Vector3 Gaussian3::draw(Random& random) const { return draw_gaussian(mean, covariance, random); }

Gaussian3 Gaussian3::given(const Vector3& measured, const Matrix3& noise) const {
  const Matrix3 gain = covariance * (covariance + noise).inverse();
  return {mean + gain * (measured - mean), gain * noise};
}

Predictor::Predictor(const Model& model, const Vector& values)
    : model_(model), values_(values), distances_(model.distances.expand(values)) {
  const ValueOf constant = [&](Index parameter) { return values[parameter]; };
  const auto to_numbers = [](const auto& formulas, auto& numbers) {
    std::transform(formulas.begin(), formulas.end(), numbers.begin(),
                   std::mem_fn(&Formula::constant));
  };
  to_numbers(model.step_parts(constant), step_);
  const Grid& grid = model.population.grid;
  corners_.resize(grid.size());
  for (int place = 0; place < grid.size(); ++place) {
    for (const Component<Formula>& formulas : model.population.at(grid.corner(place), constant)) {
      Component<double>& numbers = corners_[place].emplace_back();
      numbers.weight = formulas.weight.constant();
      numbers.smearing = formulas.smearing.constant();
      numbers.stretch_population = formulas.stretch_population;
      to_numbers(formulas.mean, numbers.mean);
      to_numbers(formulas.covariance, numbers.covariance);
      to_numbers(formulas.tail, numbers.tail);
    }
  }
}

double Predictor::distance_modulus(const Site& site) const {
  if (site.host >= 0) return values_[model_.host_moduli[site.host]];
  const DistanceExpansion& distances = model_.distances;
  return DistanceExpansion::baseline(site.redshift, site.helio_redshift) +
         (distances.is_chebyshev()
              ? DistanceExpansion::series(distances_, distances.abscissa(site.redshift))
              : distances.basis(site.redshift).dot(distances_.coefficients));
}

Prediction Predictor::operator()(const Supernova& supernova, const Placement& placement) const {
  const Population& population = model_.population;
  const auto value_of = [&](std::optional<Index> index) { return index ? values_[*index] : 0; };
  Prediction p;
  p.colour = population.colour;
  p.distance_modulus =
      supernova.host < 0 && model_.distances.is_chebyshev()
          ? placement.baseline + DistanceExpansion::series(distances_, placement.abscissa)
          : distance_modulus(supernova);
  const Vector3 peak(values_[model_.absolute_magnitude] + p.distance_modulus, 0, 0);

  Mixture<double> mixture = model_.mixture(
      placement.cohort, placement.standing, step_,
      value_of(population.smearing_growth), [&](Corner corner) -> const auto& {
        return corners_[population.grid.place(corner)];
      });
  if (placement.cohort.uncertain_redshift) {
    mixture = spread_over_redshift(mixture, [&](double deviations) {
      return distance_modulus(Model::moved_in_redshift(supernova, deviations)) - p.distance_modulus;
    });
  }
  for (const Component<double>& component : mixture) {
    const std::array<double, 6>& s = component.covariance;
    Part& part = p.ordinary.emplace_back();
    part.weight = component.weight;
    part.core.mean = peak + Vector3(component.mean.data());
    part.core.covariance << s[0], s[1], s[2], s[1], s[3], s[4], s[2], s[4], s[5];
    part.tail = Vector3(component.tail.data());
    const Index alpha =
        component.stretch_population > 0 ? population.fast->alpha : population.alpha;
    part.tripp = {1, values_[alpha], -values_[population.beta]};
  }
  p.outlier = {peak + Vector3(value_of(model_.outlier_offset), 0, 0), outlier_covariance()};
  p.outlier_share = 1 - supernova.type_ia * (1 - value_of(model_.outlier_fraction));
  p.shift.setZero();
  for (const auto& [systematic, size] : supernova.shifts)
    p.shift += values_[model_.systematics[systematic]] * size;
  p.noise = noise_covariance(supernova, placement);
  return p;
}

Vector3 selection_direction(const Supernova& supernova, const Model::Selection& selection,
                            const Vector& values) {
  return {
      1, selection.stretch_slope ? values[*selection.stretch_slope] : 0,
      supernova.selection_colour + (selection.colour_slope ? values[*selection.colour_slope] : 0)};
}

}  // namespace candlefit::supernovae
