#include <Eigen/Cholesky>

#include "io/csv_writer.h"
#include "io/json.h"
#include "numerics/normal.h"
#include "numerics/random.h"
#include "probes/supernovae/efficiency/efficiency_file.h"
#include "support/files.h"

namespace candlefit::supernovae {
namespace {

// Selects on noisy values with the curve S itself, so it shares nothing with the blurred form.
struct MadeUpSurvey {
  Curve curve = Curve::cdf;
  double peak = 0.8, cut = 22, width = 0.3, shape = 0, colour = 0, stretch = 0;
  Vector3 errors{0.15, 0.5, 0.05};
  double brightest = 20, faintest = 24;

  [[nodiscard]] CurveRequest request() const {
    return {curve, colour != 0, stretch != 0, errors.cwiseAbs2().asDiagonal()};
  }

  [[nodiscard]] SurveyEvents events(int count, std::uint64_t seed) const {
    Random random(seed);
    SurveyEvents survey{"made up", {}};
    for (int k = 0; k < count; ++k) {
      const Vector3 truth{std::lerp(brightest, faintest, random.uniform()), random.normal(),
                          0.1 * random.normal()};
      const Vector3 noise{random.normal(), random.normal(), random.normal()};
      const double y = Vector3(1, stretch, colour).dot(truth + errors.cwiseProduct(noise));
      const double v = (y - cut) / width;
      const double s = curve == Curve::cdf ? normal_cdf(-v)
                                           : 2 / width * normal_density(v) * normal_cdf(shape * v);
      survey.events.push_back({random.uniform(), truth, 0.5, 0, random.uniform() < peak * s});
    }
    return survey;
  }

