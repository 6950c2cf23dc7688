#pragma once

#include <memory>

#include "cosmology/cosmology.h"
#include "model/probe.h"
#include "probes/supernovae/sample.h"
#include "probes/supernovae/settings.h"

namespace candlefit::supernovae {

std::unique_ptr<Probe> make_probe(Settings settings, Sample sample,
                                  const CosmologySettings& cosmology, Parameters& parameters);

}  // namespace candlefit::supernovae
