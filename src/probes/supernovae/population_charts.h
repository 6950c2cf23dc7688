#pragma once

#include "probes/supernovae/population.h"

namespace candlefit::supernovae {

// Gives the sampler coordinates that straighten the ridges among the population's parameters.
void add_population_charts(const Population& population, Parameters& parameters);

}  // namespace candlefit::supernovae
