// What a fit says about the surveys, as tables to plot.
#pragma once

#include "model/probe.h"
#include "probes/supernovae/model.h"

namespace candlefit::supernovae {

// Bands of the population's mean x1 and mean c against redshift, for the average host: one curve
// for each group of surveys that has a population of its own.
std::array<DataTable, 2> population_bands(const Sample& sample, const Model& model,
                                          const DrawSource& draws);

// Bands of each survey's efficiency S(y), across its supernovae and a little beyond.
DataTable selection_bands(const Sample& sample, const Model& model, const DrawSource& draws);

}  // namespace candlefit::supernovae
