#include "probes/supernovae/mock_design.h"

#include "cosmology/distance_expansion.h"
#include "numerics/normal.h"

namespace candlefit::supernovae {
namespace {

struct MockSurvey {
  const char* name;
  double min_redshift, max_redshift;
  Depth depth;
};

constexpr std::array<MockSurvey, 3> kMockSurveys = {{{"nearby", 0.015, 0.12, {17.5, 0.6}},
                                                     {"wide", 0.05, 0.5, {21.5, 0.5}},
                                                     {"deep", 0.2, 1.3, {24.2, 0.4}}}};
constexpr double kZeroPointError = 0.005;  // mag

// Roughly, by how much a supernova at this redshift is fainter than the survey's cut.
double faintness(const MockSurvey& survey, double redshift) {
  return DistanceExpansion::baseline(redshift, redshift) + 0.5 * redshift - 19.3 - survey.depth.cut;
}

// Redshifts rise with the volume and fade out with the efficiency.
double draw_redshift(const MockSurvey& survey, Random& random) {
  while (true) {
    const double z = std::lerp(survey.min_redshift, survey.max_redshift, random.uniform());
    const double found = normal_cdf(-faintness(survey, z) / std::hypot(survey.depth.width, 0.3));
    if (random.uniform() < found * z / survey.max_redshift) return z;
  }
}

}  // namespace

Sample mock_design(std::size_t size, Random& random) {
  Sample sample;
  const Matrix3 correlation{{1, 0.1, 0.6}, {0.1, 1, -0.05}, {0.6, -0.05, 1}};
  for (std::size_t i = 0; i < size; ++i) {
    const auto index = static_cast<int>(i % kMockSurveys.size());
    const MockSurvey& survey = kMockSurveys[index];
    if (i < kMockSurveys.size()) {
      const std::vector range{survey.min_redshift, survey.max_redshift};
      sample.surveys.push_back({survey.name, survey.depth, Parent{range, range, {0.55, 0.55}}});
      sample.systematics.push_back(survey.name + std::string("_blue"));
      sample.systematics.push_back(survey.name + std::string("_red"));
    }
    Supernova& supernova = sample.objects.emplace_back();
    supernova.name = "sn" + std::to_string(i + 1);
    supernova.survey = index;
    supernova.redshift = supernova.helio_redshift = draw_redshift(survey, random);
    supernova.high_mass = normal_cdf((0.8 * random.normal() + 0.1) / 0.2);

    const double noise = std::pow(10, 0.3 * faintness(survey, supernova.redshift));
    const Vector3 errors = (Vector3(0.025, 0.1, 0.02) + noise * Vector3(0.03, 0.35, 0.025)) *
                           std::exp(0.2 * random.normal());
    supernova.covariance = errors.asDiagonal() * correlation * errors.asDiagonal();
    // Rest-frame B moves from the blue band to the red across the survey.
    const double red = supernova.redshift / survey.max_redshift;
    supernova.shifts = {{2 * index, kZeroPointError * Vector3(1 - red, 1, 0.7)},
                        {2 * index + 1, kZeroPointError * Vector3(red, -1, -0.7)}};
  }
  return sample;
}

}  // namespace candlefit::supernovae
