#pragma once

#include <optional>
#include <vector>

#include "cosmology/distance_expansion.h"
#include "probes/supernovae/population.h"
#include "probes/supernovae/sample.h"
#include "probes/supernovae/settings.h"

namespace candlefit::supernovae {

// Which of the population's means apply: two redshift nodes to interpolate between, or one
// survey's.
struct Blend {
  int lower, upper;
  double upper_weight;

  static Blend of(const std::vector<double>& nodes, double redshift, int survey);
};

// What the model takes from one supernova that no parameter changes.
struct Placement {
  double baseline;  // of the distance modulus, as in DistanceExpansion
  double abscissa;
  double step_evolution;  // 1 at z = 0, falling to 0
  Blend means;
  double magnitude_variance;  // from velocities and lensing
};

// The variances of an outlier's true (mB, x1, c) about (MB + mu, 0, 0).
inline Matrix3 outlier_covariance() { return Vector3(1, 4, 0.04).asDiagonal(); }

// The supernova model for one sample: which parameter is which, and where each supernova stands.
// docs/model.md has the equations.
struct Model {
  struct Means {
    Index stretch, colour;
  };
  struct MassStep {
    Index local, ratio;
  };
  struct Selection {
    Curve curve = Curve::none;
    std::vector<Index> parameters;  // cut, width and shape, as far as the curve has them
    bool fitted = false;
  };

  Model(const Settings& settings, const Sample& sample, const Cosmology& cosmology,
        Parameters& parameters);

  DistanceExpansion distances;
  Population population;
  Index absolute_magnitude;
  std::optional<MassStep> mass_step;
  std::optional<Index> outlier_fraction;
  std::vector<Means> means;           // for each redshift node, or else for each survey
  std::vector<Selection> selections;  // for each survey
  std::vector<Index> systematics;
  std::vector<Placement> placements;  // for each supernova

  // The mass step is constant + evolving * step_evolution.
  [[nodiscard]] std::pair<double, double> step_parts(const Vector& values) const {
    if (!mass_step) return {0, 0};
    const double constant = values[mass_step->local] * values[mass_step->ratio];
    return {constant, values[mass_step->local] - constant};
  }
};

// The covariance of a supernova's reported values about its true ones.
inline Matrix3 noise_covariance(const Supernova& supernova, const Placement& placement) {
  Matrix3 noise = supernova.covariance;
  noise(0, 0) += placement.magnitude_variance;
  return noise;
}

}  // namespace candlefit::supernovae
