#pragma once

#include <span>

#include "numerics/constants.h"
#include "probes/supernovae/efficiency/events.h"

namespace candlefit::supernovae {

// Calls visit(event, count) for each event that counts.
template <class Visit>
void for_each_event(const SurveyEvents& survey, std::span<const double> counts, Visit visit) {
  for (std::size_t k = 0; k < survey.events.size(); ++k) {
    const double count = counts.empty() ? 1 : counts[k];
    if (count > 0) visit(survey.events[k], count);
  }
}

// Where events lie in (mB, x1, c, z).
struct EventSpread {
  double events = 0, found = 0;
  Eigen::Array4d least = Eigen::Array4d::Constant(kInfinity), most = -least;  // of all
  Eigen::Vector4d mean = Eigen::Vector4d::Zero();                             // of the found
  Eigen::Matrix4d covariance = Eigen::Matrix4d::Zero();

  EventSpread(const SurveyEvents& survey, std::span<const double> counts) {
    for_each_event(survey, counts, [&](const Event& event, double count) {
      const Eigen::Vector4d place(event.truth[0], event.truth[1], event.truth[2], event.redshift);
      events += count;
      least = least.min(place.array());
      most = most.max(place.array());
      if (!event.found) return;
      found += count;
      mean += count * place;
      covariance.noalias() += count * place * place.transpose();
    });
    if (found == 0) return;
    mean /= found;
    covariance = covariance / found - mean * mean.transpose();
  }

  [[nodiscard]] bool varies(Index k) const { return most[k] > least[k]; }
  [[nodiscard]] double deviation(Index k) const {
    return std::sqrt(std::max(covariance(k, k), 0.0));
  }
};

}  // namespace candlefit::supernovae
