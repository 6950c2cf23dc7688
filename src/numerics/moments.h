#pragma once

#include <cmath>

#include "numerics/linear_algebra.h"

namespace candlefit {

// The root mean square of the values about their mean.
inline double deviation(const Eigen::Ref<const Vector>& values) {
  return std::sqrt((values.array() - values.mean()).square().mean());
}

// Divided by one less than their number.
inline double sample_variance(const Eigen::Ref<const Vector>& values) {
  return (values.array() - values.mean()).square().sum() / static_cast<double>(values.size() - 1);
}

}  // namespace candlefit
