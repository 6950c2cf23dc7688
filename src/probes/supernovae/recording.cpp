#include "probes/supernovae/recording.h"

namespace candlefit::supernovae {

Recording::Recording(const Model& recorded)
    : model(recorded), corners_(model.population.grid.size()) {
  for (int k = 0; k < model.distances.terms(); ++k) distances.push_back(graph.input(k));
}

Formula Recording::operator()(Index parameter) {
  const std::optional<double>& fixed = model.fixed[parameter];
  return fixed ? Formula(*fixed) : graph.input(input_of(parameter));
}

const Mixture<Formula>& Recording::at_corner(Corner corner) {
  Mixture<Formula>& mixture = corners_[model.population.grid.place(corner)];
  if (mixture.empty()) mixture = model.population.at(corner, value_of());
  return mixture;
}

Playback::Playback(const Model& model, const Coefficients& coefficients)
    : model_(&model),
      coefficients_(&coefficients),
      workspace_(coefficients.workspace()),
      inputs_(model.distances.terms() + std::ssize(model.fixed)) {}

const double* Playback::set(const Vector& values) {
  const int terms = model_->distances.terms();
  distances_ = model_->distances.expand(values);
  inputs_.head(terms) = distances_.coefficients;
  inputs_.tail(inputs_.size() - terms) = values.head(inputs_.size() - terms);
  coefficients_->evaluate(inputs_, workspace_);
  return workspace_.values.data();
}

void Playback::pull_back(const Vector& values, Vector& value_gradient) {
  const int terms = model_->distances.terms();
  inputs_.setZero();
  coefficients_->pull_back(workspace_, inputs_);
  value_gradient.head(inputs_.size() - terms) += inputs_.tail(inputs_.size() - terms);
  model_->distances.pull_back(values, distances_, inputs_.head(terms), value_gradient);
}

}  // namespace candlefit::supernovae
