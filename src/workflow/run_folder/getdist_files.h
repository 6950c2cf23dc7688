// A fit in GetDist's plain-text format.
#pragma once

#include <string>

#include "workflow/run_folder/run.h"

namespace candlefit {

std::string getdist_chain(const Fit& fit, Index chain);
std::string getdist_paramnames(const Run& run);
std::string getdist_ranges(const Run& run);

}  // namespace candlefit
