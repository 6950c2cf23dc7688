#include "workflow/point.h"

#include "base/input_error.h"
#include "io/json.h"

namespace candlefit {

std::map<Index, double> point_in(const std::optional<Source>& source,
                                 const Parameters& parameters) {
  if (!source) return {};
  const std::string& file = source->name;
  const Json json = read_json(*source);
  if (!json.is_object()) throw InputError("{} must map parameter names to numbers", file);

  std::map<Index, double> point;
  for (const auto& [name, entry] : json.items()) {
    const Index index = parameters.index_of(name, file);
    if (!entry.is_number()) throw InputError("{}: {} must be a number, without quotes", file, name);
    const double value = point[index] = entry.get<double>();
    const Parameter& parameter = parameters[index];
    if (parameter.prior.is_fixed() && value != parameter.prior.location()) {
      throw InputError("{}: {} is {}, but the analysis fixes it at {}", file, name, value,
                       parameter.prior.location());
    }
    if (!parameter.range.contains(value)) {
      throw InputError("{}: {} is {}, outside its range of {} to {}", file, name, value,
                       parameter.range.lower, parameter.range.upper);
    }
  }
  return point;
}

std::string point_text(const Parameters& parameters, const Vector& values) {
  Json json = Json::object();
  for (Index index = 0; index < parameters.size(); ++index) {
    json[parameters[index].name.full()] = values[index];
  }
  return json_text(json);
}

}  // namespace candlefit
