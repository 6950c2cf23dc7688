// What a fit says about the surveys, as tables to plot.
#pragma once

#include "model/probe.h"
#include "probes/supernovae/model.h"

namespace candlefit::supernovae {

// Bands of one of the population's means against redshift: one curve with nodes, else one for each
// survey.
DataTable population_bands(const Settings& settings, const Sample& sample, const Model& model,
                           Index Model::Means::*mean, const DrawSource& draws);

// Bands of each survey's efficiency S(y), across its supernovae and a little beyond.
DataTable selection_bands(const Sample& sample, const Model& model, const DrawSource& draws);

// How far one posterior standard deviation of each systematic moves each cosmological parameter.
DataTable systematic_effects(const Sample& sample, const Model& model, const DrawSource& draws);

}  // namespace candlefit::supernovae
