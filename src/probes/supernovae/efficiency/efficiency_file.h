// efficiency.json, which carries fitted curves to a fit.
#pragma once

#include <filesystem>

#include "probes/supernovae/efficiency/curve_fit.h"

namespace candlefit::supernovae {

std::string efficiency_text(const std::vector<EfficiencyCurve>& curves,
                            const Provenance& provenance);

// The curves, with their warnings but without their agreements. Refuses one that failed.
std::vector<EfficiencyCurve> read_efficiency(const std::filesystem::path& path);

}  // namespace candlefit::supernovae
