#include "probes/supernovae/varying.h"

#include <fmt/ranges.h>

namespace candlefit::supernovae {

Varying Varying::declare(Parameter parameter, const Settings& settings,
                         const std::vector<std::string>& groups, Parameters& parameters) {
  const Variation by = settings.variation_of(parameter.name.base);
  Varying varying{{by, groups.size(), settings.redshift_nodes.size()}, {}};
  for (int place = 0; place < varying.grid.size(); ++place) {
    const auto [group, node, host] = varying.grid.corner(place);
    std::vector<std::string> labels;
    if (by.survey) labels.push_back(groups[group]);
    if (by.redshift) labels.push_back(std::to_string(node));
    if (by.host) labels.emplace_back(host == 0 ? "low" : "high");
    if (by.any()) parameter.name.element = fmt::to_string(fmt::join(labels, ","));
    if (by.any()) parameter.reference = by.redshift ? settings.redshift_nodes[node] : -1;
    varying.elements.push_back(parameters.declare(parameter));
  }
  return varying;
}

}  // namespace candlefit::supernovae
