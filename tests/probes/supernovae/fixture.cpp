#include "probes/supernovae/fixture.h"

#include "probes/supernovae/mock_design.h"
#include "probes/supernovae/simulator.h"

namespace candlefit::supernovae {
namespace {

Sample varied_sample(std::size_t size, const Settings& settings,
                     const std::function<void(Sample&)>& change) {
  Random random(size, Purpose::design);
  Sample sample = mock_design(size, random);
  for (Supernova& supernova : sample.objects) {
    supernova.helio_redshift += 0.001 * random.normal();
    supernova.redshift_error = 0.002 * random.uniform();
    supernova.selection_offset = 0.3 * random.normal();
    supernova.selection_colour = random.normal();
    if (random.uniform() < 0.3) supernova.shifts.pop_back();
    if (settings.classifier) supernova.type_ia = std::min(1.0, 0.5 + random.uniform());
    if (settings.uncertain_redshifts)
      supernova.redshift_error = 0.12 * random.uniform() * supernova.redshift;
  }
  for (Survey& survey : sample.surveys) {
    if (!settings.selection.parent_ranges.empty())
      survey.parent = {survey.parent->redshifts, {1, 1}, {}, true};
    if (!settings.selection.by_population) survey.parent.reset();
  }
  if (change) change(sample);
  return sample;
}

}  // namespace

Fixture::Fixture(std::size_t size, Settings chosen, std::vector<PriorChoice> priors,
                 const std::function<void(Sample&)>& change)
    : settings(std::move(chosen)),
      sample(varied_sample(size, settings, change)),
      parameters(std::move(priors)),
      model(settings, sample, Cosmology::declare({CosmologyModel::flat_wcdm}, parameters),
            parameters),
      values(parameters.typical_values()) {
  Random random(size, Purpose::truth);
  for (const Index k : parameters.free_indices()) {
    const std::string& name = parameters[k].name.base;
    if (name == "systematic" || name == "shape") values[k] += random.normal();
    if (name.starts_with("rho") || name == "mean_x1") values[k] += 0.4 * (random.uniform() - 0.5);
    if (name == "dust_beta" || name == "skew_c" || name == "sel_colour")
      values[k] += random.uniform() - 0.5;
    values[k] += 0.02 * (random.uniform() - 0.5);
  }
  simulate(random);
}

void Fixture::simulate(Random& random) {
  const auto simulated = simulate_supernovae(sample, model, values, random);
  for (std::size_t i = 0; i < simulated.size(); ++i) sample.objects[i].fit = simulated[i].reported;
}

Settings every_option(bool outliers) {
  Settings settings;
  settings.redshift_nodes = {0.05, 0.3, 0.7};
  settings.correlated = true;
  settings.scatter_in_colour = false;
  settings.outliers = outliers;
  settings.selection.survey_curves = {{"nearby", {Curve::skew_normal, ""}}};
  return settings;
}

}  // namespace candlefit::supernovae
