// Under partial pooling, how well everything is known depends on how much the galaxies differ:
// a funnel. These charts sample each linear parameter about its Gaussian conditional given those
// widths, which in a linear Gaussian model is as good as integrating it out.
#pragma once

#include <optional>
#include <vector>

#include "probes/cepheids/host_distance.h"
#include "probes/cepheids/relation.h"

namespace candlefit::cepheids {

struct PooledGalaxy {
  Line line;
  std::optional<HostDistance> distance;  // unset if the stars' magnitudes are absolute
  std::vector<Star> stars;
};

// For the mean intercept and slope. Call it before the other.
void unfunnel_population(const std::vector<PooledGalaxy>& galaxies, const Relation& relation,
                         Parameters& parameters);

// For one galaxy's deviations and distance.
void unfunnel_galaxy(const PooledGalaxy& galaxy, const Relation& relation, Parameters& parameters);

}  // namespace candlefit::cepheids
