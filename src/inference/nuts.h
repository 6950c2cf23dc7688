#pragma once

#include <vector>

#include "inference/transition.h"
#include "numerics/log_density.h"
#include "numerics/random.h"

namespace candlefit {

// The no-U-turn sampler with unit mass and multinomial sampling of the trajectory (Hoffman &
// Gelman 2014; Betancourt, arXiv:1701.02434). It knows nothing of metrics or adaptation.
class Nuts {
 public:
  Nuts(LogDensity density, const Vector& position);

  Transition step(double step_size, Random& random);

  [[nodiscard]] const Vector& position() const { return whole_.sample.position; }
  [[nodiscard]] const Vector& gradient() const { return whole_.sample.gradient; }
  [[nodiscard]] double log_density() const { return whole_.sample.log_density; }

 private:
  struct Point {
    Vector position, gradient;
    double log_density = 0;
    double energy = 0;
  };
  // A moving end of the trajectory.
  struct Front {
    Point point;
    Vector momentum;
  };
  // A stretch of trajectory. `first` and `last` follow the order in which it was built.
  struct Span {
    Point sample;
    Vector first_momentum, last_momentum, momentum_sum;
    double log_weight = 0;
  };

  void leapfrog(Front& front, double step_size) const;
  // Fills `span` with 2^depth further steps. False if they diverge or turn back.
  bool grow(int depth, double step_size, Front& front, Span& span, Random& random);
  // Appends `next` to `span`, taking its sample if told to. False if the two turn back.
  static bool join(Span& span, Span& next, double log_weight, bool take_sample);

  LogDensity density_;
  Span whole_;
  Span extension_;
  std::vector<Span> second_halves_;  // one for each depth
  Front forward_, backward_;
  Transition transition_;
  double first_energy_ = 0;
};

}  // namespace candlefit
