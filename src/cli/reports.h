// What the commands print.
#pragma once

#include <string>

#include "probes/supernovae/efficiency/curve_fit.h"
#include "workflow/calibrate/assessment.h"
#include "workflow/check/check.h"
#include "workflow/compare/compare.h"
#include "workflow/fit.h"

namespace candlefit {

std::string fit_report(const Fit& fit);
std::string check_report(const Check& check);
std::string calibration_report(const Assessment& assessment);
std::string comparison_report(const Comparison& comparison);
std::string efficiency_report(const std::vector<supernovae::EfficiencyCurve>& curves);

}  // namespace candlefit
