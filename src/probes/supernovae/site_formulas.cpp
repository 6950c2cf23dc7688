#include "probes/supernovae/site_formulas.h"

namespace candlefit::supernovae {

SiteFormulas::SiteFormulas(SiteOf site_of, Recording& recording)
    : site_of_(std::move(site_of)), recording_(recording) {
  const std::vector<double>& nodes = recording.model.settings.redshift_nodes;
  standing_ = {column([](const Site& site) { return site.model_redshift(); }),
               column([&nodes](const Site& site) {
                 return Blend::of(nodes, site.model_redshift()).upper_weight;
               }),
               column([](const Site& site) { return site.high_mass; }),
               column([](const Site& site) {
                 return site.high_mass * Model::step_evolution(site.model_redshift());
               })};
  modulus_ = modulus(std::identity());
}

Formula SiteFormulas::modulus(const std::function<Site(const Site&)>& move) const {
  const auto column = [&](auto cell) {
    return this->column([cell, move](const Site& site) { return cell(move(site)); });
  };
  const DistanceExpansion& distances = recording_.model.distances;
  const Formula baseline = column([](const Site& site) {
    return DistanceExpansion::baseline(site.redshift, site.helio_redshift);
  });
  if (!distances.is_chebyshev()) {
    Formula sum = baseline;
    for (int k = 0; k < distances.terms(); ++k) {
      sum += recording_.distances[k] * column([&distances, k](const Site& site) {
               return distances.basis(site.redshift)[k];
             });
    }
    return sum;
  }
  return baseline + recording_.graph.chebyshev_series(column([&distances](const Site& site) {
                                                        return distances.abscissa(site.redshift);
                                                      }),
                                                      recording_.distances);
}

Formula SiteFormulas::peak(const Cohort& cohort) const {
  Recording& recording = recording_;
  const Formula magnitude = recording(recording.model.absolute_magnitude);
  if (!cohort.calibrator) return magnitude + modulus_;
  return magnitude + recording.graph.sparse_product([&recording, site = site_of_](Index row) {
    const Index host = recording.model.host_moduli[site(row).host];
    return PanelMatrix::Row{{recording.input_of(host), 1}};
  });
}

Mixture<Formula> SiteFormulas::mixture(const Cohort& cohort) const {
  const Model& model = recording_.model;
  const std::optional<Index> growth = model.population.smearing_growth;
  Mixture<Formula> here = model.mixture<Formula>(
      cohort, standing_, model.step_parts(recording_.value_of()),
      growth ? recording_(*growth) : 0, [&](Corner corner) -> const auto& {
        return recording_.at_corner(corner);
      });
  if (!cohort.uncertain_redshift) return here;
  return spread_over_redshift(here, [&](double deviations) {
    return modulus([=](const Site& site) { return Model::moved_in_redshift(site, deviations); }) -
           modulus_;
  });
}

Formula log_density(const Component<Formula>& component, Colour colour,
                    const std::array<Formula, 3>& offset, const std::array<Formula, 6>& noise) {
  std::vector<Formula> arguments;
  arguments.reserve(12);
  for (int k = 0; k < 3; ++k) arguments.push_back(offset[k] - component.mean[k]);
  for (int k = 0; k < 6; ++k) arguments.push_back(component.covariance[k] + noise[k]);
  if (colour == Colour::normal) return special(Operation::log_gaussian, arguments);
  arguments.insert(arguments.end(), component.tail.begin(), component.tail.end());
  return special(
      colour == Colour::dust ? Operation::log_dust_gaussian : Operation::log_skew_gaussian,
      arguments);
}

}  // namespace candlefit::supernovae
