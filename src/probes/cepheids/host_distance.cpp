#include "probes/cepheids/host_distance.h"

#include "cosmology/cosmology.h"
#include "model/chart.h"
#include "probes/cepheids/relation.h"

namespace candlefit::cepheids {
namespace {

// Nothing if the distance follows from the redshift, which a prior on mu[HOST] replaces.
std::optional<Prior> modulus_prior(const Host& host, const Parameters& parameters) {
  if (const PriorChoice* choice =
          parameters.choice_for({"mu", host.name}, host.anchor || host.redshift))
    return choice->prior;
  if (host.anchor) {
    const auto [modulus, error] = *host.anchor;
    return error > 0 ? Prior::normal(modulus, error) : Prior::fixed(modulus);
  }
  return host.redshift ? std::nullopt : std::optional(Prior::flat());
}

HostDistance declare_by_redshift(const Settings& settings, const Host& host, bool calibrated,
                                 Parameters& parameters) {
  const Index hubble =
      calibrated ? declare_hubble_constant(parameters)
                 : parameters.declare({{"H0"}, Prior::fixed(kFiducialH0), kFiducialH0, kPositive});
  const double recession = kSpeedOfLight * *host.redshift;
  const double dispersion = settings.velocity_dispersion;
  const Index velocity =
      parameters.declare({.name = {"velocity", host.name},
                          .prior = dispersion > 0 ? Prior::normal(0, dispersion) : Prior::fixed(0),
                          .typical = 0,
                          .range = {-kInfinity, recession},
                          .drawn_in_simulations = true});
  const HostDistance distance{velocity, hubble, recession};
  parameters.add_derived({{"mu", host.name}, {velocity, hubble}, [distance](const Vector& values) {
                            return distance.modulus(values);
                          }});
  // The stars fix the modulus far better than they fix H0, so sample that in place of the velocity,
  // whose usual coordinate is ln(cz - velocity). Partial pooling has charts of its own.
  const Parameter& declared = parameters[velocity];
  if (parameters.is_free(hubble) && settings.pooling == Pooling::complete &&
      declared.prior.support() == declared.range) {
    const auto at_this_rate = []<class Dual>(const std::array<Dual, 1>& rate) {
      return Guess<Dual>{log(rate[0]), 1};
    };
    add_conditional_chart(velocity, std::array{hubble}, at_this_rate, parameters);
  }
  return distance;
}

}  // namespace

double HostDistance::modulus(const Vector& values) const {
  if (!hubble_constant) return values[parameter];
  return kMagnitudesPerLog * std::log((recession - values[parameter]) / values[*hubble_constant]) +
         25;
}

void HostDistance::pull_back(const Vector& values, double slope, Vector& gradient) const {
  if (!hubble_constant) {
    gradient[parameter] += slope;
    return;
  }
  gradient[parameter] -= slope * kMagnitudesPerLog / (recession - values[parameter]);
  gradient[*hubble_constant] -= slope * kMagnitudesPerLog / values[*hubble_constant];
}

std::vector<HostDistance> declare_distances(const Settings& settings, const Sample& sample,
                                            Parameters& parameters) {
  std::vector<double> sums(sample.hosts.size());
  std::vector<double> counts(sample.hosts.size());
  for (const Star& star : sample.stars) {
    sums[star.host] += star.magnitude - typical_magnitude(star.log_period);
    ++counts[star.host];
  }
  bool calibrated = settings.milky_way.has_value();
  for (const Host& host : sample.hosts) {
    calibrated = calibrated || modulus_prior(host, parameters).value_or(Prior::flat()).is_proper();
  }
  calibrated = calibrated && settings.pooling != Pooling::none;

  std::vector<HostDistance> distances;
  for (std::size_t k = 0; k < sample.hosts.size(); ++k) {
    const Host& host = sample.hosts[k];
    if (const std::optional<Prior> prior = modulus_prior(host, parameters)) {
      distances.push_back({parameters.declare({.name = {"mu", host.name},
                                               .prior = *prior,
                                               .typical = sums[k] / counts[k],
                                               .drawn_in_simulations = true,
                                               .measured = host.anchor.has_value()})});
    } else {
      distances.push_back(declare_by_redshift(settings, host, calibrated, parameters));
    }
  }
  return distances;
}

}  // namespace candlefit::cepheids
