// A fit in GetDist's plain-text format.
#pragma once

#include <string>

#include "workflow/fit.h"

namespace candlefit {

std::string getdist_chain(const Fit& fit, Index chain);
std::string getdist_paramnames(const Fit& fit);
std::string getdist_ranges(const Fit& fit, const Parameters& parameters);

}  // namespace candlefit
