#pragma once

#include <optional>
#include <vector>

#include "probes/cepheids/host_distance.h"
#include "probes/cepheids/relation.h"

namespace candlefit::cepheids {

// The model of Cepheids in other galaxies: which parameter is which. docs/cepheids.md has the
// equations.
struct Model {
  struct Outliers {
    Index fraction, scale;
  };
  struct SoftLimit {
    Index centre, width;
  };
  struct Galaxy {
    Line line;
    HostDistance distance;
    double hard_limit;  // infinite if there is none
    std::optional<SoftLimit> soft_limit{};
    std::optional<Index> mean_log_period{};
  };

  Model(const Settings& settings, const Sample& sample, Parameters& parameters);

  std::vector<Galaxy> galaxies;  // for each host
  Relation relation;
  std::vector<std::optional<Index>> offsets;  // for each photometric system
  std::optional<Outliers> outliers;
  std::optional<Index> period_width;  // set if periods are modelled as a population
  Interval log_period_range;

  [[nodiscard]] double offset(int system, const Vector& values) const {
    return offsets[system] ? values[*offsets[system]] : 0;
  }
};

}  // namespace candlefit::cepheids
