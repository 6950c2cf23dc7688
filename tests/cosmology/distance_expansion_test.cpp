#include "cosmology/distance_expansion.h"

#include <gtest/gtest.h>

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

}  // namespace candlefit
