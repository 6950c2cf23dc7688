#pragma once

#include "probes/gaussian/covariance.h"

namespace candlefit {

// The chi^2 of data against design * coefficients, at a cost that does not depend on the number of
// data.
class Quadratic {
 public:
  // Sums are taken about `centre`, so that they do not cancel near it.
  Quadratic(const Vector& data, const Matrix& design, const Covariance& covariance, Vector centre)
      : centre_(std::move(centre)) {
    const Matrix columns = covariance.whitened(design);
    const Vector residuals = covariance.whitened(data - design * centre_);
    curvature_ = columns.transpose() * columns;
    pull_ = columns.transpose() * residuals;
    at_centre_ = residuals.squaredNorm();
  }

  // Returns -chi^2 / 2 and sets `slopes` to its gradient. Spoils `coefficients`.
  double operator()(Vector& coefficients, Vector& slopes) const {
    coefficients -= centre_;
    slopes = pull_;
    slopes.noalias() -= curvature_ * coefficients;
    return 0.5 * (coefficients.dot(slopes + pull_) - at_centre_);
  }

 private:
  Vector centre_, pull_;
  Matrix curvature_;
  double at_centre_;
};

}  // namespace candlefit
