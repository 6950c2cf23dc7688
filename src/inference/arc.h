#pragma once

#include "inference/dynamics.h"
#include "inference/transition.h"

namespace candlefit {

// Hamiltonian Monte Carlo along about a third of an orbit, with a Metropolis test at the end. Where
// the metric fits, that moves as far as a no-U-turn trajectory does, with half the gradients.
class Arc {
 public:
  // No step is longer than `step_size`.
  Transition step(Dynamics& dynamics, double step_size, Random& random);

 private:
  Dynamics::Front front_;
};

}  // namespace candlefit
