#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/provenance.h"
#include "probes/supernovae/efficiency/curve_fit.h"
#include "probes/supernovae/parent/parent.h"

namespace candlefit::supernovae {

inline constexpr double kDefaultVelocityError = 250;  // km/s
// No peculiar velocity gives a larger zHDERR.
inline constexpr double kSureRedshiftError = 0.003;
inline constexpr const char* kCalibratorSurvey = "calibrators";
inline constexpr std::array<const char*, 3> kFitNames = {"mB", "x1", "c"};

// What one standard deviation of one systematic adds to (mB, x1, c).
struct Shift {
  int systematic;
  Vector3 size;
};

// Where a supernova is.
struct Site {
  int survey = 0;
  int host = -1;        // a calibrator's, among the sample's hosts
  double redshift = 0;  // zHD
  double helio_redshift = 0;
  double redshift_error = 0;
  double high_mass = 0.5;  // probability that the host is massive

  // Nothing about a calibrator depends on its redshift.
  [[nodiscard]] double model_redshift() const { return host < 0 ? redshift : 0; }
};

struct Supernova : Site {
  std::string name;
  double velocity_error = kDefaultVelocityError;  // km/s
  Vector3 fit = Vector3::Zero();                  // (mB, x1, c)
  Matrix3 covariance = Matrix3::Identity();       // of the fit alone: no velocity or lensing
  double type_ia = 1;                             // a classifier's probability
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
  std::optional<Parent> parent{};  // set if it is normalised as a population
  std::optional<EfficiencyCurve> efficiency{};
  std::shared_ptr<const SurveyEvents> events{};  // with these, the efficiency is fitted to them
};

struct CalibratorHost {
  std::string name;
  int line;  // in the table of calibrators
};

// Every survey has at least one supernova.
struct Sample {
  std::vector<Supernova> objects;
  std::vector<Survey> surveys;
  std::vector<std::string> systematics;
  Vector systematics_sd;  // these two are empty unless a covariance was given
  Matrix systematics_correlation;
  std::vector<CalibratorHost> hosts;
  Provenance provenance;
};

}  // namespace candlefit::supernovae
