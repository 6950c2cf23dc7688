#include "probes/supernovae/parent/parent_formulas.h"

#include "probes/supernovae/parent/volume.h"

namespace candlefit::supernovae {

Formula log_volume(int survey, const SiteFormulas& sites) {
  Recording& recording = sites.recording();
  if (!recording.model.surveys[survey].parent->by_volume) return 0;
  const auto modulus_at = [&](double step) {
    return sites.modulus([step](const Site& site) { return comoving_site(site, step); });
  };
  return log_rate_times_volume(recording.model.distances.cosmology(), sites.standing().redshift,
                               recording(*recording.model.rate_index), modulus_at,
                               recording.value_of());
}

Formula host_probability(int survey, const SiteFormulas& sites) {
  const Model& model = sites.recording().model;
  if (!model.hosts_matter()) return 1;
  const Parent& parent = *model.surveys[survey].parent;
  const std::optional<Index> fitted = model.selections[survey].high_mass_share;
  const Formula share =
      fitted ? sites.recording()(*fitted) : sites.column([&parent](const Site& site) {
        return parent.high_mass_share(site.redshift);
      });
  const Formula& host = sites.standing().high_mass;
  return (1 - host) + share * (2 * host - 1);
}

Formula log_parent_density(int survey, const SiteFormulas& sites) {
  const Model& model = sites.recording().model;
  const Parent& parent = *model.surveys[survey].parent;
  Formula sum =
      log(sites.column([&parent](const Site& site) { return parent.density(site.redshift); })) +
      log_volume(survey, sites);
  if (const std::optional<Index> fitted = model.selections[survey].high_mass_share) {
    const Formula share = sites.recording()(*fitted);
    const Formula& host = sites.standing().high_mass;
    sum += host * log(share) + (1 - host) * log(1 - share);
  }
  return sum;
}

}  // namespace candlefit::supernovae
