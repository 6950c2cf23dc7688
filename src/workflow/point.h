// A JSON object that maps parameter names to numbers.
#pragma once

#include <map>
#include <string>

#include "io/input_file.h"
#include "model/parameters.h"

namespace candlefit {

// The values that it gives, by parameter index. It may repeat a fixed value, but not change it.
std::map<Index, double> point_in(const std::optional<Source>& source, const Parameters& parameters);

std::string point_text(const Parameters& parameters, const Vector& values);

}  // namespace candlefit
