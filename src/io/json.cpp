#include "io/json.h"

#include "base/input_error.h"

namespace candlefit {

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json read_json(const Source& source) {
  try {
    return Json::parse(source.text ? *source.text : read_text(source.name));
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();  // starts with the library's own code
    throw InputError("{}:{}", source.name, message.substr(message.find(']') + 1));
  }
}

}  // namespace candlefit
