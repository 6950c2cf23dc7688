#include "probes/supernovae/model.h"

#include <algorithm>

#include "cosmology/ridge_chart.h"
#include "model/gaussian_prior.h"
#include "probes/calibrators.h"
#include "probes/grouping.h"
#include "probes/supernovae/parent/volume.h"
#include "probes/supernovae/population_charts.h"
#include "probes/supernovae/selection_priors.h"

namespace candlefit::supernovae {
namespace {

// Where every host is alike, an evolving step could only mimic cosmology.
std::optional<Model::Step> declare_mass_step(MassStep kind, const Sample& sample,
                                             Parameters& parameters) {
  const auto differs = [&](const Supernova& s) {
    return s.high_mass != sample.objects[0].high_mass;
  };
  if (kind == MassStep::none || std::none_of(sample.objects.begin(), sample.objects.end(), differs))
    return std::nullopt;
  const Index local = parameters.declare({{"delta_0"}, Prior::normal(0, 0.2), 0.06});
  if (kind == MassStep::constant) return Model::Step{local, std::nullopt};
  const Index ratio = parameters.declare({.name = {"delta_ratio"},
                                          .prior = Prior::uniform(0, 1),
                                          .typical = 0.5,
                                          .fills_its_prior = true});
  const auto at_high_redshift = [=](const Vector& values) { return values[local] * values[ratio]; };
  parameters.add_derived({{"delta_inf"}, {local, ratio}, at_high_redshift});
  return Model::Step{local, ratio};
}

std::vector<std::string> group_names(const Settings& settings, const Sample& sample) {
  std::vector<std::string> names;
  for (const Survey& survey : sample.surveys) {
    const std::string name = settings.group_of(survey.name);
    if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
  }
  return names;
}

bool has_uncertain_redshift(const Settings& settings, const Site& site) {
  return settings.uncertain_redshifts && site.host < 0 && site.redshift_error > kSureRedshiftError;
}

double highest_redshift(const Settings& settings, const Sample& sample) {
  double highest = 0.01;
  for (const Survey& survey : sample.surveys) {
    if (survey.parent)
      highest = std::max(highest, (1 + kVolumeStep) * survey.parent->range().upper);
  }
  for (const Supernova& supernova : sample.objects) {
    highest = std::max(highest, supernova.model_redshift());
    if (!has_uncertain_redshift(settings, supernova)) continue;
    const double furthest = kRedshiftSlices.back().centre + kSliceWidth;
    highest = std::max(highest, Model::moved_in_redshift(supernova, furthest).redshift);
  }
  return highest;
}

}  // namespace

double distance_variance(double redshift, double redshift_error, double lensing) {
  const double z = redshift;
  return square(lensing * z) +
         square(kMagnitudesPerLog * redshift_error * (1 + z) / (z * (1 + z / 2)));
}

Model::Model(const Settings& chosen, const Sample& sample, const Cosmology& cosmology,
             Parameters& parameters)
    : settings(chosen),
      surveys(sample.surveys),
      groups(group_names(settings, sample)),
      distances(cosmology, parameters, highest_redshift(settings, sample)),
      population(settings, groups, parameters),
      absolute_magnitude(parameters.declare({{"MB"}, Prior::uniform(-21, -18), -19.3})),
      mass_step(declare_mass_step(settings.mass_step, sample, parameters)) {
  for (const Survey& survey : sample.surveys) {
    group_of.push_back(static_cast<int>(
        std::find(groups.begin(), groups.end(), settings.group_of(survey.name)) - groups.begin()));
  }
  std::vector<int> sizes(groups.size());
  for (const Supernova& supernova : sample.objects) ++sizes[group_of[supernova.survey]];
  const auto busiest =
      static_cast<int>(std::max_element(sizes.begin(), sizes.end()) - sizes.begin());
  add_population_charts(population, sample.objects.size(), parameters);
  let_magnitude_follow_beta(population, {busiest, 0, 0}, absolute_magnitude, parameters);
  if (settings.outliers) {
    outlier_fraction = parameters.declare({.name = {"outlier_fraction"},
                                           .prior = Prior::lognormal(std::log(0.02), 0.5),
                                           .typical = 0.02,
                                           .range = kUnitInterval,
                                           .believable_limit = 0.25});
  }
  if (settings.classifier)
    outlier_offset = parameters.declare({{"outlier_offset"}, Prior::normal(0, 1), 0.5});
  selections = declare_selections(settings.selection, sample, hosts_matter(), parameters);
  if (!settings.selection.parent_ranges.empty()) {
    const double index = settings.selection.rate_index;
    rate_index = parameters.declare({{"rate_index"}, Prior::fixed(index), index});
  }
  for (const std::string& name : sample.systematics) {
    const double sd =
        sample.systematics_sd.size() > 0 ? sample.systematics_sd[std::ssize(systematics)] : 1;
    systematics.push_back(parameters.declare({.name = {"systematic", name},
                                              .prior = Prior::normal(0, sd),
                                              .typical = 0,
                                              .drawn_in_simulations = true}));
  }
  if (sample.systematics_correlation.size() > 0)
    couple_gaussians(systematics, sample.systematics_correlation, "the systematics' covariance",
                     parameters);
  for (const CalibratorHost& host : sample.hosts)
    host_moduli.push_back(host_distance(host.name, parameters).value());
  straighten_dark_energy_ridge(cosmology, column_of(sample.objects, &Site::model_redshift).mean(),
                               parameters);

  straighten_hubble_ridge(cosmology, absolute_magnitude, parameters);

  for (const Parameter& parameter : parameters) {
    fixed.push_back(parameter.prior.is_fixed() ? std::optional(parameter.prior.location())
                                               : std::nullopt);
  }
  placements.reserve(sample.objects.size());
  for (const Supernova& supernova : sample.objects) placements.push_back(place(supernova));
}

Cohort Model::cohort_of(const Site& site) const {
  const Blend blend = Blend::of(settings.redshift_nodes, site.model_redshift());
  return {site.survey, blend.lower, blend.upper, has_uncertain_redshift(settings, site),
          site.host >= 0};
}

double Model::redshift_error(const Supernova& supernova) const {
  if (has_uncertain_redshift(settings, supernova)) return 0;
  if (settings.velocity_dispersion) return *settings.velocity_dispersion / kSpeedOfLight;
  // zHDERR usually includes the velocity error already.
  return std::max(supernova.redshift_error, supernova.velocity_error / kSpeedOfLight);
}

Placement Model::place(const Supernova& supernova) const {
  const double z = supernova.model_redshift();
  const double h = supernova.high_mass;
  const bool calibrator = supernova.host >= 0;
  return {cohort_of(supernova),
          {z, Blend::of(settings.redshift_nodes, z).upper_weight, h, h * step_evolution(z)},
          calibrator ? 0 : DistanceExpansion::baseline(z, supernova.helio_redshift),
          distances.abscissa(z),
          calibrator ? 0 : distance_variance(z, redshift_error(supernova), settings.lensing)};
}

std::array<Formula, 2> Model::step_parts(const ValueOf& value) const {
  if (!mass_step) return {};
  const Formula local = value(mass_step->local);
  const Formula constant = local * (mass_step->ratio ? value(*mass_step->ratio) : 1);
  return {constant, local - constant};
}

double Model::step_evolution(double redshift) {
  return 1.9 / (0.9 + std::exp(0.95 * std::numbers::ln10 * redshift));
}

Site Model::moved_in_redshift(const Site& site, double deviations) {
  const double variance = std::log1p(square(site.redshift_error / site.redshift));
  Site moved = site;
  moved.redshift *= std::exp(std::sqrt(variance) * deviations - variance / 2);
  moved.helio_redshift += moved.redshift - site.redshift;
  return moved;
}

}  // namespace candlefit::supernovae
