#pragma once

#include "numerics/linear_algebra.h"

namespace candlefit {

// A smooth stand-in for a costly function, where a posterior lies: a quadratic, and a Gaussian
// process that decays to it. Far from the posterior it levels off, so it cannot open a false mode.
class Emulator {
 public:
  // Points and gradients are columns. The covariance of `cloud` sets the scales.
  Emulator(const Matrix& cloud, const Matrix& points, const Matrix& gradients);

  // Adds the process, for what the quadratic leaves of these values.
  void refine(const Matrix& points, const Vector& values);

  // Up to a constant. Sets the gradient.
  double operator()(const Vector& point, Vector& gradient) const;
  // From the centre of the cloud, in its standard deviations.
  [[nodiscard]] double distance_to(const Vector& point) const {
    return (whitening_ * (point - centre_)).norm();
  }

 private:
  // Whitened and levelled off. Sets the slope of that levelling.
  Vector features(const Vector& point, Vector& slopes) const;
  [[nodiscard]] Vector kernel(const Vector& features) const;

  Vector centre_;
  Matrix whitening_, factor_;  // each other's inverse
  Vector linear_;
  Matrix quadratic_;
  Matrix knots_;  // the features of the process's points
  Vector knot_weights_;
};

}  // namespace candlefit
