#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "probes/supernovae/reference.h"
#include "support/calculus.h"
#include "support/targets.h"

namespace candlefit::supernovae {
namespace {

double reference_total(const Fixture& fixture, const Vector& values) {
  double total = 0;
  for (std::size_t i = 0; i < fixture.sample.objects.size(); ++i) {
    total += Reference(fixture, values, i).log_likelihood();
  }
  return total;
}

// The tolerance covers the distance expansion and the single-precision systematics.
void expect_matches_reference(const Fixture& fixture, double tolerance = 2e-7) {
  const Vector& values = fixture.values;
  const auto size = static_cast<double>(fixture.sample.objects.size());
  const double total = reference_total(fixture, values);
  Vector slopes = Vector::Zero(values.size());
  for (const Index k : fixture.parameters.free_indices()) {
    slopes[k] = slope_along(
        k, values, [&](const Vector& x) { return reference_total(fixture, x); }, 2e-5);
  }
  on_every_target([&] {
    const Likelihood likelihood = fixture.likelihood();
    const ObjectTerms terms = likelihood.object_terms(values);
    for (Index i = 0; i < terms.log_likelihood.size(); ++i) {
      const Reference reference(fixture, values, i);
      ASSERT_NEAR(terms.log_likelihood[i], reference.log_likelihood(), tolerance) << i;
      ASSERT_NEAR(terms.outlier_probability[i], reference.outlier_probability(), tolerance) << i;
    }
    const Term term = likelihood.term();
    for (int call = 0; call < 2; ++call) {  // the second finds the scratch of the first
      Vector gradient = Vector::Zero(values.size());
      EXPECT_NEAR(term(values, gradient), total, tolerance * size);
      for (const Index k : fixture.parameters.free_indices()) {
        EXPECT_NEAR(gradient[k], slopes[k], 10 * tolerance * (size + std::abs(slopes[k])))
            << fixture.parameters[k].name.full();
      }
    }
  });
}

}  // namespace

TEST(SupernovaLikelihood, MatchesTheReferenceAtSizesThatFillNoVector) {
  for (const std::size_t size : {1, 2, 3, 7, 11, 26, 50, 101}) {
    SCOPED_TRACE(size);
    expect_matches_reference(Fixture(size, every_option(false)));
    expect_matches_reference(Fixture(size, every_option(true)));
  }
}

TEST(SupernovaLikelihood, MatchesTheReferenceAroundWholePanelsAndTiles) {
  for (const std::size_t size : {3 * PanelMatrix::kRows + 1, 3 * kTileSize + 1}) {
    Settings settings;
    settings.scatter_in_colour = false;
    expect_matches_reference(Fixture(size, settings));
  }
}

TEST(SupernovaLikelihood, MatchesTheReferenceWithFixedOrAbsentCurves) {
  for (const bool outliers : {false, true}) {
    Settings settings = every_option(outliers);
    settings.selection.survey_curves.insert({"wide", {Curve::none, ""}});
    settings.velocity_dispersion = 400;
    settings.redshift_nodes = {0.2};
    expect_matches_reference(Fixture(40, settings,
                                     {{"cut[nearby]", Prior::fixed(17), ""},
                                      {"cut[deep]", Prior::fixed(24), ""},
                                      {"width", Prior::fixed(0.6), ""},
                                      {"shape", Prior::fixed(-2), ""}}));
  }
}

TEST(SupernovaLikelihood, HoldsWhereProbabilitiesUnderflowADouble) {
  if (std::numeric_limits<long double>::min_exponent > -2000)
    GTEST_SKIP() << "needs a wide long double";
  for (const bool outliers : {false, true}) {
    Fixture fixture(20, every_option(outliers));
    fixture.values[fixture.index("cut[deep]")] -= 20;
    fixture.values[fixture.index("cut[wide]")] += 20;
    fixture.sample.objects[0].fit[0] += 8;
    expect_matches_reference(fixture, 1e-5);
  }
}

TEST(SupernovaLikelihood, IsNeverFiniteAtAnImpossiblePoint) {
  const Fixture fixture(20, every_option(true));
  on_every_target([&] {
    const Likelihood likelihood = fixture.likelihood();
    Vector gradient = Vector::Zero(fixture.values.size());
    for (Index k = 0; k < fixture.values.size(); ++k) {
      Vector values = fixture.values;
      values[k] = kNaN;
      EXPECT_FALSE(std::isfinite(likelihood.term()(values, gradient)))
          << fixture.parameters[k].name.full();
    }
    Vector values = fixture.values;
    values[fixture.index("rho_MB_x1")] = values[fixture.index("rho_MB_c")] = 0.9;
    EXPECT_EQ(likelihood.term()(values, gradient), -kInfinity);
  });
}

TEST(SupernovaLikelihood, ALargeSampleGivesTheSameBitsOnAnyNumberOfThreads) {
  const Fixture fixture(40'000, every_option(true));
  const Likelihood likelihood = fixture.likelihood();
  const auto with_threads = [&](int threads) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    Vector gradient = Vector::Zero(fixture.values.size());
    const double value = tbb::task_arena(threads).execute(
        [&] { return likelihood.term()(fixture.values, gradient); });
    return std::pair(value, gradient);
  };
  EXPECT_EQ(with_threads(1), with_threads(4));
  EXPECT_NEAR(with_threads(4).first, reference_total(fixture, fixture.values), 1e-4);
}

}  // namespace candlefit::supernovae
