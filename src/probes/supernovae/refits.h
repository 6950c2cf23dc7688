#pragma once

#include "probes/supernovae/light_curve_table.h"
#include "probes/supernovae/settings.h"

namespace candlefit::supernovae {

// Makes a systematic of the scaled difference between a refit and the rows, and adds it to the
// sample's names and provenance.
void add_refit(const Refit& refit, std::vector<Row>& rows, Sample& sample);

}  // namespace candlefit::supernovae
