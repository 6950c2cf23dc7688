#include "inference/arc.h"

#include <algorithm>
#include <cmath>

namespace candlefit {
namespace {

// After the angle t, a Gaussian's draws correlate by cos t and their squares by cos^2 t. Going
// beyond a right angle serves the skewed and heavy-tailed directions, whose orbits are slower.
constexpr double kShortestArc = 1.6;
constexpr double kLongestArc = 2.6;
constexpr double kMostStepsInArc = 1U << unsigned{kMaxTreeDepth};

}  // namespace

Transition Arc::step(Dynamics& dynamics, double step_size, Random& random) {
  dynamics.launch(front_, random);
  const double angle = std::lerp(kShortestArc, kLongestArc, random.uniform());
  const double steps = std::min(std::ceil(angle / step_size), kMostStepsInArc);
  Transition transition;
  if (steps == kMostStepsInArc) transition.depth = kMaxTreeDepth;
  for (; transition.steps < steps && !transition.divergent; ++transition.steps)
    transition.divergent = !dynamics.leapfrog(front_, std::min(angle / steps, step_size));
  if (!transition.divergent)
    transition.acceptance = std::exp(std::min(dynamics.here().energy - front_.point.energy, 0.0));
  if (random.uniform() < transition.acceptance) dynamics.settle_at(front_.point);
  return transition;
}

}  // namespace candlefit
