#pragma once

#include "probes/supernovae/sample.h"
#include "probes/supernovae/settings.h"

namespace candlefit::supernovae {

// Reads every table that the settings name, and accounts for each row.
Sample read_sample(const Settings& settings);

}  // namespace candlefit::supernovae
