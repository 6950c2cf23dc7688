#include "io/unicode.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

namespace candlefit {

bool is_utf8(std::string_view text) {
  if (std::all_of(text.begin(), text.end(), [](unsigned char c) { return c < 0x80; })) return true;
  try {
    return !nlohmann::json(text).dump().empty();
  } catch (const nlohmann::json::type_error&) {
    return false;
  }
}

std::string string_literal(std::string_view text) {
  return boost::algorithm::replace_all_copy(
      nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace), "\x7F",
      "\\u007F");
}

}  // namespace candlefit
