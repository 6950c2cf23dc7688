// A survey's selection curve, fitted to simulated events.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "probes/supernovae/efficiency/blurred_curve.h"
#include "probes/supernovae/efficiency/events.h"

namespace candlefit::supernovae {

struct CurveRequest {
  Curve curve = Curve::cdf;
  bool colour = false, stretch = false;  // whether the selection magnitude has these slopes
  Matrix3 noise = Matrix3::Zero();       // the survey's typical covariance of reported (mB, x1, c)
};

// Found events against the curve's, in bins of one variable.
struct Agreement {
  struct Bin {
    double mean = 0;  // of the variable
    double events = 0, found = 0;
    double expected = 0, variance = 0;  // of the number found, under the curve
  };

  std::string variable;  // y, zHD, x1 or c
  std::vector<Bin> bins;
  double chi_square = 0;
  int degrees_of_freedom = 0;
  double p_value = 1;
  double misfit = 0;  // root mean square relative error in the number found, beyond chance
};

// An event is found with probability peak * w(y), where y = mB + sel_colour c + sel_stretch x1 and
// w is the curve blurred by the noise. So cut, width and shape describe reported values.
struct EfficiencyCurve {
  std::string survey;
  Curve curve = Curve::cdf;
  double peak = 1;  // a skew-normal is a density, so there this is in magnitudes and may exceed 1
  std::vector<std::string> names;  // cut, width, shape, sel_colour, sel_stretch, as far as fitted
  Vector mean;
  Matrix covariance;  // marginal over the peak
  Matrix3 noise = Matrix3::Zero();

  double events = 0, found = 0;
  std::vector<Agreement> agreements;
  std::vector<std::string> warnings, failures;

  // Zero for what was not fitted.
  [[nodiscard]] double value(std::string_view name) const;
  // y = direction . (mB, x1, c)
  [[nodiscard]] Vector3 direction() const { return {1, value("sel_stretch"), value("sel_colour")}; }
  [[nodiscard]] BlurredCurve blurred() const {
    return {curve, value("cut"), value("width"), value("shape"),
            direction().dot(noise * direction())};
  }
};

// The names that such a request fits, in their order.
std::vector<std::string> curve_parameter_names(const CurveRequest& request);

// `counts` says how often each event counts; by default, once. Throws an InputError if the events
// do not determine a curve. A curve that fits badly is returned, with its `failures`.
EfficiencyCurve fit_efficiency(const SurveyEvents& survey, const CurveRequest& request,
                               std::span<const double> counts = {});

}  // namespace candlefit::supernovae
