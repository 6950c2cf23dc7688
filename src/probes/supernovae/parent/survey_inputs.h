// What a fit is told about its surveys: parent populations, efficiency curves and events.
#pragma once

#include "probes/supernovae/sample.h"
#include "probes/supernovae/settings.h"

namespace candlefit::supernovae {

// A table's SURVEY may be a survey, a group of them, or "*" for all others.
void read_survey_inputs(const Settings& settings, Sample& sample);

// A table that reads back as the surveys' parents.
DataTable parent_table(const Sample& sample);

}  // namespace candlefit::supernovae
