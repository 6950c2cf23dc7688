#pragma once

#include <filesystem>
#include <optional>

#include "io/input_file.h"
#include "workflow/check/check.h"

namespace candlefit {

struct CheckRequest {
  Source input;  // a run folder; for the priors, an analysis will do too
  std::filesystem::path folder;
  bool priors = false;
  std::uint64_t seed = 1;
};

// Runs the check, and writes check.json or prior_check.json with tables of replicates.
Check check_to_folder(const CheckRequest& request, Progress& progress);

}  // namespace candlefit
