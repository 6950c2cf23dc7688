// A JSON object that maps parameter names to numbers.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "model/parameters.h"

namespace candlefit {

// The values that the file gives, by parameter index. It may repeat a fixed value, but not change
// it.
std::map<Index, double> read_point(const std::filesystem::path& path, const Parameters& parameters);

std::string point_text(const Parameters& parameters, const Vector& values);

}  // namespace candlefit
