#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/setting.h"
#include "model/correction.h"
#include "numerics/linear_algebra.h"
#include "probes/supernovae/curve.h"
#include "probes/supernovae/parent/generated.h"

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

  std::optional<DataPath> efficiency;

  bool by_population = false;
  std::optional<DataPath> parent;
  std::map<std::string, Interval> parent_ranges;  // of redshift, if the parent is a rate
  double rate_index = 0;
  std::string parent_place;
  std::vector<DataPath> events;
  std::optional<Generated> generated;
  CorrectionMethod correction = CorrectionMethod::automatic;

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
