#pragma once

#include <span>

#include "model/parameters.h"

namespace candlefit::supernovae {

// Coordinates for a skew curve that is fitted to a survey's own selection magnitudes.
// `curve` is its cut, width and shape.
void add_skew_curve_charts(std::span<const Index> curve,
                           const std::vector<double>& sorted_magnitudes, Parameters& parameters);

}  // namespace candlefit::supernovae
