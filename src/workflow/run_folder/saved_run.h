#pragma once

#include <filesystem>

#include "workflow/analysis.h"
#include "workflow/draws.h"
#include "workflow/secret.h"

namespace candlefit {

// A converged fit, read back from its folder together with its tables.
struct SavedRun {
  Analysis analysis;
  Posterior posterior;
  Draws draws;

  // Refuses a run that did not converge, or whose tables or analysis have changed since. A blinded
  // run needs its secret, and its draws are then the true ones.
  static SavedRun open(const std::filesystem::path& folder, const Secret* secret = nullptr);
  // Without the draws, and whether or not it converged.
  static SavedRun open_inputs(const std::filesystem::path& folder);
};

// Whether the folder holds the results of a blinded fit.
bool is_blinded_run(const std::filesystem::path& folder);

// Throws an InputError if it does, and this is not their secret.
void require_secret_of(const std::filesystem::path& folder, const Secret& secret);

}  // namespace candlefit
