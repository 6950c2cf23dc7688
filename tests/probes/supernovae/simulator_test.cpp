#include "probes/supernovae/simulator.h"

#include <gtest/gtest.h>

#include <Eigen/Cholesky>

#include "probes/supernovae/reference.h"
#include "probes/supernovae/true_values.h"
#include "support/average.h"

namespace candlefit::supernovae {
namespace {

Vector3 draw_gaussian(const Vector3& mean, const Matrix3& covariance, Random& random) {
  return mean +
         covariance.llt().matrixL() * Vector3{random.normal(), random.normal(), random.normal()};
}

// Does what a survey does: makes supernovae, measures them, and keeps those that it finds.
SimulatedSupernova find_by_rejection(const Reference& model, Random& random) {
  const bool outlier = random.uniform() < model.outlier_fraction;
  while (true) {
    const Vector3 truth = outlier ? draw_gaussian(model.outlier_mean, outlier_covariance(), random)
                                  : draw_gaussian(model.true_mean, model.true_covariance, random);
    const Vector3 reported = draw_gaussian(truth - model.shift, model.noise, random);
    // Neither curve exceeds 2 at these widths.
    if (outlier || 2 * random.uniform() < model.efficiency(reported))
      return {reported, truth, outlier};
  }
}

// A draw of all parameters' scores, summed over one simulated sample.
Eigen::ArrayXd simulated_score(Fixture& fixture, const Vector& fitted_at, Random& random) {
  fixture.simulate(random);
  Vector gradient = Vector::Zero(fitted_at.size());
  fixture.likelihood().term()(fitted_at, gradient);
  return gradient;
}

}  // namespace

TEST(SupernovaSimulator, AgreesWithRejectionSampling) {
  Fixture fixture(3, every_option(true));
  fixture.values[fixture.index("outlier_fraction")] = 0.01;
  fixture.values[fixture.index("shape[nearby]")] = -2;
  Random random(2);
  for (std::size_t i = 0; i < 3; ++i) {
    // Put the cut where it takes away most of the supernovae.
    const std::string survey = "[" + fixture.sample.surveys[i].name + "]";
    const Reference model(fixture, fixture.values, i);
    fixture.values[fixture.index("cut" + survey)] =
        model.true_mean[0] + fixture.sample.objects[i].selection_offset - 0.3;
    const auto moments = [&](const SimulatedSupernova& s) {
      const Vector3 reported = s.reported - model.true_mean;
      const Vector3 error = s.reported - s.truth;
      Eigen::ArrayXd all(13);
      all << reported, reported.cwiseAbs2(), error, error.cwiseAbs2(), reported[0] * reported[2];
      return all;
    };
    const Average ours(40'000, [&] {
      return moments(simulate_supernovae(fixture.sample, fixture.model, fixture.values, random)[i]);
    });
    const Average theirs(40'000, [&] { return moments(find_by_rejection(model, random)); });
    const auto pulls =
        (ours.mean - theirs.mean) / (ours.error.square() + theirs.error.square()).sqrt();
    EXPECT_LT(pulls.abs().maxCoeff(), 4) << survey;  // the largest of 13 unit normals
    EXPECT_LT(ours.mean[0], -0.05) << "selection should favour the bright";
  }
}

// The score averages to zero only if the likelihood is the normalised density of the data.
TEST(SupernovaSimulator, ScoresAverageToZeroAtTheTruthAndNowhereElse) {
  Fixture fixture(600, every_option(true));
  Random random(4);
  const auto largest_pull = [&](const Vector& fitted_at) {
    const Average score(300, [&] { return simulated_score(fixture, fitted_at, random); });
    return score.largest_pull();
  };
  EXPECT_LT(largest_pull(fixture.values), 4);  // the largest of 34 unit normals
  Vector wrong = fixture.values;
  wrong[fixture.index("cut[deep]")] += 0.1;
  EXPECT_GT(largest_pull(wrong), 6);
}

// The error of an exact conditional mean has the stated width, and is uncorrelated with the data.
void expect_calibrated_true_values(const Settings& settings) {
  Fixture fixture(30'000, settings);
  Random random(6);
  const auto simulated = simulate_supernovae(fixture.sample, fixture.model, fixture.values, random);
  for (std::size_t i = 0; i < simulated.size(); ++i)
    fixture.sample.objects[i].fit = simulated[i].reported;
  const Likelihood likelihood = fixture.likelihood();
  const FittedSample fitted{fixture.sample, fixture.model, likelihood};
  const DataTable table = fitted.describe({&fixture.values, 1});
  const DataTable drawn = fitted.draw(fixture.values, random);

  std::size_t i = 0;
  const Average average(30'000, [&] {
    Eigen::ArrayXd terms(13);
    for (int k = 0; k < 3; ++k) {
      const std::string name = std::string("true_") + kFitNames[k];
      const double mean = table.numbers(name)[i];
      const double sd = table.numbers(name + "_sd")[i];
      const double pull = (simulated[i].truth[k] - mean) / sd;
      terms.segment<4>(Index{4} * k) << pull, square(pull) - 1,
          pull * (simulated[i].reported[k] - mean),
          square((drawn.numbers(name)[i] - mean) / sd) - 1;
    }
    terms[12] = table.numbers("p_outlier")[i] - (simulated[i].outlier ? 1 : 0);
    ++i;
    return terms;
  });
  EXPECT_LT(average.largest_pull(), 4);  // the largest of 13 unit normals
}

TEST(TrueValues, AreCalibratedAgainstASimulation) {
  Settings settings = every_option(true);
  expect_calibrated_true_values(settings);
  settings.stretch = Stretch::two_populations;
  settings.uncertain_redshifts = true;
  for (const Colour colour : {Colour::skew_normal, Colour::dust}) {
    settings.colour = colour;
    expect_calibrated_true_values(settings);
  }
}

TEST(TrueValues, HubbleResidualIsTrippsFormula) {
  const Fixture fixture(10, every_option(false));
  const Likelihood likelihood = fixture.likelihood();
  const DataTable table =
      FittedSample{fixture.sample, fixture.model, likelihood}.describe({&fixture.values, 1});
  const Vector3 tripp(1, fixture.values[fixture.index("alpha")],
                      -fixture.values[fixture.index("beta")]);
  for (std::size_t i = 0; i < 10; ++i) {
    const Reference model(fixture, fixture.values, i);
    EXPECT_NEAR(table.numbers("hubble_residual")[i],
                tripp.dot(fixture.sample.objects[i].fit + model.shift - model.true_mean), 1e-7);
    EXPECT_NEAR(square(table.numbers("hubble_residual_error")[i]),
                square(fixture.values[fixture.index("sigma_MB")]) + tripp.dot(model.noise * tripp),
                1e-12);
  }
}

}  // namespace candlefit::supernovae
