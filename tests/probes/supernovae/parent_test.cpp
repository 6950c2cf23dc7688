#include <boost/math/quadrature/gauss_kronrod.hpp>

#include "numerics/moments.h"
#include "probes/supernovae/parent/event_correction.h"
#include "probes/supernovae/parent/survey_generator.h"
#include "probes/supernovae/quadrature_reference.h"
#include "support/average.h"
#include "support/calculus.h"
#include "support/exact_distance.h"
#include "support/targets.h"

namespace candlefit::supernovae {
namespace {

Settings population_settings(Colour colour, bool by_volume) {
  Settings settings;
  settings.colour = colour;
  settings.redshift_nodes = {0.1, 0.6};
  settings.selection.by_population = true;
  if (by_volume) settings.selection.parent_ranges = {{"*", {}}};
  settings.selection.rate_index = 1.5;
  return settings;
}

// Every supernova of a survey is measured alike, so that W has one exact value.
void measure_alike(Sample& sample) {
  for (Supernova& supernova : sample.objects) {
    const Supernova& first = sample.objects[supernova.survey];
    supernova.covariance = first.covariance;
    supernova.shifts = first.shifts;
    supernova.redshift_error = supernova.selection_offset = supernova.selection_colour = 0;
  }
}

double exact_parent_density(const Fixture& fixture, const Parent& parent, double z) {
  if (!parent.by_volume) return parent.density(z);
  const double matter = fixture.values[fixture.index("Om")];
  const double w = fixture.values[fixture.index("w")];
  const double rate =
      std::sqrt(matter * std::pow(1 + z, 3) + (1 - matter) * std::pow(1 + z, 3 + 3 * w));
  return std::sqrt(1 + z) * std::pow(10, 0.4 * exact_distance_modulus(z, 0, matter, w)) / rate;
}

// Gives each survey events from the fixture's own curve, with a control variate that is off by so
// many magnitudes.
void add_simulated_events(const Fixture& source, double offset, Sample& sample, Random& random) {
  auto all = SurveyGenerator(source.sample, source.model, source.values).events(random);
  for (std::size_t k = 0; k < all.size(); ++k) {
    const std::vector<Index>& curve = source.model.selections[k].parameters;
    EfficiencyCurve& control = sample.surveys[k].efficiency.emplace();
    control.names = {"cut", "width"};
    control.mean = Vector{{source.values[curve[0]] + offset, source.values[curve[1]]}};
    control.covariance = Matrix::Identity(2, 2);
    sample.surveys[k].events = std::make_shared<SurveyEvents>(std::move(all[k]));
  }
}

}  // namespace

TEST(ParentPopulation, QuadratureFollowsADensityWithKinks) {
  const Parent parent{{0.02, 0.1, 0.11, 0.5, 1.2}, {0, 3, 1, 4, 2}};
  const auto found = [](double z) { return normal_cdf(-5 * std::log10(z / 0.4) / 0.25); };
  double ours = 0;
  for (const auto& [redshift, weight] : parent.quadrature({0.3})) ours += weight * found(redshift);
  double exact = 0;
  for (std::size_t k = 1; k < 5; ++k) {
    exact += boost::math::quadrature::gauss_kronrod<double, 61>::integrate(
        [&](double z) { return parent.density(z) * found(z); }, parent.redshifts[k - 1],
        parent.redshifts[k]);
  }
  EXPECT_NEAR(ours / exact, 1, 1e-5);
}

TEST(ParentPopulation, LikelihoodMatchesQuadrature) {
  for (const bool by_volume : {false, true}) {
    const Fixture fixture(9, population_settings(Colour::normal, by_volume), {}, measure_alike);
    std::vector<double> expected;
    for (const Supernova& supernova : fixture.sample.objects) {
      const auto& [name, depth, parent, efficiency, events] =
          fixture.sample.surveys[supernova.survey];
      const double share =
          by_volume ? fixture.values[fixture.index("high_mass_share[" + name + "]")] : 0.55;
      const auto found_at = [&, &survey = fixture.sample.surveys[supernova.survey]](double z) {
        Supernova moved = supernova;
        moved.redshift = moved.helio_redshift = z;
        double sum = 0;
        for (const double h : {0, 1}) {
          moved.high_mass = h;
          sum += (h > 0 ? share : 1 - share) *
                 QuadratureReference(fixture, fixture.values, moved).found_share();
        }
        return sum * exact_parent_density(fixture, *survey.parent, z);
      };
      const double total = boost::math::quadrature::gauss_kronrod<double, 31>::integrate(
          found_at, parent->range().lower, parent->range().upper, 6, 1e-8);
      const QuadratureReference reference(fixture, fixture.values, supernova);
      const double h = supernova.high_mass;
      expected.push_back(reference.log_likelihood() +
                         std::log(reference.found_share() *
                                  exact_parent_density(fixture, *parent, supernova.redshift) /
                                  total) +
                         (by_volume ? h * std::log(share) + (1 - h) * std::log(1 - share) : 0));
    }
    on_every_target([&] {
      const Likelihood likelihood = fixture.likelihood();
      const Vector ours = likelihood.object_terms(fixture.values).log_likelihood;
      for (Index i = 0; i < ours.size(); ++i) EXPECT_NEAR(ours[i], expected[i], 2e-6) << i;
    });
  }
}

TEST(ParentPopulation, ScoresAverageToZeroUnlessTheParentIsWrong) {
  Fixture fixture(600, population_settings(Colour::dust, true), {}, measure_alike);
  Random random(3);
  const auto largest_pull = [&](double rate_index) {
    Vector truth = fixture.values;
    truth[fixture.index("rate_index")] = rate_index;
    const SurveyGenerator generator(fixture.sample, fixture.model, truth);
    const Average score(60, [&] {
      Sample sample = fixture.sample;
      const auto found = generator.find_all(random);
      for (std::size_t i = 0; i < found.size(); ++i) {
        sample.objects[i].fit = found[i].reported;
        sample.objects[i].redshift = sample.objects[i].helio_redshift = found[i].redshift;
        sample.objects[i].high_mass = found[i].high_mass;
      }
      Parameters parameters(fixture.parameters.frozen_priors());
      const Model model(fixture.settings, sample,
                        Cosmology::declare({CosmologyModel::flat_wcdm}, parameters), parameters);
      Vector gradient = Vector::Zero(truth.size());
      Likelihood(sample, model).term()(fixture.values, gradient);
      return Eigen::ArrayXd(gradient(parameters.free_indices()));
    });
    return score.largest_pull();
  };
  EXPECT_LT(largest_pull(1.5), 4.2);  // the largest of 34 Student's t with 59 degrees of freedom
  EXPECT_GT(largest_pull(3), 6);
}

// The events come from the analytic curve, but the control variate is 0.3 mag too faint. So the sum
// over events has to bring ln W back by a known amount, and to say how well it does.
TEST(SimulatedEvents, RecoverTheAnalyticNormalisationWithinTheirStatedError) {
  Settings settings = population_settings(Colour::dust, true);
  settings.outliers = false;
  settings.simulation.events = 15'000;
  const Fixture source(90, settings, {}, measure_alike);
  const auto log_totals = [](const Fixture& fixture, const Vector& values) {
    double sum = 0;
    for (int k = 0; k < 3; ++k) {
      Recording recording(fixture.model);
      const FoundTotal total(k, fixture.sample, false, recording);
      sum += total.count() *
             std::log(total.evaluate(Playback(fixture.model, recording.coefficients).set(values), 0,
                                     nullptr));
    }
    return sum;
  };
  Random random(5);
  Vector pulls(40);
  for (double& pull : pulls) {
    const Fixture fitted(90, settings, {}, [&](Sample& sample) {
      measure_alike(sample);
      add_simulated_events(source, 0.3, sample, random);
    });
    Vector values = source.values;
    for (const Model::Selection& each : fitted.model.selections) values[each.parameters[0]] += 0.3;
    const EventCorrection correction(fitted.sample, fitted.model);
    const double expected = log_totals(fitted, values) - log_totals(source, source.values);
    const double error = std::sqrt(15.0) * deviation(correction.left_out(values).values);
    ASSERT_GT(expected, 4 * error) << "or the test would show nothing";
    pull = (correction.value(values) - expected) / error;
    if (&pull != pulls.data()) continue;

    const Term term = correction.term();
    Vector gradient = Vector::Zero(values.size());
    EXPECT_NEAR(term(values, gradient), correction.value(values), 1e-9);
    for (const Index k : fitted.parameters.free_indices()) {
      const double slope =
          slope_along(k, values, [&](const Vector& x) { return correction.value(x); });
      EXPECT_NEAR(gradient[k], slope, 1e-5 * (1 + std::abs(slope)))
          << fitted.parameters[k].name.full();
    }
  }
  // Student's t with 15 degrees of freedom has a spread of 1.07. These are 3.3 standard errors.
  EXPECT_NEAR(pulls.mean(), 0, 0.56);
  EXPECT_NEAR(deviation(pulls), 1.07, 0.45);
}

}  // namespace candlefit::supernovae
