#pragma once

#include <filesystem>

#include "workflow/run_folder/run.h"

namespace candlefit {

// Writes the groups posterior, sample_stats and observed_data of ArviZ's InferenceData. A blinded
// run has no observed_data.
void write_arviz_file(const Run& run, bool latents, const std::filesystem::path& path);

// The draws of a file that was written with these quantities.
Draws read_arviz_draws(const std::filesystem::path& path, std::vector<Quantity> wanted);

}  // namespace candlefit
