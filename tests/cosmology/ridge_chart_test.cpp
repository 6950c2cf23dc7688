#include "cosmology/ridge_chart.h"

#include <gtest/gtest.h>

#include <Eigen/LU>

#include "model/coordinates.h"
#include "model/posterior.h"
#include "probes/cmb/probe.h"
#include "support/calculus.h"

namespace candlefit {
namespace {

// The magnitude's chart comes first, though it reads what the CMB's chart sets.
Posterior charted_cosmology(bool with_cmb) {
  Posterior posterior;
  Parameters& parameters = posterior.parameters;
  const CosmologySettings settings{
      .model = CosmologyModel::w0wa, .calibrated = true, .has_ruler = with_cmb};
  const Cosmology cosmology = Cosmology::declare(settings, parameters);
  straighten_hubble_ridge(cosmology, parameters.declare({{"MB"}, Prior::normal(-19.3, 0.1), -19.3}),
                          parameters);
  if (with_cmb) posterior.probes.push_back(cmb::make_probe({}, settings, false, parameters));
  straighten_dark_energy_ridge(cosmology, 0.3, parameters);
  return posterior;
}

}  // namespace

TEST(RidgeCharts, HaveTheirJacobianGradientAndInverse) {
  Random random(2);
  for (int trial = 0; trial < 20; ++trial) {
    const Posterior posterior = charted_cosmology(trial % 2 == 1);
    Coordinates coordinates(posterior.parameters);
    const LogDensity density = posterior.log_density();
    const Index size = coordinates.start().size();
    Vector position(size);
    random.fill_normal(position);
    position = coordinates.start() + 0.1 * position;
    Vector gradient(size);
    Vector unused(size);
    ASSERT_GT(density(position, gradient), -kInfinity);
    const auto values_at = [&](const Vector& x) {
      coordinates.move_to(x);
      return coordinates.values();
    };
    Matrix jacobian(size, size);
    for (Index k = 0; k < size; ++k) {
      jacobian.col(k) = slope_along(k, position, values_at);
      EXPECT_NEAR(gradient[k],
                  slope_along(k, position, [&](const Vector& x) { return density(x, unused); }),
                  1e-5 * (1 + gradient.norm()));
    }
    EXPECT_NEAR(coordinates.move_to(position), std::log(std::abs(jacobian.determinant())), 1e-5);
    EXPECT_LT((coordinates.position_of(coordinates.values()) - position).norm(), 1e-7);
  }
}

TEST(RidgeCharts, ReachBothBoundsAndNoFurther) {
  const Posterior posterior = charted_cosmology(false);
  Coordinates coordinates(posterior.parameters);
  for (const char* name : {"w", "wa"}) {
    const Index index = posterior.parameters.index_of(name, "");
    const Interval support = posterior.parameters[index].prior.support();
    for (const double far : {-1e3, 1e3}) {
      coordinates.move_to(coordinates.start() +
                          far * Vector::Unit(coordinates.start().size(), index));
      EXPECT_NEAR(coordinates.values()[index], far < 0 ? support.lower : support.upper, 1e-9);
    }
  }
}

}  // namespace candlefit
