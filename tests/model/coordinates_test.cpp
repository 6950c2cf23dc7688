#include "model/coordinates.h"

#include <Eigen/LU>

#include "cosmology/ridge_chart.h"
#include "model/posterior.h"
#include "probes/supernovae/curve_charts.h"
#include "probes/supernovae/population_charts.h"
#include "support/calculus.h"
#include "support/sampling.h"

namespace candlefit {
namespace {

// Every kind of axis, the charts of dark energy and a skew curve, and one of a population's two.
Posterior priors_alone(bool correlated, std::vector<PriorChoice> choices = {}) {
  Posterior posterior{Parameters(std::move(choices)), {}};
  Parameters& parameters = posterior.parameters;
  straighten_dark_energy_ridge(Cosmology::declare({CosmologyModel::flat_wcdm}, parameters), 0.3,
                               parameters);
  supernovae::Settings settings;
  settings.correlated = correlated;
  settings.scatter_in_colour = !correlated;
  settings.variations = {{"mean_x1", {}}, {"mean_c", {}}};
  const supernovae::Population population(settings, {}, parameters);
  add_population_charts(population, 1'000'000, parameters);
  const std::array curve{parameters.declare({{"cut"}, Prior::normal(22, 0.5), 22}),
                         parameters.declare({{"width"}, Prior::lognormal(-1, 0.4), 0.4, kPositive}),
                         parameters.declare({{"shape"}, Prior::normal(1, 2), -1})};
  supernovae::add_skew_curve_charts(curve, {20, 21.5, 22.5}, parameters);
  parameters.declare({{"capped"}, Prior::normal(-5, 5).cut_to({-kInfinity, 0}), -3});
  return posterior;
}

}  // namespace

class Charts : public testing::TestWithParam<bool> {};

INSTANTIATE_TEST_SUITE_P(SmearedAndCorrelated, Charts, testing::Bool());

TEST_P(Charts, StartAtTheTypicalValues) {
  const Posterior posterior = priors_alone(GetParam());
  ASSERT_EQ(posterior.parameters.charts().size(), 4);
  Coordinates coordinates(posterior.parameters);
  coordinates.move_to(coordinates.start());
  EXPECT_LT((coordinates.values() - posterior.parameters.typical_values()).norm(), 1e-12);
}

TEST_P(Charts, JacobianAndGradientMatchDifferences) {
  const Posterior posterior = priors_alone(GetParam());
  Coordinates coordinates(posterior.parameters);
  const LogDensity density = posterior.log_density();
  const Index size = coordinates.start().size();
  Random random(5);
  for (int trial = 0; trial < 20; ++trial) {
    Vector position(size);
    random.fill_normal(position);
    position = coordinates.start() + 0.5 * position;
    Vector gradient(size);
    Vector unused(size);
    density(position, gradient);
    Matrix jacobian(size, size);
    for (Index k = 0; k < size; ++k) {
      jacobian.col(k) = slope_along(k, position, [&](const Vector& x) {
        coordinates.move_to(x);
        return coordinates.values();
      });
      EXPECT_NEAR(gradient[k],
                  slope_along(k, position, [&](const Vector& x) { return density(x, unused); }),
                  1e-5 * (1 + std::abs(gradient[k])));
    }
    EXPECT_NEAR(coordinates.move_to(position), std::log(std::abs(jacobian.determinant())), 1e-5);
    EXPECT_LT((coordinates.position_of(coordinates.values()) - position).norm(), 1e-8);
  }
}

// A chart that missed part of the support, or covered some twice, would move these quantiles.
TEST_P(Charts, SamplingThePriorGivesThePrior) {
  const Prior width = Prior::lognormal(0, 0.3);
  const Posterior posterior =
      priors_alone(GetParam(), {{"sigma_MB", width, ""},
                                {"sigma_x1", width, ""},
                                {"sigma_c", width, ""},
                                {"beta", Prior::uniform(GetParam() ? 2 : 0, 4), ""}});
  Coordinates coordinates(posterior.parameters);
  const SamplerRun run = sample_exactly(5000, posterior.log_density(), coordinates.start());
  for (Index k = 0; k < posterior.parameters.size(); ++k) {
    SCOPED_TRACE(posterior.parameters[k].name.full());
    for (const double probability : {0.05, 0.5, 0.95}) {
      const double quantile = posterior.parameters[k].prior.quantile(probability);
      const auto is_below = [&](const Vector& position) {
        coordinates.move_to(position);
        return coordinates.values()[k] < quantile;
      };
      expect_mean(run, is_below, probability, 0.01);
    }
  }
}

}  // namespace candlefit
