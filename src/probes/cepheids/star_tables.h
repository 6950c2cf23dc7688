#pragma once

#include "base/data_table.h"
#include "probes/cepheids/sample.h"
#include "probes/cepheids/settings.h"

namespace candlefit::cepheids {

// The stars of settings.table, with what settings.hosts says of their hosts.
Sample read_stars(const Settings& settings);
NearbySample read_nearby_stars(const Settings& settings);

// Tables that read back as these.
DataTable star_table(const Sample& sample);
DataTable star_table(const NearbySample& sample);

}  // namespace candlefit::cepheids