  // The squared distance of the truth from a fit, in units of its covariance.
  [[nodiscard]] double distance(const EfficiencyCurve& fit) const {
    const std::map<std::string, double> truth = {{"cut", cut},
                                                 {"width", width},
                                                 {"shape", shape},
                                                 {"sel_colour", colour},
                                                 {"sel_stretch", stretch}};
    Vector error = fit.mean;
    for (Index k = 0; k < error.size(); ++k) error[k] -= truth.at(fit.names[k]);
    return error.dot(fit.covariance.llt().solve(error));
  }
};

// The mean of n chi-squares with k degrees of freedom has variance 2 k / n.
void expect_calibrated(const MadeUpSurvey& survey, int rounds, int count) {
  double sum = 0;
  double size = 0;
  int complaints = 0;
  for (int round = 0; round < rounds; ++round) {
    const EfficiencyCurve fit = fit_efficiency(survey.events(count, round), survey.request());
    sum += survey.distance(fit);
    size = static_cast<double>(fit.mean.size());
    complaints += static_cast<int>(fit.failures.size() + fit.warnings.size());
  }
  EXPECT_NEAR(sum / rounds, size, 3.5 * std::sqrt(2 * size / rounds));
  EXPECT_LE(complaints, 3);  // four tests at 0.1% in each round
}

TEST(Efficiency, CovarianceIsCalibrated) {
  expect_calibrated({}, 200, 5000);
  expect_calibrated({.colour = 2, .stretch = -0.1}, 100, 10000);
  expect_calibrated({.curve = Curve::skew_normal, .peak = 1, .width = 1, .shape = -3, .colour = -1},
                    60, 20000);
}

TEST(Efficiency, CovarianceIsCalibratedWhenEveryBrightEventIsFound) {
  expect_calibrated({.peak = 1}, 200, 5000);
}

TEST(Efficiency, IgnoringTheNoiseGivesTheWrongWidth) {
  const MadeUpSurvey survey;
  const SurveyEvents events = survey.events(100'000, 1);
  EXPECT_LT(survey.distance(fit_efficiency(events, survey.request())), 14);
  EXPECT_GT(survey.distance(fit_efficiency(events, {})), 50);
}

TEST(Efficiency, FindsASharpLimit) {
  for (const double noise : {0.0, 0.1}) {
    const MadeUpSurvey survey{.peak = 1, .width = 1e-9, .errors = {noise, 0, 0}};
    const EfficiencyCurve fit = fit_efficiency(survey.events(50'000, 2), survey.request());
    EXPECT_NEAR(fit.value("cut"), 22, 0.01);
    EXPECT_LT(fit.value("width"), 0.001 + 0.4 * noise);
    EXPECT_THAT(fit.failures, testing::IsEmpty());
  }
}

TEST(Efficiency, ShowsAMissingDependence) {
  const MadeUpSurvey survey{.colour = 4};
  EXPECT_THAT(fit_efficiency(survey.events(50'000, 3), {}).failures,
              testing::ElementsAre(testing::HasSubstr("try --colour")));
}

TEST(Efficiency, SaysWhenEventsDoNotSpanTheCurve) {
  const auto fit = [](const MadeUpSurvey& survey) {
    return fit_efficiency(survey.events(20'000, 4), survey.request());
  };
  EXPECT_THAT([&] { fit({.brightest = 15, .faintest = 19}); }, refuses_with("do not locate"));
  EXPECT_THAT([&] { fit({.brightest = 25, .faintest = 26}); }, refuses_with("0 events were found"));
  EXPECT_THAT(fit({.brightest = 22.4}).warnings,
              testing::Contains(testing::HasSubstr("as bright")));
}

TEST(Efficiency, CurvesReadBackAndDamageIsRefused) {
  Scratch scratch;
  const MadeUpSurvey survey{.colour = 1};
  const EfficiencyCurve fit = fit_efficiency(survey.events(5000, 5), survey.request());
  const std::string text = efficiency_text({fit}, {});
  const EfficiencyCurve back = read_efficiency(scratch.write("good.json", text)).at(0);
  EXPECT_EQ(back.mean, fit.mean);
  EXPECT_TRUE(back.covariance.isApprox(fit.covariance));
  EXPECT_EQ(back.blurred().noise_variance, fit.blurred().noise_variance);
  const auto with = [&](const char* key, const Json& value) {
    Json json = Json::parse(text);
    json["surveys"]["made up"][key] = value;
    return [path = scratch.write("bad.json", json.dump())] { read_efficiency(path); };
  };
  EXPECT_THAT(with("mean", {1, 2}), refuses_with("made up", "needs 3 numbers"));
  EXPECT_THAT(with("peak", "high"), refuses_with("made up", "number"));
  EXPECT_THAT(with("covariance", {{1, 2, 0}, {2, 1, 0}, {0, 0, 1}}), refuses_with("definite"));
  EXPECT_THAT(with("failures", {"it is far off"}), refuses_with("it is far off"));
}

TEST(Events, ReadBackFromTheirTable) {
  Scratch scratch;
  const std::vector<SurveyEvents> surveys = {
      {"*", {{0.1, {20, 1, 0.1}, 1, -2.5, true}}, true, true},
      {"=a, b", {{0.2, {21, -1, 0.2}, 0, -3.5, false}}, true, true}};
  const std::string text = to_csv(event_table(surveys));
  EXPECT_EQ(to_csv(event_table(read_events({{scratch.write("events.csv", text), ""}}))), text);
}

TEST(Events, FollowSnanasMasks) {
  Scratch scratch;
  const std::string passed =
      "VARNAMES: CID GENZ S2mb S2c S2x1 SIM_SEARCHEFF_MASK CUTMASK\n"
      "SN: 1 0.1 19 0.1 1 3 4095\nSN: 2 0.1 19 0.1 1 7 4095\nSN: 3 0.1 19 0.1 1 3 2047\n";
  const std::string missed = "SN: 4 0.1 -9 -9 -9 0 0\nSN: 5 0.1 20 0.1 1 1 4095\n";
  Provenance provenance;
  const auto surveys = read_events({{scratch.write("all.DUMP", passed + missed), ""}}, &provenance);
  EXPECT_THAT(event_table(surveys).numbers("FOUND"), testing::ElementsAre(1, 1, 0, 0));
  EXPECT_EQ(surveys[0].events[0].truth, Vector3(19, 1, 0.1));
  EXPECT_FALSE(surveys[0].has_density);
  EXPECT_THAT(provenance.notes, testing::ElementsAre(testing::HasSubstr("left out 1")));
  const DataPath accepted{scratch.write("accepted.DUMP", passed), ""};
  EXPECT_THAT([&] { read_events({accepted}); }, refuses_with("accepted events only"));
}

}  // namespace
}  // namespace candlefit::supernovae
