#pragma once

#include <filesystem>

#include "workflow/analysis.h"
#include "workflow/draws.h"

namespace candlefit {

// A converged fit, read back from its folder together with its tables.
struct SavedRun {
  Analysis analysis;
  Posterior posterior;
  Draws draws;

  // Refuses a run that did not converge, or whose tables or analysis have changed since.
  static SavedRun open(const std::filesystem::path& folder);
};

}  // namespace candlefit
