#pragma once

#include "model/probe.h"
#include "probes/supernovae/model.h"

namespace candlefit::supernovae {

// Histograms of x1 and of c: the reported values, bands of their replicates, and the mean of the
// population before selection and noise.
DataTable distribution_bands(const Sample& sample, const Model& model, const DrawSource& draws);

}  // namespace candlefit::supernovae
