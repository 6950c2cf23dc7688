#pragma once

#include "probes/gaussian/gaussian_probe.h"
#include "probes/hubble_diagram/table.h"

namespace candlefit::hubble_diagram {

// The rows in use, with their covariance.
struct Sample {
  std::vector<Row> rows;
  GaussianData data;

  // Drops the calibrators whose hosts have no distance, and declares the others' distances.
  static Sample assemble(const Settings& settings, Table table, Parameters& parameters);
};

}  // namespace candlefit::hubble_diagram
