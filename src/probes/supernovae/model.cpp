#include "probes/supernovae/model.h"

#include <algorithm>

#include "cosmology/ridge_chart.h"
#include "numerics/quantile.h"
#include "probes/grouping.h"

namespace candlefit::supernovae {
namespace {

// Where every host is alike, an evolving step could only mimic cosmology.
std::optional<Model::MassStep> declare_mass_step(const Sample& sample, Parameters& parameters) {
  const auto differs = [&](const Supernova& s) {
    return s.high_mass != sample.objects[0].high_mass;
  };
  if (std::none_of(sample.objects.begin(), sample.objects.end(), differs)) return std::nullopt;
  const Model::MassStep step{parameters.declare({{"delta_0"}, Prior::normal(0, 0.2), 0.06}),
                             parameters.declare({.name = {"delta_ratio"},
                                                 .prior = Prior::uniform(0, 1),
                                                 .typical = 0.5,
                                                 .fills_its_prior = true})};
  const auto at_high_redshift = [step](const Vector& values) {
    return values[step.local] * values[step.ratio];
  };
  parameters.add_derived({{"delta_inf"}, {step.local, step.ratio}, at_high_redshift});
  return step;
}

std::vector<Model::Means> declare_means(const Settings& settings, const Sample& sample,
                                        Parameters& parameters) {
  const bool by_node = !settings.redshift_nodes.empty();
  std::vector<Model::Means> means(by_node ? settings.redshift_nodes.size() : sample.surveys.size());
  const auto declare = [&](const char* name, std::size_t k, double sd) {
    const std::string element = by_node ? std::to_string(k) : sample.surveys[k].name;
    return parameters.declare({.name = {name, element},
                               .prior = Prior::normal(0, sd),
                               .typical = 0,
                               .reference = by_node ? settings.redshift_nodes[k] : -1});
  };
  for (std::size_t k = 0; k < means.size(); ++k) means[k].stretch = declare("mean_x1", k, 2);
  for (std::size_t k = 0; k < means.size(); ++k) means[k].colour = declare("mean_c", k, 0.2);
  return means;
}

std::vector<Model::Selection> declare_selections(const Settings& settings, const Sample& sample,
                                                 Parameters& parameters) {
  std::vector<std::vector<double>> magnitudes(sample.surveys.size());
  for (const Supernova& supernova : sample.objects) {
    magnitudes[supernova.survey].push_back(supernova.selection_magnitude());
  }
  std::vector<Model::Selection> selections(sample.surveys.size());
  for (std::size_t k = 0; k < selections.size(); ++k) {
    const auto& [name, known_depth] = sample.surveys[k];
    Model::Selection& selection = selections[k];
    selection.curve = settings.curve_of(name);
    if (selection.curve == Curve::none) continue;
    std::sort(magnitudes[k].begin(), magnitudes[k].end());
    const Depth depth =
        known_depth ? *known_depth : Depth{sorted_quantile(magnitudes[k], 0.8), 0.5};
    const Prior cut = Prior::normal(depth.cut, known_depth ? 0.5 : 1.5);
    const Prior width = Prior::lognormal(std::log(depth.width), 0.4);
    selection.parameters = {parameters.declare({{"cut", name}, cut, depth.cut}),
                            parameters.declare({{"width", name}, width, depth.width, kPositive})};
    if (selection.curve == Curve::skew_normal) {
      // A shape of zero is a stationary point, so start where a survey's curve usually is.
      selection.parameters.push_back(
          parameters.declare({{"shape", name}, Prior::normal(0, 5), -1}));
    }
    selection.fitted = std::any_of(selection.parameters.begin(), selection.parameters.end(),
                                   [&](Index index) { return parameters.is_free(index); });
  }
  return selections;
}

double magnitude_variance(const Settings& settings, const Supernova& supernova) {
  const double z = supernova.redshift;
  // zHDERR usually includes the velocity error already.
  const double redshift_error =
      settings.velocity_dispersion
          ? *settings.velocity_dispersion / kSpeedOfLight
          : std::max(supernova.redshift_error, supernova.velocity_error / kSpeedOfLight);
  return square(settings.lensing * z) +
         square(kMagnitudesPerLog * redshift_error * (1 + z) / (z * (1 + z / 2)));
}

Placement place(const Settings& settings, const DistanceExpansion& distances,
                const Supernova& supernova) {
  const double z = supernova.redshift;
  return {DistanceExpansion::baseline(z, supernova.helio_redshift), distances.abscissa(z),
          1.9 / (0.9 + std::pow(10, 0.95 * z)),
          Blend::of(settings.redshift_nodes, z, supernova.survey),
          magnitude_variance(settings, supernova)};
}

}  // namespace

Blend Blend::of(const std::vector<double>& nodes, double redshift, int survey) {
  if (nodes.empty()) return {survey, survey, 0};
  const auto above =
      static_cast<int>(std::upper_bound(nodes.begin(), nodes.end(), redshift) - nodes.begin());
  if (above == 0) return {0, 0, 0};
  if (above == std::ssize(nodes)) return {above - 1, above - 1, 0};
  return {above - 1, above, (redshift - nodes[above - 1]) / (nodes[above] - nodes[above - 1])};
}

Model::Model(const Settings& settings, const Sample& sample, const Cosmology& cosmology,
             Parameters& parameters)
    : distances(cosmology, parameters, column_of(sample.objects, &Supernova::redshift).maxCoeff()),
      population(Population::declare(settings.correlated, parameters)),
      absolute_magnitude(parameters.declare({{"MB"}, Prior::uniform(-21, -18), -19.3})),
      mass_step(declare_mass_step(sample, parameters)) {
  if (settings.outliers) {
    outlier_fraction = parameters.declare({.name = {"outlier_fraction"},
                                           .prior = Prior::lognormal(std::log(0.02), 0.5),
                                           .typical = 0.02,
                                           .range = kUnitInterval,
                                           .believable_limit = 0.25});
  }
  means = declare_means(settings, sample, parameters);
  selections = declare_selections(settings, sample, parameters);
  for (const std::string& name : sample.systematics) {
    systematics.push_back(parameters.declare({.name = {"systematic", name},
                                              .prior = Prior::normal(0, 1),
                                              .typical = 0,
                                              .drawn_in_simulations = true}));
  }
  straighten_dark_energy_ridge(cosmology, column_of(sample.objects, &Supernova::redshift).mean(),
                               parameters);

  placements.reserve(sample.objects.size());
  for (const Supernova& supernova : sample.objects) {
    placements.push_back(place(settings, distances, supernova));
  }
}

}  // namespace candlefit::supernovae
