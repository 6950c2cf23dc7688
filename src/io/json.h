#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace candlefit {

using Json = nlohmann::ordered_json;

// Numbers that are not finite become null.
inline std::string json_text(const Json& json) {
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace candlefit
