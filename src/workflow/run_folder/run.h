#pragma once

#include <filesystem>

#include "workflow/analysis.h"
#include "workflow/fit.h"

namespace candlefit {

// A finished fit with what it was a fit of.
struct Run {
  Analysis analysis;
  Posterior posterior;
  Fit fit;
};

// Reads the data, fits them and writes the run folder. With `latents`, posterior.nc also gets a
// draw of every object's true values for each draw of the parameters.
Run fit_to_folder(Analysis analysis, const std::filesystem::path& folder, bool latents,
                  Progress& progress);

}  // namespace candlefit
