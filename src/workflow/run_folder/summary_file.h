#pragma once

#include <string>

#include "workflow/run_folder/run.h"

namespace candlefit {

// Seconds of wall time, beside those that the sampler measures itself.
struct Timings {
  double reading = 0, writing = 0, total = 0;
};

// The content of summary.json.
std::string summary_text(const Run& run, const Timings& timings,
                         const std::string& analysis_sha256);

}  // namespace candlefit
