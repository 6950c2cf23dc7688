#pragma once

#include <array>

#include "inference/dynamics.h"
#include "inference/transition.h"

namespace candlefit {

// The no-U-turn sampler with multinomial sampling of the trajectory (Hoffman & Gelman 2014;
// Betancourt, arXiv:1701.02434). It knows nothing of metrics or adaptation.
class Nuts {
 public:
  Transition step(Dynamics& dynamics, double step_size, Random& random);

 private:
  // A stretch of trajectory. `first` and `last` follow the order in which it was built.
  struct Span {
    Dynamics::Point sample;
    Vector first_momentum, last_momentum, momentum_sum;
    double log_weight = 0;
  };

  // Fills `span` with 2^depth further steps. False if they diverge or turn back.
  bool grow(const Dynamics& dynamics, int depth, double step_size, Dynamics::Front& front,
            Span& span, Random& random);
  // Appends `next` to `span`, taking its sample if told to. False if the two turn back.
  static bool join(Span& span, Span& next, double log_weight, bool take_sample);

  Span whole_;
  Span extension_;
  std::array<Span, kMaxTreeDepth> second_halves_;  // one for each depth
  Dynamics::Front forward_, backward_;
  Transition transition_;
};

}  // namespace candlefit
