#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "io/input_file.h"

namespace candlefit {

using Json = nlohmann::ordered_json;

// Numbers that are not finite become null. An indent of -1 gives one line.
std::string json_text(const Json& json, int indent = 1);

Json read_json(const Source& source);

}  // namespace candlefit
