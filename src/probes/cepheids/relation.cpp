#include "probes/cepheids/relation.h"

#include <cmath>

namespace candlefit::cepheids {
namespace {

Parameter width_named(const std::string& name, double typical) {
  return {{name}, Prior::cauchy(0, 2.5), typical, kPositive};
}

// About the smallest scatter that these stars can tell from none. A few stars leave it a heavy
// tail, which is best sampled in the logarithm.
double scatter_knee(const Vector& errors) {
  return errors.size() < 8 ? kInfinity : 0.5 * std::pow(errors.array().pow(-4).sum(), -0.25);
}

Line::Coefficient declare_coefficient(Parameter parameter, Pooling pooling, const std::string& host,
                                      Parameters& parameters) {
  const std::string base = parameter.name.base;
  if (pooling == Pooling::none) parameter.name.element = host;
  Line::Coefficient coefficient{parameters.declare(parameter)};
  if (pooling != Pooling::partial) return coefficient;
  Parameter width = width_named(base + "_sd", 0.1);
  width.reference = parameter.reference;
  const Index sd = parameters.declare(width);
  const Index score = parameters.declare({.name = {base + "_score", host},
                                          .prior = Prior::normal(0, 1),
                                          .typical = 0,
                                          .drawn_in_simulations = true,
                                          .reference = parameter.reference});
  coefficient.deviation = {sd, score};
  parameters.add_derived({{base, host},
                          {coefficient.value, sd, score},
                          [coefficient](const Vector& values) { return coefficient.at(values); }});
  return coefficient;
}

}  // namespace

Relation Relation::declare(const Settings& settings, const Vector& errors, Parameters& parameters) {
  std::optional<Index> metallicity;
  if (settings.metallicity.value()) {
    metallicity =
        parameters.declare({{"pl_metallicity"}, Prior::normal(0, 2), kTypicalMetallicitySlope});
  }
  Parameter scatter = width_named("pl_scatter", 0.07);
  scatter.knee = scatter_knee(errors);
  return {std::log10(settings.pivot.value()), metallicity, parameters.declare(scatter)};
}

void Line::Coefficient::pull_back(const Vector& values, double by_own, Vector& gradient) const {
  gradient[value] += by_own;
  if (!deviation) return;
  gradient[deviation->sd] += by_own * values[deviation->score];
  gradient[deviation->score] += by_own * values[deviation->sd];
}

Line Line::declare(const Settings& settings, const std::string& host, Parameters& parameters) {
  const double at_pivot = typical_magnitude(std::log10(settings.pivot.value()));
  const Prior falling = Prior::normal(-5, 5).cut_to({-kInfinity, 0});
  return {declare_coefficient({.name = {"pl_intercept"},
                               .prior = Prior::normal(0, 10),
                               .typical = at_pivot,
                               .reference = *settings.pivot},
                              settings.pooling, host, parameters),
          declare_coefficient(
              {.name = {"pl_slope"}, .prior = falling, .typical = kTypicalSlope, .knee = 1},
              settings.pooling, host, parameters)};
}

}  // namespace candlefit::cepheids
