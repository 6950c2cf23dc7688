#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/setting.h"
#include "probes/supernovae/curve.h"

namespace candlefit::supernovae {

// The [supernovae] section of an analysis file.
struct Settings {
  struct SurveyCurve {
    Curve curve;
    std::string place;  // file and line, for messages
  };

  std::vector<DataPath> tables;
  std::optional<DataPath> systematics;
  std::vector<double> redshift_nodes;  // empty: means for each survey
  double min_redshift = 0.01;
  bool correlated = false;
  bool outliers = true;
  std::optional<double> velocity_dispersion;  // km/s; unset: from the table
  double lensing = 0.055;                     // mag for each unit of redshift
  Curve curve = Curve::cdf;                   // for surveys that are not in survey_curves
  std::map<std::string, SurveyCurve> survey_curves;
  std::optional<DataPath> depths;

  static Settings read(const Setting& section);
  [[nodiscard]] std::string to_toml() const;
  // Refuses a curve for a survey that is not among these.
  void check_names(const std::vector<std::string>& surveys) const;

  [[nodiscard]] Curve curve_of(const std::string& survey) const {
    const auto entry = survey_curves.find(survey);
    return entry == survey_curves.end() ? curve : entry->second.curve;
  }
};

}  // namespace candlefit::supernovae
