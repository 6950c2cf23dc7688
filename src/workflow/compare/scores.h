#pragma once

#include "workflow/compare/compare.h"
#include "workflow/run_folder/saved_run.h"

namespace candlefit {

// The sum of terms from independent objects, with its standard error.
Estimate total_of(const Vector& terms);

// All that can be said of one run without the others.
ComparedRun score_run(const std::string& name, const SavedRun& run, std::uint64_t seed,
                      Progress& progress);

}  // namespace candlefit
