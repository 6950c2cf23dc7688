#include "probes/supernovae/parent/redshift_distribution.h"

#include <cmath>

namespace candlefit::supernovae {

RedshiftDistribution::RedshiftDistribution(const Parent& parent,
                                           const std::function<double(double)>& log_volume)
    : table_(parent), cumulative_{0} {
  if (parent.by_volume) {
    constexpr int kSteps = 1000;  // lines this short follow a volume to 1e-5
    const auto [lowest, highest] = parent.range();
    table_ = {};
    for (int k = 0; k <= kSteps; ++k) {
      const double z = k < kSteps ? lowest * std::pow(highest / lowest, 1.0 * k / kSteps) : highest;
      table_.redshifts.push_back(z);
      table_.densities.push_back(parent.density(z) * std::exp(log_volume(z)));
    }
  }
  const auto& [redshifts, densities, high_mass, by_volume] = table_;
  for (std::size_t k = 1; k < redshifts.size(); ++k) {
    cumulative_.push_back(cumulative_.back() + 0.5 * (redshifts[k] - redshifts[k - 1]) *
                                                   (densities[k] + densities[k - 1]));
  }
}

double RedshiftDistribution::draw(Random& random) const {
  const auto k = std::lower_bound(cumulative_.begin() + 1, cumulative_.end() - 1,
                                  random.uniform() * cumulative_.back()) -
                 cumulative_.begin();
  // A trapezium is a rising triangle and a falling one.
  const double left = table_.densities[k - 1];
  const bool falling = random.uniform() * (left + table_.densities[k]) < left;
  const double rising = std::sqrt(random.uniform());
  return std::lerp(table_.redshifts[k - 1], table_.redshifts[k], falling ? 1 - rising : rising);
}

}  // namespace candlefit::supernovae
