#pragma once

#include "workflow/fit.h"

namespace candlefit {

// Fits a posterior of which one probe has this correction. Whichever way it is applied, the draws
// that come back have equal weights. docs/selection.md describes the ways and their checks.
Fit fit_with_correction(const Posterior& posterior, const Correction& correction,
                        const SamplerSettings& settings, Progress& progress,
                        Checkpoints* checkpoints);

}  // namespace candlefit
