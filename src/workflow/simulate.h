#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/progress.h"
#include "workflow/analysis.h"

namespace candlefit {

struct SimulationRequest {
  static constexpr std::size_t kDefaultSize = 1000;

  std::uint64_t seed = 1;
  std::optional<std::size_t> size;  // of the made-up data, if the analysis names no table
  std::optional<Source> truth;
};

// The chosen values, draws for the other nuisances, and typical values for the rest.
Vector usual_truth(const Posterior& posterior, const std::map<Index, double>& chosen,
                   Random& random);

// Writes simulated tables, truth.json and an analysis file for them. Returns the files' names.
std::vector<std::string> simulate_to_folder(const Analysis& analysis,
                                            const SimulationRequest& request,
                                            const std::filesystem::path& folder,
                                            Progress& progress);

}  // namespace candlefit
