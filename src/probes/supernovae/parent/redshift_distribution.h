#pragma once

#include <functional>

#include "numerics/random.h"
#include "probes/supernovae/parent/parent.h"

namespace candlefit::supernovae {

// A parent population's redshifts in one cosmology, normalised.
class RedshiftDistribution {
 public:
  // `log_volume(z)` is called only if the parent goes by volume.
  RedshiftDistribution(const Parent& parent, const std::function<double(double)>& log_volume);

  [[nodiscard]] double density(double redshift) const {
    return table_.density(redshift) / cumulative_.back();
  }
  [[nodiscard]] double draw(Random& random) const;

 private:
  Parent table_;
  std::vector<double> cumulative_;  // up to each of its redshifts
};

}  // namespace candlefit::supernovae
