#pragma once

#include <vector>

#include "numerics/coefficients.h"
#include "probes/supernovae/model.h"

namespace candlefit::supernovae {

// The model's parameters and the coefficients of its distances, as the inputs of formulas.
class Recording {
 public:
  explicit Recording(const Model& recorded);

  // A fixed parameter is a constant.
  [[nodiscard]] Formula operator()(Index parameter);
  [[nodiscard]] ValueOf value_of() { return std::ref(*this); }
  [[nodiscard]] Index input_of(Index parameter) const { return std::ssize(distances) + parameter; }
  // Population::at(), recorded once for each corner.
  const Mixture<Formula>& at_corner(Corner corner);

  int slots_of(std::span<const Formula> formulas) { return coefficients.slots_of(formulas, graph); }

  const Model& model;
  Graph graph;
  Coefficients coefficients;
  std::vector<Formula> distances;

 private:
  std::vector<Mixture<Formula>> corners_;
};

// One thread's values of a recording's coefficients.
class Playback {
 public:
  // Both must outlive it.
  Playback(const Model& model, const Coefficients& coefficients);

  // Also clears gradient().
  const double* set(const Vector& values);
  [[nodiscard]] Vector& gradient() { return workspace_.gradient; }
  // Adds what gradient() implies to the gradient by the parameters.
  void pull_back(const Vector& values, Vector& value_gradient);

 private:
  const Model* model_;
  const Coefficients* coefficients_;
  Coefficients::Workspace workspace_;
  DistanceExpansion::State distances_;
  Vector inputs_;  // and later the gradient by them
};

}  // namespace candlefit::supernovae
