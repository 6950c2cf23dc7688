#include "numerics/coefficients.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace candlefit {

int Coefficients::new_slot(double value) {
  initial_.push_back(value);
  return size() - 1;
}

int Coefficients::slot_of(const Formula& formula, Graph& graph) {
  const int index = graph.node_of(formula);
  if (const auto known = slot_of_node_.find(index); known != slot_of_node_.end())
    return known->second;
  const Graph::Node node = graph[index];
  if (node.by_row) throw std::logic_error("a coefficient cannot vary by row");
  if (node.operation == Operation::constant) return slot_of_node_[index] = new_slot(node.number);
  if (node.operation == Operation::input) {
    inputs_.push_back({new_slot(), static_cast<int>(graph.index_of(index))});
    return slot_of_node_[index] = inputs_.back().to;
  }
  const int first = slot_of({graph, node.arguments.front()}, graph);
  const int second = slot_of({graph, node.arguments.back()}, graph);
  steps_.push_back({node.operation, new_slot(), first, second});
  return slot_of_node_[index] = steps_.back().result;
}

int Coefficients::slots_of(std::span<const Formula> formulas, Graph& graph) {
  std::vector<int> sources;
  for (const Formula& formula : formulas) sources.push_back(slot_of(formula, graph));
  const auto [entry, is_new] = first_of_range_.try_emplace(sources, size());
  for (std::size_t k = 0; is_new && k < sources.size(); ++k)
    copies_.push_back({new_slot(initial_[sources[k]]), sources[k]});
  return entry->second;
}

std::vector<Index> Coefficients::inputs() const {
  std::vector<Index> used(inputs_.size());
  std::transform(inputs_.begin(), inputs_.end(), used.begin(), std::mem_fn(&Copy::from));
  return used;
}

Coefficients::Workspace Coefficients::workspace() const {
  return {Eigen::Map<const Vector>(initial_.data(), size()), Vector::Zero(size())};
}

void Coefficients::evaluate(const Vector& inputs, Workspace& workspace) const {
  Vector& values = workspace.values;
  for (const auto& [to, from] : inputs_) values[to] = inputs[from];
  for (const auto& [operation, result, first, second] : steps_) {
    const double a = values[first];
    const double b = values[second];
    switch (operation) {
      case Operation::add:
        values[result] = a + b;
        break;
      case Operation::subtract:
        values[result] = a - b;
        break;
      case Operation::multiply:
        values[result] = a * b;
        break;
      case Operation::divide:
        values[result] = a / b;
        break;
      case Operation::sqrt:
        values[result] = std::sqrt(a);
        break;
      case Operation::log:
        values[result] = std::log(a);
        break;
      default:
        values[result] = std::exp(a);
    }
  }
  for (const auto& [to, from] : copies_) values[to] = values[from];
  workspace.gradient.setZero();
}

void Coefficients::pull_back(Workspace& workspace, Vector& input_gradient) const {
  auto& [values, gradient] = workspace;
  for (const auto& [to, from] : copies_) gradient[from] += gradient[to];
  for (std::size_t left = steps_.size(); left > 0; --left) {
    const auto& [operation, result, first, second] = steps_[left - 1];
    const double slope = gradient[result];
    switch (operation) {
      case Operation::add:
      case Operation::subtract:
        gradient[first] += slope;
        gradient[second] += operation == Operation::add ? slope : -slope;
        break;
      case Operation::multiply:
        gradient[first] += slope * values[second];
        gradient[second] += slope * values[first];
        break;
      case Operation::divide:
        gradient[first] += slope / values[second];
        gradient[second] -= slope * values[result] / values[second];
        break;
      case Operation::sqrt:
        gradient[first] += 0.5 * slope / values[result];
        break;
      case Operation::log:
        gradient[first] += slope / values[first];
        break;
      default:
        gradient[first] += slope * values[result];
    }
  }
  for (const auto& [to, from] : inputs_) input_gradient[from] += gradient[to];
}

}  // namespace candlefit
