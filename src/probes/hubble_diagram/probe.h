// Standardised distances with a dense covariance, as supernova surveys publish them.
#pragma once

#include "cosmology/cosmology.h"
#include "model/probe.h"
#include "probes/hubble_diagram/table.h"

namespace candlefit::hubble_diagram {

// The offset of a table of distance moduli.
inline constexpr const char* kModulusOffset = "mu_offset";

// `magnitude` is the name to give the offset of a table of apparent magnitudes.
std::unique_ptr<Probe> make_probe(const Settings& settings, Table table,
                                  const CosmologySettings& cosmology, const std::string& magnitude,
                                  Parameters& parameters);

}  // namespace candlefit::hubble_diagram
