#pragma once

#include "probes/cepheids/model.h"
#include "probes/cepheids/true_magnitudes.h"

namespace candlefit::cepheids {

// Works one star at a time, for simulations, checks and results after a fit.
class Predictor {
 public:
  struct Simulated {
    double magnitude, log_period;  // as measured
    double true_absolute, true_apparent;
  };
  struct Pulls {
    double magnitude, period;
  };

  // Both must outlive it.
  Predictor(const Model& model, const Vector& values);

  // A star like this one that passed the limits. Its period is new only if periods are modelled.
  [[nodiscard]] Simulated find_like(const Star& star, Random& random) const;
  [[nodiscard]] Pulls pulls(const Star& star, double magnitude, double log_period) const;
  [[nodiscard]] StarState state(const Star& star, double outlier_probability) const;

 private:
  struct Galaxy {
    double modulus, intercept, slope;
  };
  struct Expected {
    double absolute, variance;  // the true magnitude, given the measured period
    double shift;               // from true absolute to measured
  };

  [[nodiscard]] Simulated find_bright_enough(const Star& star, Random& random) const;
  [[nodiscard]] double line_at(int host, double log_period) const;
  [[nodiscard]] double relation_at(const Star& star, double log_period) const;
  [[nodiscard]] Expected expect(const Star& star, double log_period) const;
  [[nodiscard]] double error_variance(const Star& star, bool outlier) const;

  const Model& model_;
  const Vector& values_;
  std::vector<Galaxy> galaxies_;
  double scatter_;
};

}  // namespace candlefit::cepheids
