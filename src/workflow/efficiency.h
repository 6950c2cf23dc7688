#pragma once

#include <filesystem>
#include <optional>

#include "base/progress.h"
#include "probes/supernovae/efficiency/curve_fit.h"

namespace candlefit {

struct EfficiencyRequest {
  std::vector<std::string> files;  // of events, or of tabulated efficiencies
  std::string curve = "cdf";
  bool colour = false, stretch = false;
  std::optional<std::string> survey;  // the name for files without a column of surveys
  // The noise: that of a table's or an analysis's supernovae, or the errors of mB, x1 and c.
  std::optional<Source> table;
  std::vector<double> noise;
};

// Fits each survey's curve, and writes efficiency.json and efficiency.csv.
std::vector<supernovae::EfficiencyCurve> efficiency_to_folder(const EfficiencyRequest& request,
                                                              const std::filesystem::path& folder,
                                                              Progress& progress);

}  // namespace candlefit
