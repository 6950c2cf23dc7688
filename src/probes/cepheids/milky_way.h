#pragma once

#include <memory>

#include "model/probe.h"
#include "probes/cepheids/sample.h"
#include "probes/cepheids/settings.h"

namespace candlefit::cepheids {

// Its data are the stars' distances or parallaxes, given their photometry. So a sample chosen by
// magnitude needs no correction, and a negative parallax is as good as any.
std::unique_ptr<Probe> make_milky_way_probe(Settings settings, NearbySample sample,
                                            Parameters& parameters);

// The Milky Way's own intercept and slope go by a name that no other galaxy may have.
void refuse_milky_way_as_host(const std::vector<std::string>& hosts, const Settings& settings);

}  // namespace candlefit::cepheids
