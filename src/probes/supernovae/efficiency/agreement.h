#pragma once

#include "probes/supernovae/efficiency/curve_fit.h"
#include "probes/supernovae/efficiency/event_spread.h"

namespace candlefit::supernovae {

// Fills in the curve's agreements, warnings and failures.
void assess_agreement(const SurveyEvents& survey, std::span<const double> counts,
                      const EventSpread& spread, EfficiencyCurve& curve);

// A row for each bin of each curve, to plot.
DataTable agreement_table(const std::vector<EfficiencyCurve>& curves);

}  // namespace candlefit::supernovae
