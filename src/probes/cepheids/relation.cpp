#include "probes/cepheids/relation.h"

#include <cmath>

namespace candlefit::cepheids {
namespace {

Index declare_width(const std::string& name, double typical, double knee, Parameters& parameters) {
  return parameters.declare({.name = {name},
                             .prior = Prior::cauchy(0, 2.5),
                             .typical = typical,
                             .range = kPositive,
                             .knee = knee});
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
  const Index sd = declare_width(base + "_sd", 0.1, kInfinity, parameters);
  const Index score = parameters.declare({.name = {base + "_score", host},
                                          .prior = Prior::normal(0, 1),
                                          .typical = 0,
                                          .drawn_in_simulations = true});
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
  return {std::log10(settings.pivot.value()), metallicity,
          declare_width("pl_scatter", 0.07, scatter_knee(errors), parameters)};
}

void Line::Coefficient::pull_back(const Vector& values, double slope, Vector& gradient) const {
  gradient[value] += slope;
  if (!deviation) return;
  gradient[deviation->sd] += slope * values[deviation->score];
  gradient[deviation->score] += slope * values[deviation->sd];
}

Line Line::declare(const Settings& settings, const std::string& host, Parameters& parameters) {
  const double at_pivot = typical_magnitude(std::log10(settings.pivot.value()));
  const Prior falling = Prior::normal(-5, 5).cut_to({-kInfinity, 0});
  return {declare_coefficient({{"pl_intercept"}, Prior::normal(0, 10), at_pivot}, settings.pooling,
                              host, parameters),
          declare_coefficient(
              {.name = {"pl_slope"}, .prior = falling, .typical = kTypicalSlope, .knee = 1},
              settings.pooling, host, parameters)};
}

}  // namespace candlefit::cepheids
