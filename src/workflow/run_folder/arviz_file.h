#pragma once

#include <filesystem>

#include "workflow/run_folder/run.h"

namespace candlefit {

// Writes the groups posterior, sample_stats and observed_data of ArviZ's InferenceData.
void write_arviz_file(const Run& run, bool latents, const std::filesystem::path& path);

// The draws of a file that was written for these parameters.
Draws read_arviz_draws(const std::filesystem::path& path, const Parameters& parameters);

}  // namespace candlefit
