#pragma once

#include "probes/supernovae/population.h"

namespace candlefit::supernovae {

// Gives the sampler coordinates that straighten the ridges among the population's parameters.
void add_population_charts(const Population& population, std::size_t supernovae,
                           Parameters& parameters);

// The data measure MB + beta mean_c, so where beta has been given a ridge, MB must follow it.
// `busiest` is the part of the population with the most supernovae.
void let_magnitude_follow_beta(const Population& population, Corner busiest, Index magnitude,
                               Parameters& parameters);

}  // namespace candlefit::supernovae
