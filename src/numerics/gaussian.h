#pragma once

#include <Eigen/Cholesky>

#include "numerics/random.h"

namespace candlefit {

// The covariance may be singular.
template <int kSize>
Eigen::Vector<double, kSize> draw_gaussian(const Eigen::Vector<double, kSize>& mean,
                                           const Eigen::Matrix<double, kSize, kSize>& covariance,
                                           Random& random) {
  const auto factors = covariance.ldlt();
  Eigen::Vector<double, kSize> scaled;
  random.fill_normal(scaled);
  scaled.array() *= factors.vectorD().array().max(0).sqrt();
  return mean + factors.transpositionsP().transpose() * (factors.matrixL() * scaled);
}

}  // namespace candlefit
