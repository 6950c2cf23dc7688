#pragma once

#include <filesystem>

#include "base/data_table.h"
#include "probes/cepheids/sample.h"

namespace candlefit::cepheids {

// Gives the sample's hosts their redshifts and anchors.
void read_hosts(const std::filesystem::path& file, Sample& sample);

// A table that reads back as those; it has no rows if no host has either.
DataTable host_table(const Sample& sample);

}  // namespace candlefit::cepheids
