#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/provenance.h"
#include "numerics/linear_algebra.h"

namespace candlefit::supernovae {

inline constexpr double kDefaultVelocityError = 250;  // km/s
inline constexpr std::array<const char*, 3> kFitNames = {"mB", "x1", "c"};

// What one standard deviation of one systematic adds to (mB, x1, c).
struct Shift {
  int systematic;
  Vector3 size;
};

struct Supernova {
  std::string name;
  int survey = 0;
  double redshift = 0;  // zHD
  double helio_redshift = 0;
  double redshift_error = 0;
  double velocity_error = kDefaultVelocityError;  // km/s
  Vector3 fit = Vector3::Zero();                  // (mB, x1, c)
  Matrix3 covariance = Matrix3::Identity();       // of the fit alone: no velocity or lensing
  double high_mass = 0.5;                         // probability that the host is massive
  double selection_offset = 0;
  double selection_colour = 0;
  std::vector<Shift> shifts;

  // Surveys select on y = g . fit + selection_offset.
  [[nodiscard]] Vector3 selection_direction() const { return {1, 0, selection_colour}; }
  [[nodiscard]] double selection_magnitude() const {
    return selection_direction().dot(fit) + selection_offset;
  }
};

struct Depth {
  double cut, width;  // mag
};

struct Survey {
  std::string name;
  std::optional<Depth> depth{};
};

// Every survey and every systematic has at least one supernova.
struct Sample {
  std::vector<Supernova> objects;
  std::vector<Survey> surveys;
  std::vector<std::string> systematics;
  Provenance provenance;
};

}  // namespace candlefit::supernovae
