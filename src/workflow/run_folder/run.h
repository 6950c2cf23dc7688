#pragma once

#include <filesystem>

#include "workflow/analysis.h"
#include "workflow/fit.h"
#include "workflow/secret.h"

namespace candlefit {

// A finished fit with what it was a fit of.
struct Run {
  Analysis analysis;
  Posterior posterior;
  Fit fit;
  std::optional<std::string> phrase_check{};  // set if the fit is blinded
};

// Reads the data, fits them and writes the run folder. With `latents`, posterior.nc also gets a
// draw of every object's true values for each draw of the parameters. It resumes or extends a
// run that is there. A `secret` blinds the results, both those written and those returned.
Run fit_to_folder(Analysis analysis, const std::filesystem::path& folder, bool latents,
                  Progress& progress, const Secret* secret = nullptr);

// Writes the true results of the blinded run in `blinded` to `folder`, which may be the same.
Run unblind_to_folder(const std::filesystem::path& blinded, const std::filesystem::path& folder,
                      bool latents, const Secret& secret, Progress& progress);

}  // namespace candlefit
