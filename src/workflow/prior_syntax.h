// Priors as an analysis file spells them.
#pragma once

#include <string>
#include <vector>

#include "io/setting.h"
#include "model/parameters.h"

namespace candlefit {

std::vector<PriorChoice> read_priors(const Setting& section);

// What stands after the parameter's name and "=".
std::string prior_text(const Parameter& parameter);

// A [priors] section that states the prior of every parameter.
std::string priors_section(const Parameters& parameters);

}  // namespace candlefit
