#include "inference/dynamics.h"

#include <cmath>
#include <utility>

namespace candlefit {
namespace {

constexpr double kDivergentEnergyError = 1000;

void set_energy(Dynamics::Front& front) {
  front.point.energy = 0.5 * front.momentum.squaredNorm() - front.point.log_density;
}

}  // namespace

Dynamics::Dynamics(LogDensity density, const Vector& position)
    : density_(std::move(density)), here_{position, Vector(position.size())} {
  here_.log_density = density_(here_.position, here_.gradient);
}

void Dynamics::launch(Front& front, Random& random) {
  front.point = here_;
  front.momentum.resize(here_.position.size());
  random.fill_normal(front.momentum);
  set_energy(front);
  here_.energy = front.point.energy;
}

// With tan(h / 2) and sin h in place of h / 2 and h, the three shears make an exact rotation for a
// Gaussian of unit width, wherever its centre is. Only what the metric misses then costs accuracy.
bool Dynamics::leapfrog(Front& front, double step_size) const {
  Point& point = front.point;
  const double kick = std::tan(0.5 * step_size);
  front.momentum += kick * point.gradient;
  point.position += 2 * kick / (1 + kick * kick) * front.momentum;
  point.log_density = density_(point.position, point.gradient);
  front.momentum += kick * point.gradient;
  set_energy(front);
  return point.energy - here_.energy < kDivergentEnergyError;  // false for NaN
}

}  // namespace candlefit
