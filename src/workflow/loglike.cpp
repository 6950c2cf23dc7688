#include "workflow/loglike.h"

#include "base/input_error.h"
#include "base/text.h"
#include "io/json.h"
#include "workflow/point.h"

namespace candlefit {

std::string log_likelihood_report(const Posterior& posterior, const Source& point) {
  const Parameters& parameters = posterior.parameters;
  const std::map<Index, double> given = point_in(point, parameters);
  Vector values = parameters.typical_values();
  std::vector<std::string> missing;
  for (const Index index : parameters.free_indices()) {
    if (given.contains(index)) {
      values[index] = given.at(index);
    } else {
      missing.push_back(parameters[index].name.full());
    }
  }
  if (!missing.empty()) {
    throw InputError("{} has no value for {}", point.name, short_list(missing, 20));
  }

  Vector gradient = Vector::Zero(parameters.size());
  const double total = posterior.log_likelihood()(values, gradient);
  if (!std::isfinite(total)) {
    throw InputError("{}: the likelihood is undefined here; {}", point.name, kImpossibleHint);
  }
  Json report = {{"log_likelihood", total},
                 {"pointwise", Json::array()},
                 {"objects", Json::array()},
                 {"gradient", Json::object()}};
  for (const auto& probe : posterior.probes) {
    for (const double term : probe->pointwise(values)) report["pointwise"].push_back(term);
    for (const std::string& name : probe->observations().objects) report["objects"].push_back(name);
  }
  for (const Index index : parameters.free_indices()) {
    report["gradient"][parameters[index].name.full()] = gradient[index];
  }
  return json_text(report);
}

}  // namespace candlefit
