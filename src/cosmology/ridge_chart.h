#pragma once

#include "cosmology/cosmology.h"

namespace candlefit {

// Distances fix the expansion rate near a typical redshift far better than they fix Om or w, which
// leaves a curved ridge. In flat wCDM this samples that rate, and the place along the ridge, if
// both priors are bounded and wide enough for the ridge to bend. Models with more parameters get
// charts of their own. A second call does nothing.
void straighten_dark_energy_ridge(const Cosmology& cosmology, double typical_redshift,
                                  Parameters& parameters);

// The Hubble flow fixes MB - 5 log10 H0, which is another curved ridge. This samples that in place
// of the absolute magnitude. Call it once for each magnitude.
void straighten_hubble_ridge(const Cosmology& cosmology, Index magnitude, Parameters& parameters);

}  // namespace candlefit
