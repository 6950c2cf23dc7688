#pragma once

#include "cosmology/cosmology.h"

namespace candlefit {

// Distances fix the expansion rate near a typical redshift far better than Om or w, which leaves
// a curved ridge in those two. This samples that rate in place of w. It does nothing unless both
// are free and the prior of w is bounded.
void straighten_dark_energy_ridge(const Cosmology& cosmology, double typical_redshift,
                                  Parameters& parameters);

}  // namespace candlefit
