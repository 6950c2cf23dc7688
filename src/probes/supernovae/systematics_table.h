#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "probes/supernovae/light_curve_table.h"

namespace candlefit::supernovae {

// Gives each usable row its shifts, and returns the names of the systematics that have any.
std::vector<std::string> read_systematics(const std::filesystem::path& file,
                                          std::vector<Row>& rows);

// A labelled covariance of some or all of the sample's systematics. The rest keep a variance of 1.
void read_systematics_covariance(const std::filesystem::path& file, Sample& sample);

// A table that reads back as the sample's shifts.
DataTable systematics_table(const Sample& sample);

}  // namespace candlefit::supernovae
