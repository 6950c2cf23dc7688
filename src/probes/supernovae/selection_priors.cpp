#include "probes/supernovae/selection_priors.h"

#include "model/gaussian_prior.h"
#include "numerics/quantile.h"
#include "probes/supernovae/curve_charts.h"

namespace candlefit::supernovae {
namespace {

Model::Selection declare_self_fitted(const SelectionSettings& settings, const Survey& survey,
                                     std::vector<double>& magnitudes, Parameters& parameters) {
  const std::string& name = survey.name;
  sort_numbers(magnitudes);
  const Depth depth = survey.depth.value_or(Depth{sorted_quantile(magnitudes, 0.8), 0.5});
  const Prior cut = Prior::normal(depth.cut, survey.depth ? 0.5 : 1.5);
  const Prior width = Prior::lognormal(std::log(depth.width), 0.4);
  Model::Selection selection;
  selection.curve = settings.curve_of(name);
  selection.parameters = {parameters.declare({{"cut", name}, cut, depth.cut}),
                          parameters.declare({{"width", name}, width, depth.width, kPositive})};
  if (selection.curve == Curve::skew_normal) {
    // A shape of zero is a stationary point, so start where a survey's curve usually is.
    selection.parameters.push_back(parameters.declare({{"shape", name}, Prior::normal(0, 5), -1}));
    add_skew_curve_charts(selection.parameters, magnitudes, parameters);
  }
  if (settings.colour_slope)
    selection.colour_slope = parameters.declare({{"sel_colour", name}, Prior::normal(0, 1), 0});
  if (settings.stretch_slope)
    selection.stretch_slope = parameters.declare({{"sel_stretch", name}, Prior::normal(0, 0.1), 0});
  return selection;
}

// Surveys that one simulated curve serves share its parameters. With events the curve is only a
// control variate, so it is fixed.
Model::Selection declare_simulated(const Survey& survey, Parameters& parameters) {
  const EfficiencyCurve& curve = *survey.efficiency;
  const std::string element = survey.events ? survey.name : curve.survey;
  const bool is_new = !parameters.find(Name{"cut", element}.full());
  const Vector errors = curve.covariance.diagonal().cwiseSqrt();
  Model::Selection selection;
  selection.curve = curve.curve;
  std::vector<Index> all;
  for (Index k = 0; k < errors.size(); ++k) {
    const std::string& name = curve.names[k];
    const Index index = all.emplace_back(parameters.declare(
        {{name, element},
         survey.events ? Prior::fixed(curve.mean[k]) : Prior::normal(curve.mean[k], errors[k]),
         curve.mean[k],
         name == "width" ? kPositive : Interval{}}));
    if (survey.events && parameters.is_free(index)) {
      throw InputError("{} cannot have a prior: the events of '{}' say what is found",
                       parameters[index].name.full(), survey.name);
    }
    if (name == "sel_colour") {
      selection.colour_slope = index;
    } else if (name == "sel_stretch") {
      selection.stretch_slope = index;
    } else {
      selection.parameters.push_back(index);
    }
  }
  if (is_new) {
    couple_gaussians(all, curve.covariance.cwiseQuotient(errors * errors.transpose()),
                     "the efficiency of " + element, parameters);
  }
  return selection;
}

}  // namespace

std::vector<Model::Selection> declare_selections(const SelectionSettings& settings,
                                                 const Sample& sample, bool hosts_matter,
                                                 Parameters& parameters) {
  std::vector<std::vector<double>> magnitudes(sample.surveys.size());
  for (const Supernova& supernova : sample.objects)
    magnitudes[supernova.survey].push_back(supernova.selection_magnitude());
  std::vector<Model::Selection> selections(sample.surveys.size());
  for (std::size_t k = 0; k < selections.size(); ++k) {
    const Survey& survey = sample.surveys[k];
    if (survey.efficiency) {
      selections[k] = declare_simulated(survey, parameters);
    } else if (settings.curve_of(survey.name) != Curve::none) {
      selections[k] = declare_self_fitted(settings, survey, magnitudes[k], parameters);
    }
    if (hosts_matter && survey.parent && survey.parent->high_mass.empty()) {
      selections[k].high_mass_share = parameters.declare({.name = {"high_mass_share", survey.name},
                                                          .prior = Prior::uniform(0, 1),
                                                          .typical = 0.5,
                                                          .range = kUnitInterval,
                                                          .fills_its_prior = true});
    }
  }
  return selections;
}

}  // namespace candlefit::supernovae
