#pragma once

#include <vector>

#include "numerics/linear_algebra.h"

namespace candlefit {

// Natural cubic splines in ln(1 + z), which are straight beyond the outer nodes.
class RedshiftSpline {
 public:
  explicit RedshiftSpline(const std::vector<double>& nodes);

  // The weight of each node's value at this redshift.
  [[nodiscard]] Vector weights(double redshift) const;

 private:
  Vector knots_;
  Matrix bends_;  // values at the nodes -> second derivatives there
};

// Nodes from the least of these redshifts to the greatest, closer where there are more of them.
std::vector<double> default_spline_nodes(std::vector<double> redshifts);

}  // namespace candlefit
