#include "cosmology/distance_expansion.h"

#include <gmock/gmock.h>

#include "support/calculus.h"
#include "support/exact_distance.h"

namespace candlefit {
namespace {

double worst_error(CosmologyModel model, double lowest_w, double max_redshift) {
  Parameters parameters({{"w", Prior::uniform(lowest_w, 0), ""}});
  const Cosmology cosmology = Cosmology::declare({model}, parameters);
  const DistanceExpansion expansion(cosmology, parameters, max_redshift);
  double worst = 0;
  for (const double matter : {0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.7, 0.99}) {
    for (const double w : {lowest_w, -1.0, -0.5, 0.0}) {
      const Vector values = Eigen::Vector2d(matter, w);
      const auto state = expansion.expand(values);
      for (int step = 0; step <= 40; ++step) {
        const double z = max_redshift * std::max(square(step / 40.0), 1e-4);
        const double modulus = DistanceExpansion::baseline(z, 1.01 * z) +
                               DistanceExpansion::series(state, expansion.abscissa(z));
        worst = std::max(worst, std::abs(modulus - exact_distance_modulus(z, 1.01 * z, matter,
                                                                          cosmology.w(values))));
      }
    }
  }
  return worst;
}

}  // namespace

TEST(DistanceExpansion, MatchesQuadratureWhereverThePriorsReach) {
  for (int step = 1; step <= 50; ++step) {
    const double max_redshift = 6 * square(step / 50.0);
    SCOPED_TRACE(max_redshift);
    EXPECT_LT(worst_error(CosmologyModel::flat_lcdm, -1, max_redshift), 5e-8);
    EXPECT_LT(worst_error(CosmologyModel::flat_wcdm, -2, max_redshift), 5e-8);
    EXPECT_LT(worst_error(CosmologyModel::flat_wcdm, -3, max_redshift), 5e-8);
  }
}

TEST(DistanceExpansion, PullsGradientsBackInEveryModel) {
  for (std::size_t k = 0; k < kCosmologyNames.size(); ++k) {
    SCOPED_TRACE(kCosmologyNames[k]);
    CosmologySettings settings{static_cast<CosmologyModel>(k), true};
    if (settings.model == CosmologyModel::spline) settings.nodes = {0.02, 0.1, 0.5, 1.2};
    Parameters parameters;
    const DistanceExpansion expansion(Cosmology::declare(settings, parameters), parameters, 2);
    EXPECT_THAT(expansion.cosmology().all(),
                testing::UnorderedElementsAreArray(parameters.free_indices()));
    const Vector basis = expansion.basis(0.8);
    const auto modulus = [&](const Vector& at) {
      return basis.dot(expansion.expand(at).coefficients);
    };
    for (const double step : {-0.07, 0.0, 0.07}) {
      const Vector values = parameters.typical_values().array() + step;
      Vector gradient = Vector::Zero(values.size());
      expansion.pull_back(values, expansion.expand(values), basis, gradient);
      for (Index axis = 0; axis < values.size(); ++axis)
        EXPECT_NEAR(gradient[axis], slope_along(axis, values, modulus), 1e-8);
    }
  }
}

TEST(DistanceExpansion, FlagsAUniverseThatBounces) {
  Parameters parameters;
  const DistanceExpansion expansion(Cosmology::declare({CosmologyModel::lcdm}, parameters),
                                    parameters, 2);
  EXPECT_TRUE(expansion.expand(Eigen::Vector2d(0.3, -0.5)).possible);
  const auto state = expansion.expand(Eigen::Vector2d(0.01, -0.5));
  EXPECT_FALSE(state.possible);
  EXPECT_TRUE(state.coefficients.array().isNaN().all());
}

}  // namespace candlefit
