#include "probes/supernovae/efficiency/noise.h"

#include <algorithm>

#include "base/text.h"
#include "probes/supernovae/efficiency/events.h"

namespace candlefit::supernovae {

Matrix3 typical_noise(const Sample& sample, const std::string& survey) {
  std::vector<std::string> names = {std::string(kAnySurvey)};
  for (const Survey& each : sample.surveys) names.push_back(each.name);
  require_known(survey, names, "survey", "the table of supernovae");
  std::vector<Matrix3> covariances;
  for (const Supernova& supernova : sample.objects) {
    if (survey == kAnySurvey || sample.surveys[supernova.survey].name == survey)
      covariances.push_back(supernova.covariance);
  }
  std::ranges::sort(covariances, {}, [](const Matrix3& covariance) { return covariance(0, 0); });
  const std::size_t quarter = covariances.size() / 4;
  Matrix3 sum = Matrix3::Zero();
  for (std::size_t k = quarter; k < covariances.size() - quarter; ++k) sum += covariances[k];
  return sum / static_cast<double>(covariances.size() - 2 * quarter);
}

}  // namespace candlefit::supernovae
