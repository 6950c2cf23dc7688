#pragma once

#include "model/parameters.h"
#include "probes/supernovae/sample.h"
#include "probes/supernovae/settings.h"

namespace candlefit::supernovae {

// Reads every table that the settings name, and accounts for each row.
Sample read_sample(const Settings& settings);

// Those in hosts whose distance nothing measures. Call it once any Cepheids are declared.
void drop_unplaced_calibrators(const Settings& settings, Sample& sample, Parameters& parameters);

}  // namespace candlefit::supernovae
