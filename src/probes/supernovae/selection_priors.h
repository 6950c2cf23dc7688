#pragma once

#include "probes/supernovae/model.h"

namespace candlefit::supernovae {

// Declares the parameters of each survey's efficiency.
std::vector<Model::Selection> declare_selections(const SelectionSettings& settings,
                                                 const Sample& sample, bool hosts_matter,
                                                 Parameters& parameters);

}  // namespace candlefit::supernovae
