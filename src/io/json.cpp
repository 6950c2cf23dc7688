#include "io/json.h"

#include "base/input_error.h"
#include "io/input_file.h"

namespace candlefit {

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json read_json(const std::filesystem::path& path) {
  try {
    return Json::parse(read_text(path));
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();  // starts with the library's own code
    throw InputError("{}:{}", path.string(), message.substr(message.find(']') + 1));
  }
}

}  // namespace candlefit
