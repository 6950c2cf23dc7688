#pragma once

#include <array>

#include "model/parameters.h"

namespace candlefit {

// Of the 3 x 3 correlation matrix with these off-diagonal elements.
inline double correlation_determinant(double a, double b, double c) {
  return 1 + 2 * a * b * c - a * a - b * b - c * c;
}

// Ties the three elements of a correlation matrix together. Those with an LKJ prior then follow
// the LKJ distribution, conditional on any that are fixed or have a prior of their own.
void couple_correlations(const std::array<Index, 3>& correlations, Parameters& parameters);

}  // namespace candlefit
