#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/setting.h"
#include "model/prior.h"
#include "numerics/linear_algebra.h"
#include "probes/supernovae/curve.h"

namespace candlefit::supernovae {

// The [supernovae.selection] section of an analysis file.
struct SelectionSettings {
  struct SurveyCurve {
    Curve curve;
    std::string place;  // file and line, for messages
  };

  Curve curve = Curve::cdf;  // for surveys that are not in survey_curves
  std::map<std::string, SurveyCurve> survey_curves;
  std::optional<DataPath> depths;
  bool colour_slope = false, stretch_slope = false;
  Interval colour_range, stretch_range;  // the cuts on reported values

  static SelectionSettings read(const Setting& section);
  [[nodiscard]] std::string to_toml() const;

  [[nodiscard]] bool has_cuts() const { return colour_range.bounded() || stretch_range.bounded(); }
  [[nodiscard]] bool passes_cuts(const Vector3& reported) const {
    return stretch_range.contains(reported[1]) && colour_range.contains(reported[2]);
  }
  [[nodiscard]] Curve curve_of(const std::string& survey) const {
    const auto entry = survey_curves.find(survey);
    return entry == survey_curves.end() ? curve : entry->second.curve;
  }
};

}  // namespace candlefit::supernovae
