// What the measurement of one ordinary supernova says about the values that are integrated out.
#pragma once

#include "probes/supernovae/prediction.h"

namespace candlefit::supernovae {

class Explanation {
 public:
  // `measured` includes the shift. The prediction must outlive it.
  Explanation(const Prediction& prediction, Vector3 measured, Matrix3 noise);

  // The mean and covariance of the true values, and an exact draw of them.
  [[nodiscard]] Gaussian3 moments() const;
  [[nodiscard]] Vector3 draw(Random& random) const;

  struct Residual {
    double value, variance;
  };
  // The standardised magnitude less its prediction. The stretch and colour alone say which part
  // the supernova belongs to and how deep it is in the tail.
  static Residual hubble_residual(const Prediction& prediction, const Vector3& measured);

 private:
  // E is `width` times the excess of a standard normal over `bound`.
  struct Share {
    double weight = 1;
    double bound = 0, width = 0;
    double mean = 0, variance = 0;  // of E
  };

  const Prediction& prediction_;
  Vector3 measured_;
  Matrix3 noise_;
  ForEachPart<Share> shares_;
};

// The mean and covariance of the true values before any measurement.
Gaussian3 overall_moments(const Prediction& prediction);

}  // namespace candlefit::supernovae
