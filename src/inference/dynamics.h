#pragma once

#include "numerics/log_density.h"
#include "numerics/random.h"

namespace candlefit {

// Hamiltonian motion with unit mass, and the place that a chain has reached by it.
class Dynamics {
 public:
  // Times are angles: an orbit of a standard Gaussian takes 2 pi, and leapfrog() fails at pi.
  static constexpr double kLongestStep = 1.3;

  struct Point {
    Vector position, gradient;
    double log_density = 0;
    double energy = 0;
  };
  // A moving end of a trajectory.
  struct Front {
    Point point;
    Vector momentum;
  };

  Dynamics(LogDensity density, const Vector& position);

  [[nodiscard]] const Point& here() const { return here_; }
  // Takes `point`, and leaves scratch in its place.
  void settle_at(Point& point) { std::swap(here_, point); }

  // Starts `front` here, with a fresh momentum.
  void launch(Front& front, Random& random);
  // False if the trajectory has diverged.
  [[nodiscard]] bool leapfrog(Front& front, double step_size) const;

 private:
  LogDensity density_;
  Point here_;
};

}  // namespace candlefit
