#include "probes/supernovae/parent/stated_density.h"

#include "probes/supernovae/parent/redshift_distribution.h"
#include "probes/supernovae/parent/volume.h"

namespace candlefit::supernovae {

void state_density(const Generated& generated, const Parent& parent, double rate_index,
                   SurveyEvents& survey) {
  Parameters parameters({{"Om", Prior::fixed(generated.matter), ""},
                         {"w", Prior::fixed(generated.equation_of_state), ""}});
  const Cosmology cosmology = Cosmology::declare({CosmologyModel::flat_wcdm}, parameters);
  const DistanceExpansion distances(cosmology, parameters,
                                    (1 + kVolumeStep) * parent.range().upper);
  const DistanceExpansion::State state = distances.expand(parameters.typical_values());
  const auto modulus = [&](const Site& site) {
    return DistanceExpansion::baseline(site.redshift, site.helio_redshift) +
           DistanceExpansion::series(state, distances.abscissa(site.redshift));
  };
  const RedshiftDistribution redshifts(parent, [&](double z) {
    return log_rate_times_volume(
        cosmology, z, rate_index,
        [&](double step) { return modulus(comoving_site({.redshift = z}, step)); },
        [&](Index index) { return parameters[index].typical; });
  });

  std::erase_if(survey.events,
                [&](const Event& event) { return parent.density(event.redshift) == 0; });
  for (Event& event : survey.events) {
    const double z = event.redshift;
    event.log_density =
        std::log(redshifts.density(z)) +
        generated.log_density(event.truth, z, modulus({.redshift = z, .helio_redshift = z}));
  }
  survey.has_density = true;
  survey.has_hosts = false;
}

}  // namespace candlefit::supernovae
