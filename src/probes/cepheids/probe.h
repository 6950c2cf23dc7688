#pragma once

#include <memory>

#include "model/probe.h"
#include "probes/cepheids/sample.h"
#include "probes/cepheids/settings.h"

namespace candlefit::cepheids {

// Reads the tables and makes a probe for the galaxies, one for the Milky Way, or both. `mock`
// stands in for the galaxies' table.
std::vector<std::unique_ptr<Probe>> make_probes(Settings settings, std::optional<Sample> mock,
                                                Parameters& parameters);

}  // namespace candlefit::cepheids
