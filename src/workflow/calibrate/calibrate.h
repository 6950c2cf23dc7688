#pragma once

#include <filesystem>
#include <optional>

#include "base/progress.h"
#include "workflow/analysis.h"
#include "workflow/calibrate/assessment.h"

namespace candlefit {

struct CalibrationRequest {
  Analysis simulated;
  Analysis fitted;  // its sampler settings apply, and its seed fixes everything
  int rounds = 100;
  bool from_priors = false;
  std::optional<std::filesystem::path> truth{};
  std::vector<Index> sizes{};  // empty: that of the template
};

// Runs the rounds that the folder does not hold yet, and writes rounds.csv and calibration.json.
// Returns an assessment for each size.
std::vector<Assessment> calibrate_to_folder(const CalibrationRequest& request,
                                            const std::filesystem::path& folder,
                                            Progress& progress);

}  // namespace candlefit
