#pragma once

#include <optional>
#include <vector>

#include "cosmology/distance_expansion.h"
#include "probes/supernovae/blend.h"
#include "probes/supernovae/population.h"
#include "probes/supernovae/sample.h"
#include "probes/supernovae/settings.h"

namespace candlefit::supernovae {

// What supernovae must share for one formula to serve them all.
struct Cohort {
  int survey, lower_node, upper_node;
  bool uncertain_redshift, calibrator;

  // NOLINTNEXTLINE(modernize-use-nullptr,readability-implicit-bool-conversion): generated code
  auto operator<=>(const Cohort&) const = default;
};

// What the population at one place depends on, within a cohort.
template <class Number>
struct Standing {
  Number redshift, upper_weight, high_mass, evolving_high_mass;
};

// What the model takes from one supernova that no parameter changes.
struct Placement {
  Cohort cohort;
  Standing<double> standing;
  double baseline;  // of the distance modulus, as in DistanceExpansion
  double abscissa;
  double magnitude_variance;  // from velocities and lensing
};

// What velocities and lensing add to the variance of a magnitude.
double distance_variance(double redshift, double redshift_error, double lensing);

// The variances of an outlier's true (mB, x1, c) about (MB + mu, 0, 0).
inline Matrix3 outlier_covariance() { return Vector3(1, 4, 0.04).asDiagonal(); }

// The supernova model for one sample: which parameter is which, and where each supernova stands.
// docs/model.md has the equations.
struct Model {
  struct Step {
    Index local;
    std::optional<Index> ratio;  // without it, the step is constant
  };
  struct Selection {
    Curve curve = Curve::none;
    std::vector<Index> parameters;  // cut, width and shape, as far as the curve has them
    std::optional<Index> colour_slope, stretch_slope;
    std::optional<Index> high_mass_share;  // in its parent, if that does not say
  };

  // The first two must outlive it.
  Model(const Settings& chosen, const Sample& sample, const Cosmology& cosmology,
        Parameters& parameters);

  const Settings& settings;
  const std::vector<Survey>& surveys;
  std::vector<std::string> groups;
  std::vector<int> group_of;  // for each survey
  DistanceExpansion distances;
  Population population;
  Index absolute_magnitude;
  std::optional<Step> mass_step;
  std::optional<Index> outlier_fraction, outlier_offset;
  std::optional<Index> rate_index;
  std::vector<Selection> selections;  // for each survey
  std::vector<Index> systematics;
  std::vector<Index> host_moduli;            // for each host of a calibrator
  std::vector<std::optional<double>> fixed;  // for each parameter
  std::vector<Placement> placements;         // for each supernova

  [[nodiscard]] Cohort cohort_of(const Site& site) const;
  [[nodiscard]] Placement place(const Supernova& supernova) const;
  // The part that acts as noise in its magnitude.
  [[nodiscard]] double redshift_error(const Supernova& supernova) const;
  [[nodiscard]] bool hosts_matter() const { return mass_step || population.grid.hosts > 1; }
  [[nodiscard]] bool has_outliers() const { return settings.outliers || settings.classifier; }

  // The mass step is constant + evolving * step_evolution(z).
  [[nodiscard]] std::array<Formula, 2> step_parts(const ValueOf& value) const;
  [[nodiscard]] static double step_evolution(double redshift);
  // The site if its ln z were so many standard deviations above its mean.
  [[nodiscard]] static Site moved_in_redshift(const Site& site, double deviations);

  // Interpolates `at_corner(Corner)`, and adds what depends on the place itself. `step` is
  // step_parts(), and `growth` is that of the smearing.
  template <class Number, class Function>
  [[nodiscard]] Mixture<Number> mixture(const Cohort& cohort, const Standing<Number>& standing,
                                        const std::array<Number, 2>& step, const Number& growth,
                                        Function at_corner) const {
    const int group = group_of[cohort.survey];
    const auto for_host = [&](std::size_t k, int host) {
      const Component<Number> lower = at_corner(Corner{group, cohort.lower_node, host})[k];
      if (cohort.upper_node == cohort.lower_node) return lower;
      return lower.towards(at_corner(Corner{group, cohort.upper_node, host})[k],
                           standing.upper_weight);
    };
    Mixture<Number> result;
    for (std::size_t k = 0; k < (population.fast ? 2 : 1); ++k) {
      Component<Number>& part = result.emplace_back(for_host(k, 0));
      if (population.grid.hosts > 1) part = part.towards(for_host(k, 1), standing.high_mass);
      part.mean[0] += -(step[0] * standing.high_mass + step[1] * standing.evolving_high_mass);
      part.covariance[5] += part.smearing * square<Number>(1 + growth * standing.redshift);
    }
    return result;
  }
};

// The covariance of a supernova's reported values about its true ones.
inline Matrix3 noise_covariance(const Supernova& supernova, const Placement& placement) {
  Matrix3 noise = supernova.covariance;
  noise(0, 0) += placement.magnitude_variance;
  return noise;
}

}  // namespace candlefit::supernovae
