#pragma once

#include <map>
#include <span>
#include <vector>

#include "numerics/formula.h"

namespace candlefit {

// The numbers that kernels read: formulas of the inputs alone, each in a slot of one array.
class Coefficients {
 public:
  // Scratch for one thread. Slots and steps share its arrays.
  struct Workspace {
    Vector values, gradient;
  };

  // These two take formulas of one graph. The second returns the first of consecutive slots.
  int slot_of(const Formula& formula, Graph& graph);
  int slots_of(std::span<const Formula> formulas, Graph& graph);

  [[nodiscard]] int size() const { return static_cast<int>(initial_.size()); }
  // Those that it reads.
  [[nodiscard]] std::vector<Index> inputs() const;
  // Constants are in place already.
  [[nodiscard]] Workspace workspace() const;

  // Fills workspace.values, and clears workspace.gradient.
  void evaluate(const Vector& inputs, Workspace& workspace) const;
  // Adds what workspace.gradient implies to the gradient by the inputs.
  void pull_back(Workspace& workspace, Vector& input_gradient) const;

 private:
  struct Step {
    Operation operation;
    int result, first, second;
  };
  struct Copy {
    int to, from;
  };

  int new_slot(double value = 0);

  std::vector<double> initial_;
  std::vector<Copy> inputs_, copies_;
  std::vector<Step> steps_;
  std::map<int, int> slot_of_node_;
  std::map<std::vector<int>, int> first_of_range_;
};

}  // namespace candlefit
