#pragma once

#include <vector>

#include "base/provenance.h"
#include "numerics/linear_algebra.h"
#include "probes/hubble_diagram/settings.h"

namespace candlefit::hubble_diagram {

struct Row {
  std::string name;
  std::string survey = "all";
  int line = 0;
  double redshift = 0, helio_redshift = 0;
  double magnitude = 0;                  // standardised, or a distance modulus
  double error = 0;                      // zero if the table has none
  double velocity_error = 0;             // its part that peculiar velocities cause, in magnitudes
  std::string host{};                    // of a calibrator that takes mu[HOST]
  std::optional<double> host_modulus{};  // of one whose distance is in the table
  std::string drop_reason{};

  [[nodiscard]] bool is_calibrator() const { return !host.empty() || host_modulus; }
};

// Every row of a Hubble diagram, since its covariance has them all.
struct Table {
  std::vector<Row> rows;
  std::optional<Matrix> inverse_covariance;  // if the file holds that too
  Provenance provenance;                     // without the dropped rows

  static Table read(const Settings& settings);

  // Of the rows that the cosmology must predict.
  [[nodiscard]] std::vector<double> flow_redshifts() const;
};

}  // namespace candlefit::hubble_diagram
