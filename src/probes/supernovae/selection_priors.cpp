#include "probes/supernovae/selection_priors.h"

#include "numerics/quantile.h"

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
  }
  if (settings.colour_slope)
    selection.colour_slope = parameters.declare({{"sel_colour", name}, Prior::normal(0, 1), 0});
  if (settings.stretch_slope)
    selection.stretch_slope = parameters.declare({{"sel_stretch", name}, Prior::normal(0, 0.1), 0});
  return selection;
}

}  // namespace

std::vector<Model::Selection> declare_selections(const SelectionSettings& settings,
                                                 const Sample& sample, Parameters& parameters) {
  std::vector<std::vector<double>> magnitudes(sample.surveys.size());
  for (const Supernova& supernova : sample.objects)
    magnitudes[supernova.survey].push_back(supernova.selection_magnitude());
  std::vector<Model::Selection> selections(sample.surveys.size());
  for (std::size_t k = 0; k < selections.size(); ++k) {
    const Survey& survey = sample.surveys[k];
    if (settings.curve_of(survey.name) == Curve::none) continue;
    selections[k] = declare_self_fitted(settings, survey, magnitudes[k], parameters);
  }
  return selections;
}

}  // namespace candlefit::supernovae
