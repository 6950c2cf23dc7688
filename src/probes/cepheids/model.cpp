#include "probes/cepheids/model.h"

#include <algorithm>

#include "numerics/quantile.h"
#include "probes/cepheids/pooling_charts.h"
#include "probes/grouping.h"

namespace candlefit::cepheids {
namespace {

std::vector<Model::Galaxy> declare_galaxies(const Settings& settings, const Sample& sample,
                                            Parameters& parameters) {
  std::vector<Line> lines;
  lines.reserve(sample.hosts.size());
  for (const Host& host : sample.hosts)
    lines.push_back(Line::declare(settings, host.name, parameters));
  std::vector<Model::Galaxy> galaxies;
  for (const HostDistance& distance : declare_distances(settings, sample, parameters)) {
    const std::size_t k = galaxies.size();
    galaxies.push_back({lines[k], distance, settings.magnitude_limit(sample.hosts[k].name)});
  }
  return galaxies;
}

bool needs_period_population(const Settings& settings, const Sample& sample) {
  return settings.period_range || settings.fitted_limits || !settings.magnitude_limits.empty() ||
         column_of(sample.stars, &Star::log_period_error).maxCoeff() > 0;
}

Model::SoftLimit declare_soft_limit(const std::string& host, Vector magnitudes,
                                    Parameters& parameters) {
  std::sort(magnitudes.begin(), magnitudes.end());
  const double faint =
      sorted_quantile({magnitudes.data(), magnitudes.data() + magnitudes.size()}, 0.8);
  return {parameters.declare({{"limit", host}, Prior::normal(faint, 1.5), faint}),
          parameters.declare(
              {{"limit_width", host}, Prior::lognormal(std::log(0.5), 0.4), 0.5, kPositive})};
}

}  // namespace

Model::Model(const Settings& settings, const Sample& sample, Parameters& parameters)
    : galaxies(declare_galaxies(settings, sample, parameters)),
      relation(Relation::declare(settings, column_of(sample.stars, &Star::error), parameters)),
      offsets(sample.systems.size()) {
  for (std::size_t k = 1; k < offsets.size(); ++k) {
    offsets[k] = parameters.declare({.name = {"photometry_offset", sample.systems[k]},
                                     .prior = Prior::normal(0, 0.1),
                                     .typical = 0,
                                     .drawn_in_simulations = true});
  }
  if (settings.outliers) {
    outliers = {
        parameters.declare(
            {{"pl_outlier_fraction"}, Prior::lognormal(std::log(0.03), 0.8), 0.03, kUnitInterval}),
        parameters.declare(
            {{"pl_outlier_scale"}, Prior::lognormal(std::log(4), 0.5), 4, {1, kInfinity}})};
  }
  if (const auto& range = settings.period_range)
    log_period_range = {std::log10(range->lower), std::log10(range->upper)};

  const Groups hosts = make_groups(sample.hosts, sample.stars, &Star::host);
  if (needs_period_population(settings, sample)) {
    period_width = parameters.declare(
        {{"sigma_log_period"}, Prior::lognormal(std::log(0.3), 0.5), 0.3, kPositive});
    const Vector periods = column_of(sample.stars, &Star::log_period);
    const Vector magnitudes = column_of(sample.stars, &Star::magnitude);
    for (std::size_t k = 0; k < galaxies.size(); ++k) {
      galaxies[k].mean_log_period = parameters.declare({{"mean_log_period", hosts.names[k]},
                                                        Prior::normal(1.3, 0.5),
                                                        periods(hosts.members[k]).mean()});
      if (settings.fitted_limits) {
        galaxies[k].soft_limit =
            declare_soft_limit(hosts.names[k], magnitudes(hosts.members[k]), parameters);
      }
    }
  }
  if (settings.pooling != Pooling::partial) return;
  std::vector<PooledGalaxy> pooled;
  for (std::size_t k = 0; k < galaxies.size(); ++k) {
    std::vector<Star> stars;
    for (const Index member : hosts.members[k]) stars.push_back(sample.stars[member]);
    pooled.push_back({galaxies[k].line, galaxies[k].distance, std::move(stars)});
  }
  unfunnel_population(pooled, relation, parameters);
  for (const PooledGalaxy& galaxy : pooled) unfunnel_galaxy(galaxy, relation, parameters);
}

}  // namespace candlefit::cepheids
