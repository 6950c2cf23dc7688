#pragma once

#include "numerics/random.h"
#include "probes/supernovae/sample.h"

namespace candlefit::supernovae {

// Three made-up surveys to simulate on: redshifts, hosts, errors, depths and calibration
// systematics. The light-curve fits themselves are left for the simulator.
Sample mock_design(std::size_t size, Random& random);

}  // namespace candlefit::supernovae
