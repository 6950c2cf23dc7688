#pragma once

#include <optional>
#include <vector>

#include "model/parameters.h"
#include "probes/cepheids/sample.h"
#include "probes/cepheids/settings.h"

namespace candlefit::cepheids {

// A host's distance modulus: the parameter mu[HOST], or 5 log10((cz - velocity[HOST]) / H0) + 25.
struct HostDistance {
  Index parameter;
  std::optional<Index> hubble_constant{};  // set if the distance follows from the redshift
  double recession = 0;                    // cz, km/s

  [[nodiscard]] double modulus(const Vector& values) const;
  void pull_back(const Vector& values, double slope, Vector& gradient) const;
};

// One for each host. H0 is free only if something else fixes the relation's zero point.
std::vector<HostDistance> declare_distances(const Settings& settings, const Sample& sample,
                                            Parameters& parameters);

}  // namespace candlefit::cepheids
