// Priors as an analysis file spells them.
#pragma once

#include <string>
#include <vector>

#include "io/setting.h"
#include "model/parameters.h"

namespace candlefit {

std::vector<PriorChoice> read_priors(const Setting& section);

// Adds those of the [[joint_priors]] sections, and refuses a second prior for a parameter.
void read_joint_priors(const Setting& sections, std::vector<PriorChoice>& choices);

// What stands after the parameter's name and "=".
std::string prior_text(const Parameter& parameter);

// A [priors] section, and any [[joint_priors]], that state the prior of every parameter.
std::string priors_section(const Parameters& parameters, const std::vector<Index>& omitted = {});

}  // namespace candlefit
