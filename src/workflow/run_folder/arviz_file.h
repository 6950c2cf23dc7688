#pragma once

#include <filesystem>

#include "workflow/run_folder/run.h"

namespace candlefit {

// Writes the groups posterior, sample_stats and observed_data of ArviZ's InferenceData.
void write_arviz_file(const Run& run, bool latents, const std::filesystem::path& path);

}  // namespace candlefit
