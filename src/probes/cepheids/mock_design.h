#pragma once

#include "numerics/random.h"
#include "probes/cepheids/sample.h"

namespace candlefit::cepheids {

// Four made-up galaxies to simulate on: an anchor, and three with redshifts.
Sample mock_design(std::size_t size, Random& random);

}  // namespace candlefit::cepheids
