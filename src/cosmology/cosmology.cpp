#include "cosmology/cosmology.h"

namespace candlefit {
namespace {

constexpr const char* kDeparture = "delta_mu";

}  // namespace

std::vector<double> declared_nodes(const Parameters& parameters) {
  std::vector<double> nodes;
  for (const Parameter& parameter : parameters) {
    if (parameter.name.base == kDeparture) nodes.push_back(parameter.reference);
  }
  return nodes;
}

Index declare_hubble_constant(Parameters& parameters) {
  return parameters.declare({{"H0"}, Prior::uniform(40, 110), kFiducialH0, kPositive});
}

Cosmology Cosmology::declare(const CosmologySettings& settings, Parameters& parameters) {
  using enum CosmologyModel;
  const CosmologyModel model = settings.model;
  Cosmology cosmology;
  if (settings.is_physical()) {
    cosmology.matter =
        parameters.declare({{"Om"}, Prior::uniform(0.01, 0.99), kFiducialMatter, kUnitInterval});
  }
  const bool evolves = model == flat_w0wa || model == w0wa;
  if (evolves || model == flat_wcdm || model == wcdm)
    cosmology.equation_of_state = parameters.declare({{"w"}, Prior::uniform(-3, 0), -1});
  if (evolves) cosmology.evolution = parameters.declare({{"wa"}, Prior::uniform(-10, 5), 0});
  if (model == lcdm || model == wcdm || model == w0wa)
    cosmology.curvature = parameters.declare({{"Ok"}, Prior::uniform(-0.5, 0.5), 0});
  if (model == cosmographic) {
    cosmology.deceleration = parameters.declare({{"q0"}, Prior::uniform(-3, 2), -0.55});
    // Below flat LCDM's 1, for which the series is negative beyond z = 3.8.
    cosmology.jerk = parameters.declare({{"j0"}, Prior::uniform(-20, 20), 0});
  }
  cosmology.has_ruler = settings.has_ruler;
  cosmology.nodes = settings.nodes;
  for (std::size_t k = 0; k < settings.nodes.size(); ++k) {
    // The supernovae's absolute magnitude stands for the first node's departure.
    const Index index =
        parameters.declare({.name = {kDeparture, std::to_string(k)},
                            .prior = k == 0 ? Prior::fixed(0) : Prior::uniform(-5, 5),
                            .typical = 0,
                            .range = k == 0 ? Interval{0, 0} : Interval{},
                            .measured = k == 0,
                            .reference = settings.nodes[k]});
    if (k > 0) cosmology.departures.push_back(index);
  }
  if (settings.calibrated) cosmology.hubble_constant = declare_hubble_constant(parameters);
  return cosmology;
}

std::vector<Index> Cosmology::all() const {
  std::vector<Index> indices = departures;
  if (matter != kAbsent) indices.push_back(matter);
  for (const auto& index :
       {equation_of_state, evolution, curvature, deceleration, jerk, hubble_constant}) {
    if (index) indices.push_back(*index);
  }
  return indices;
}

}  // namespace candlefit
