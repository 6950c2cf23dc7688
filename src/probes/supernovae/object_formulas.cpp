#include "probes/supernovae/object_formulas.h"

#include <algorithm>

namespace candlefit::supernovae {
namespace {

// No classifier is quite certain, and so neither kind of object is ever impossible.
constexpr double kLeastDoubt = 1e-12;

// A constant if it is the same for all.
template <class Field>
Formula object_column(std::span<const Supernova> objects, Field field, Graph& graph) {
  const double first = std::invoke(field, objects[0]);
  const auto agrees = [&](const Supernova& s) { return std::invoke(field, s) == first; };
  if (std::all_of(objects.begin(), objects.end(), agrees)) return first;
  return graph.column([=](Index row) { return std::invoke(field, objects[row]); });
}

Formula shift_column(std::span<const Supernova> objects, int k, Recording& recording) {
  const auto has_shifts = [](const Supernova& s) { return !s.shifts.empty(); };
  if (std::none_of(objects.begin(), objects.end(), has_shifts)) return 0;
  return recording.graph.sparse_product([=, &recording](Index row) {
    PanelMatrix::Row entries;
    for (const auto& [systematic, size] : objects[row].shifts) {
      if (size[k] != 0)
        entries.emplace_back(recording.input_of(recording.model.systematics[systematic]), size[k]);
    }
    return entries;
  });
}

}  // namespace

SurveyEye::SurveyEye(const Model::Selection& selection, const Formula& selection_offset,
                     const Formula& selection_colour, Recording& recording)
    : curve{selection.curve, 0, 0, 0}, direction{1, 0, selection_colour}, offset(selection_offset) {
  const std::array parts{&curve.cut, &curve.width, &curve.shape};
  for (std::size_t k = 0; k < selection.parameters.size(); ++k)
    *parts[k] = recording(selection.parameters[k]);
  if (selection.stretch_slope) direction[1] += recording(*selection.stretch_slope);
  if (selection.colour_slope) direction[2] += recording(*selection.colour_slope);
}

Formula SurveyEye::along(const std::array<Formula, 3>& vector) const {
  return vector[0] + direction[1] * vector[1] + direction[2] * vector[2];
}

Reported SurveyEye::sees(Reported reported) const {
  std::array<Formula, 6>& s = reported.covariance;
  const std::array with_y{along({s[0], s[1], s[2]}), along({s[1], s[3], s[4]}),
                          along({s[2], s[4], s[5]})};
  s = {along(with_y), with_y[1], with_y[2], s[3], s[4], s[5]};
  reported.mean[0] = along(reported.mean) + offset;
  reported.tail[0] = along(reported.tail);
  return reported;
}

ObjectFormulas::ObjectFormulas(std::span<const Supernova> objects,
                               std::span<const Placement> placements, Recording& recording)
    : recording_(recording),
      sites_([objects](Index row) -> Site { return objects[row]; }, recording) {
  Graph& graph = recording.graph;
  for (int k = 0; k < 3; ++k) {
    fit_[k] = graph.column([=](Index row) { return objects[row].fit[k]; });
    shift_[k] = shift_column(objects, k, recording);
  }
  for (int k = 0; k < 6; ++k) {
    noise_[k] = graph.column([=](Index row) {
      return noise_covariance(objects[row], placements[row])(kUpper[k][0], kUpper[k][1]);
    });
  }
  selection_offset_ = object_column(objects, &Supernova::selection_offset, graph);
  selection_colour_ = object_column(objects, &Supernova::selection_colour, graph);
  const auto type_ia = [](const Supernova& s) {
    return std::clamp(s.type_ia, kLeastDoubt, 1 - kLeastDoubt);
  };
  type_ia_ = recording.model.settings.classifier ? object_column(objects, type_ia, graph) : 1;
}

Formula ObjectFormulas::log_outlier_density(const std::array<Formula, 3>& offset) const {
  const Model& model = recording_.model;
  Component<Formula> outlier;
  Reported at_zero{{}, {}, {}, Colour::normal};
  for (int k = 0; k < 6; ++k) {
    outlier.covariance[k] = outlier_covariance()(kUpper[k][0], kUpper[k][1]);
    at_zero.covariance[k] = outlier.covariance[k] + noise_[k];
  }
  if (model.outlier_offset) outlier.mean[0] = recording_(*model.outlier_offset);
  // Systematics move so broad a Gaussian across the cuts by next to nothing.
  return log_density(outlier, Colour::normal, offset, noise_) -
         log_found_share(at_zero, {Curve::none, 0, 0, 0}, model.settings.selection);
}

ObjectFormulas::Terms ObjectFormulas::terms(const Cohort& cohort) const {
  const Model& model = recording_.model;
  const Colour colour = model.population.colour;
  const SurveyEye eye(model.selections[cohort.survey], selection_offset_, selection_colour_,
                      recording_);
  const std::array offset{fit_[0] + shift_[0] - sites_.peak(cohort), fit_[1] + shift_[1],
                          fit_[2] + shift_[2]};

  std::vector<std::pair<Formula, Formula>> densities;
  std::vector<std::pair<Formula, Formula>> shares;
  for (const Component<Formula>& part : sites_.mixture(cohort)) {
    densities.emplace_back(part.weight, log_density(part, colour, offset, noise_));
    Reported reported{{}, {}, part.tail, colour};
    for (int k = 0; k < 3; ++k) reported.mean[k] = fit_[k] - (offset[k] - part.mean[k]);
    for (int k = 0; k < 6; ++k) reported.covariance[k] = part.covariance[k] + noise_[k];
    shares.emplace_back(part.weight,
                        log_found_share(eye.sees(reported), eye.curve, model.settings.selection));
  }
  Terms terms;
  terms.log_share = log_weighted_sum(shares);
  terms.log_efficiency = log_efficiency(eye.curve, eye.along(fit_) + eye.offset);
  terms.log_likelihood = log_weighted_sum(densities) + terms.log_efficiency - terms.log_share;
  if (!model.has_outliers()) return terms;

  const Formula fraction =
      1 - type_ia_ + type_ia_ * (model.outlier_fraction ? recording_(*model.outlier_fraction) : 0);
  const Formula outlier = log_outlier_density(offset);
  terms.log_likelihood = log_mixture(terms.log_likelihood, outlier, fraction);
  terms.outlier_probability = fraction * exp(outlier - terms.log_likelihood);
  return terms;
}

}  // namespace candlefit::supernovae
