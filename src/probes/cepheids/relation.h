#pragma once

#include <optional>
#include <string>

#include "model/parameters.h"
#include "probes/cepheids/settings.h"

namespace candlefit::cepheids {

inline constexpr double kTypicalSlope = -3.3;
inline constexpr double kTypicalMetallicitySlope = -0.2;

// Roughly the absolute near-infrared Wesenheit magnitude of a Cepheid.
inline double typical_magnitude(double log_period) {
  return -5.9 + kTypicalSlope * (log_period - 1);
}

// What all galaxies share of the period-luminosity relation.
struct Relation {
  double log_pivot;
  std::optional<Index> metallicity;
  Index scatter;

  // `errors` are those of the stars' magnitudes.
  static Relation declare(const Settings& settings, const Vector& errors, Parameters& parameters);

  [[nodiscard]] double metallicity_slope(const Vector& values) const {
    return metallicity ? values[*metallicity] : 0;
  }
};

// One galaxy's intercept and slope.
struct Line {
  struct Coefficient {
    // Under partial pooling the galaxy's own value is `value` + `sd` * `score`.
    struct Deviation {
      Index sd, score;
    };
    Index value;
    std::optional<Deviation> deviation{};

    [[nodiscard]] double at(const Vector& values) const {
      return values[value] + (deviation ? values[deviation->sd] * values[deviation->score] : 0);
    }
    void pull_back(const Vector& values, double by_own, Vector& gradient) const;
  };

  Coefficient intercept, slope;

  static Line declare(const Settings& settings, const std::string& host, Parameters& parameters);
};

}  // namespace candlefit::cepheids
