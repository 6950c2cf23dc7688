#include "probes/supernovae/quadrature_reference.h"
#include "support/average.h"
#include "support/calculus.h"
#include "support/targets.h"

namespace candlefit::supernovae {
namespace {

constexpr Interval kUsualColours{-0.3, 0.3};
constexpr Interval kUsualStretches{-3, 3};

// Each survey has another curve.
Settings plain_settings(Colour colour = Colour::normal) {
  Settings settings;
  settings.colour = colour;
  settings.scatter_in_colour = false;
  settings.selection.survey_curves = {{"nearby", {Curve::skew_normal, ""}},
                                      {"wide", {Curve::none, ""}}};
  return settings;
}

Settings varied_settings(Colour colour) {
  Settings settings = plain_settings(colour);
  settings.stretch = Stretch::two_populations;
  settings.correlated = settings.scatter_in_colour = settings.scatter_in_stretch = true;
  settings.smearing_grows = settings.selection.colour_slope = settings.selection.stretch_slope =
      true;
  settings.classifier = "P_IA";
  settings.redshift_nodes = {0.05, 0.6};
  settings.groups = {{"far", {"wide", "deep"}, ""}};
  settings.variations = {{"sigma_MB", {.survey = true}},  {"mean_c", {true, true, true}},
                         {"sigma_c", {.redshift = true}}, {"sigma_x1", {.host = true}},
                         {"dust_tau", {.survey = true}},  {"dust_beta", {.host = true}},
                         {"skew_c", {.redshift = true}}};
  return settings;
}

void expect_gradient_of_the_value(const Fixture& fixture, const Likelihood& likelihood) {
  const Term term = likelihood.term();
  Vector gradient = Vector::Zero(fixture.values.size());
  Vector unused = gradient;
  EXPECT_NEAR(term(fixture.values, gradient),
              likelihood.object_terms(fixture.values).log_likelihood.sum(), 1e-9);
  for (const Index k : fixture.parameters.free_indices()) {
    const double slope = slope_along(
        k, fixture.values, [&](const Vector& x) { return term(x, unused); }, 1e-4);
    EXPECT_NEAR(gradient[k], slope, 2e-5 * (1 + std::abs(slope)))
        << fixture.parameters[k].name.full();
  }
}

void expect_matches_quadrature(const Fixture& fixture, double tolerance) {
  std::vector<double> expected;
  for (const Supernova& supernova : fixture.sample.objects)
    expected.push_back(QuadratureReference(fixture, fixture.values, supernova).log_likelihood());
  on_every_target([&] {
    const Likelihood likelihood = fixture.likelihood();
    const Vector ours = likelihood.object_terms(fixture.values).log_likelihood;
    for (Index i = 0; i < ours.size(); ++i) ASSERT_NEAR(ours[i], expected[i], tolerance) << i;
    expect_gradient_of_the_value(fixture, likelihood);
  });
}

}  // namespace

// The tolerance covers the distance expansion and the single-precision systematics.
TEST(SupernovaOptions, TailsMatchQuadratureUnderEveryCurve) {
  for (const Colour colour : {Colour::skew_normal, Colour::dust}) {
    for (const std::size_t size : {1, 11, 200})
      expect_matches_quadrature(Fixture(size, plain_settings(colour)), 4e-7);
  }
}

TEST(SupernovaOptions, AllOfThePopulationCombinesAndMatchesQuadrature) {
  for (const Colour colour : {Colour::normal, Colour::skew_normal, Colour::dust}) {
    Settings settings = varied_settings(colour);
    if (colour == Colour::dust) settings.mass_step = MassStep::constant;
    expect_matches_quadrature(Fixture(30, settings), 4e-7);
  }
}

TEST(SupernovaOptions, TailsHoldFarBeyondTheCutAndAsTheyVanish) {
  for (const Colour colour : {Colour::skew_normal, Colour::dust}) {
    Settings settings = plain_settings(colour);
    settings.outliers = false;
    Fixture fixture(12, settings);
    fixture.values[fixture.index("cut[deep]")] -= 5;
    fixture.values[fixture.index("cut[nearby]")] -= 4;
    for (Supernova& supernova : fixture.sample.objects) supernova.selection_colour *= 0.3;
    expect_matches_quadrature(fixture, 1e-5);
  }
  Fixture fixture(12, plain_settings(Colour::dust));
  for (const double tau : {1e-3, 1e-6, 1e-12, 0.0}) {
    fixture.values[fixture.index("dust_tau")] = tau;
    const Vector ours = fixture.likelihood().object_terms(fixture.values).log_likelihood;
    for (Index i = 0; i < ours.size(); ++i) {
      const QuadratureReference reference(fixture, fixture.values, fixture.sample.objects[i]);
      EXPECT_NEAR(ours[i], reference.log_likelihood(), 4e-7) << tau;
    }
  }
}

TEST(SupernovaOptions, DustMayMakeASupernovaEasierToFind) {
  Fixture fixture(12, plain_settings(Colour::dust));
  for (Supernova& supernova : fixture.sample.objects) supernova.selection_colour = -5;
  expect_matches_quadrature(fixture, 4e-7);
}

// Outliers pass the cuts as if there were no systematics, so they are left out here.
TEST(SupernovaOptions, AColourCutIsExactForGaussiansAndForDust) {
  for (const Colour colour : {Colour::normal, Colour::dust}) {
    Settings settings = plain_settings(colour);
    if (colour == Colour::dust) settings.selection.survey_curves.erase("nearby");
    settings.outliers = false;
    settings.selection.colour_range = {-0.1, 0.12};
    expect_matches_quadrature(Fixture(9, settings), 4e-7);
  }
}

// These tolerances are the accuracy that docs/model.md states.
TEST(SupernovaOptions, OtherCutsMatchQuadrature) {
  for (const Colour colour : {Colour::normal, Colour::skew_normal, Colour::dust}) {
    Settings settings = varied_settings(colour);
    settings.selection.colour_range = kUsualColours;
    settings.selection.stretch_range = kUsualStretches;
    expect_matches_quadrature(Fixture(6, settings), 1e-3);
    settings = plain_settings(colour);
    settings.selection.colour_range = {-0.1, 0.1};
    settings.selection.stretch_range = {0, 2};
    expect_matches_quadrature(Fixture(6, settings), 3e-3);
  }
}

// Were w too small there, a sampler would find the place and stay.
TEST(SupernovaOptions, AStretchCutHoldsWhereTheCurveDragsThePopulationIntoIt) {
  for (const Colour colour : {Colour::normal, Colour::dust}) {
    Settings settings = plain_settings(colour);
    settings.outliers = false;
    settings.selection.survey_curves.clear();
    settings.selection.stretch_range = kUsualStretches;
    Fixture fixture(6, settings);
    for (const std::string survey : {"nearby", "wide", "deep"}) {
      fixture.values[fixture.index("cut[" + survey + "]")] -= 6;
      fixture.values[fixture.index("mean_x1[" + survey + "]")] = -6;
    }
    expect_matches_quadrature(fixture, 0.3);  // only a thousandth of some populations passes
  }
}

TEST(SupernovaOptions, AColourCutOnATailHoldsFarBeyondTheCurve) {
  for (const Colour colour : {Colour::skew_normal, Colour::dust}) {
    Settings settings = plain_settings(colour);
    settings.outliers = false;
    settings.selection.colour_range = {-0.6, 0.3};
    Fixture fixture(9, settings);
    fixture.values[fixture.index("cut[nearby]")] -= 6;
    fixture.values[fixture.index("cut[deep]")] -= 4;
    for (Supernova& supernova : fixture.sample.objects) supernova.selection_colour *= 0.3;
    expect_matches_quadrature(fixture, 0.02);
  }
}

TEST(SupernovaOptions, UncertainRedshiftsMatchQuadrature) {
  for (const Colour colour : {Colour::normal, Colour::dust}) {
    Settings settings = plain_settings(colour);
    settings.uncertain_redshifts = true;
    expect_matches_quadrature(Fixture(30, settings), 3e-3);
  }
}

TEST(SupernovaOptions, FormulasAgreeWithTheFusedKernel) {
  Settings settings = every_option(true);
  settings.scatter_in_colour = true;
  settings.variations = {{"sigma_MB", {.survey = true}}};
  const Fixture fixture(500, settings);
  on_every_target([&] {
    std::array<Vector, 2> results;
    for (const int fused : {0, 1}) {
      Vector gradient = Vector::Zero(fixture.values.size());
      const Likelihood likelihood(fixture.sample, fixture.model, fused == 1);
      const double value = likelihood.term()(fixture.values, gradient);
      results[fused].resize(gradient.size() + 501);
      results[fused] << value, gradient,
          likelihood.object_terms(fixture.values).outlier_probability;
    }
    EXPECT_LT((results[0] - results[1]).cwiseAbs().maxCoeff<Eigen::PropagateNaN>(), 1e-8);
  });
}

TEST(SupernovaOptions, AreNeverFiniteAtAnUndefinedPoint) {
  for (const Colour colour : {Colour::skew_normal, Colour::dust}) {
    Settings settings = varied_settings(colour);
    settings.redshift_nodes = {0.3};
    const Fixture fixture(12, settings);
    on_every_target([&] {
      const Likelihood likelihood = fixture.likelihood();
      Vector gradient = Vector::Zero(fixture.values.size());
      for (Index k = 0; k < fixture.values.size(); ++k) {
        Vector values = fixture.values;
        values[k] = kNaN;
        EXPECT_FALSE(std::isfinite(likelihood.term()(values, gradient)))
            << fixture.parameters[k].name.full();
      }
    });
  }
}

// The score averages to zero only if the likelihood is the normalised density of the simulator.
TEST(SupernovaOptions, ScoresAverageToZeroUnlessTheCutsAreIgnored) {
  for (const Colour colour : {Colour::skew_normal, Colour::dust}) {
    Settings settings = varied_settings(colour);
    settings.uncertain_redshifts = colour == Colour::dust;
    settings.selection.colour_range = {-0.2, 0.15};
    settings.selection.stretch_range = {-2.5, 2};
    Fixture fixture(200, settings);
    Random random(8);
    const auto largest_pull = [&](bool with_cuts) {
      const Average score(60, [&] {
        fixture.settings.selection = settings.selection;
        fixture.simulate(random);
        if (!with_cuts) fixture.settings.selection.colour_range = {};
        Vector gradient = Vector::Zero(fixture.values.size());
        fixture.likelihood().term()(fixture.values, gradient);
        return Eigen::ArrayXd(gradient);
      });
      return score.largest_pull();
    };
    EXPECT_LT(largest_pull(true), 4.2);  // the largest of 55 Student's t with 59 degrees of freedom
    EXPECT_GT(largest_pull(false), 6);
  }
}

}  // namespace candlefit::supernovae
