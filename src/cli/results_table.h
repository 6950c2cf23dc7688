#pragma once

#include <string>

#include "workflow/fit.h"

namespace candlefit {

// The main parameters, then the verdict, as `fit` prints them.
std::string results_table(const Fit& fit);

}  // namespace candlefit
