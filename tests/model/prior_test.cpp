#include "model/prior.h"

#include <boost/math/quadrature/gauss_kronrod.hpp>

#include "model/correlation_prior.h"
#include "model/posterior.h"
#include "support/average.h"
#include "support/files.h"

namespace candlefit {
namespace {

template <class Function>
double integral(Function function, double lower, double upper) {
  return boost::math::quadrature::gauss_kronrod<double, 31>::integrate(function, lower, upper, 8,
                                                                       1e-8);
}

std::vector<Prior> assorted_priors() {
  return {Prior::uniform(-2, 3),
          Prior::normal(1, 2),
          Prior::normal(0, 1).cut_to({10, 12}),
          Prior::normal(-5, 5).cut_to({-kInfinity, 0}),
          Prior::cauchy(0, 2.5).cut_to(kPositive),
          Prior::lognormal(-1, 0.5).cut_to(kUnitInterval),
          Prior::lkj(4)};
}

Posterior correlations_with(std::vector<PriorChoice> choices) {
  Posterior posterior{Parameters(std::move(choices)), {}};
  for (const char* name : {"a", "b", "c"})
    posterior.parameters.declare({{name}, Prior::lkj(4), 0, {-1, 1}});
  couple_correlations({0, 1, 2}, posterior.parameters);
  return posterior;
}

// The prior density of the first correlation, with the other two integrated out.
double marginal_density(const Term& log_prior, double a) {
  Vector gradient = Vector::Zero(3);
  const auto over_c = [&](double b) {
    const double reach = std::sqrt((1 - a * a) * (1 - b * b));
    return integral([&](double c) { return std::exp(log_prior(Vector3(a, b, c), gradient)); },
                    a * b - reach, a * b + reach);
  };
  return integral(over_c, -1, 1);
}

}  // namespace

TEST(Prior, DensityIntegratesToItsQuantiles) {
  for (const Prior& prior : assorted_priors()) {
    double slope = 0;
    const auto density = [&](double x) { return std::exp(prior.log_density(x, slope)); };
    EXPECT_NEAR(integral(density, prior.support().lower, prior.support().upper), 1, 1e-7);
    EXPECT_NEAR(integral(density, prior.quantile(0.1), prior.quantile(0.75)), 0.65, 1e-7);
  }
}

TEST(Prior, SlopeMatchesDifferences) {
  for (const Prior& prior : assorted_priors()) {
    const double x = prior.quantile(0.3);
    double slope = 0;
    double unused = 0;
    prior.log_density(x, slope);
    EXPECT_NEAR(slope,
                (prior.log_density(x + 1e-6, unused) - prior.log_density(x - 1e-6, unused)) / 2e-6,
                1e-7);
  }
}

TEST(CorrelationPrior, IsTheNormalisedLkjDistribution) {
  const Term log_prior = correlations_with({}).log_prior();
  Vector gradient = Vector::Zero(3);
  EXPECT_NEAR(log_prior(Vector3(0.3, -0.2, 0.5), gradient) - log_prior(Vector3::Zero(), gradient),
              3 * std::log(0.56), 1e-12);
  EXPECT_NEAR(integral([&](double a) { return marginal_density(log_prior, a); }, -1, 1), 1, 1e-6);
  EXPECT_EQ(log_prior(Vector3(0.9, 0.9, -0.9), gradient), -kInfinity);
}

TEST(CorrelationPrior, LeavesAUsersPriorAsItsMarginal) {
  const Term log_prior = correlations_with({{"a", Prior::uniform(0, 0.8), ""}}).log_prior();
  for (const double a : {0.1, 0.7}) EXPECT_NEAR(marginal_density(log_prior, a), 1 / 0.8, 1e-6);
}

// Under LKJ(4) the determinant is a product of Beta(4.5, 0.5) and Beta(4, 1) variables.
TEST(CorrelationPrior, DrawsHaveTheExactMoments) {
  const Posterior posterior = correlations_with({});
  Random random(16);
  const Average average(20'000, [&] {
    const Vector rho = posterior.parameters.draw_from_priors(random);
    Eigen::ArrayXd deviations(4);
    deviations << rho.array().square() - 0.1,
        correlation_determinant(rho[0], rho[1], rho[2]) - 0.72;
    return deviations;
  });
  EXPECT_LT(average.largest_pull(), 3.5);
}

TEST(Parameters, AnElementsPriorBeatsThatOfItsName) {
  Parameters parameters({{"cut", Prior::fixed(1), ""}, {"cut[b]", Prior::fixed(2), ""}});
  parameters.declare({{"cut", "a"}, Prior::flat(), 0});
  parameters.declare({{"cut", "b"}, Prior::flat(), 0});
  EXPECT_EQ(parameters.declare({{"cut", "a"}, Prior::flat(), 0}), 0);
  EXPECT_EQ(parameters.typical_values(), Eigen::Vector2d(1, 2));
}

TEST(Parameters, RefusesPriorsThatCannotApply) {
  Parameters parameters(
      {{"sigma", Prior::uniform(-2, -1), "line 3"}, {"omm", Prior::flat(), "line 4"}});
  EXPECT_THAT(
      [&] {
        parameters.declare({{"sigma"}, Prior::flat(), 1, kPositive});
      },
      refuses_with("line 3", "no possible value"));
  parameters.declare({{"Om"}, Prior::flat(), 0.3});
  EXPECT_THAT([&] { parameters.check_choices(); }, refuses_with("line 4", "nearest is 'Om'"));
}

}  // namespace candlefit
