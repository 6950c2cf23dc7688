// Efficiencies that a survey published against magnitude.
#pragma once

#include "probes/supernovae/efficiency/events.h"

namespace candlefit::supernovae {

// Each row of a table stands as two events, one found and one missed, with fractional counts.
struct CountedEvents {
  SurveyEvents survey;
  std::vector<double> counts;  // for each event; empty if each counts once
};

// Whether the file has a column of efficiencies, and no flags of events.
bool is_tabulated_efficiency(const DataPath& path);

std::vector<CountedEvents> read_tabulated_efficiency(const std::vector<DataPath>& files,
                                                     Provenance& provenance);

}  // namespace candlefit::supernovae
