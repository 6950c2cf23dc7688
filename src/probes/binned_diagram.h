// The spline's posterior as a binned Hubble diagram, which [hubble_diagram] and Cobaya both read.
// For any other cosmology these functions give nothing.
#pragma once

#include "cosmology/distance_expansion.h"
#include "model/probe.h"

namespace candlefit {

// They add to what a probe's result_names() and results() return.
void add_binned_diagram_names(const DistanceExpansion& distances, std::vector<std::string>& names);
void add_binned_diagram(const DistanceExpansion& distances, const DrawSource& draws,
                        std::vector<DataTable>& tables);

}  // namespace candlefit
