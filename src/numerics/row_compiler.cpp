#include "numerics/row_compiler.h"

#include <algorithm>
#include <set>

namespace candlefit {

RowCompiler::RowCompiler(const std::vector<int>& outputs, bool store_fixed, Graph& graph,
                         Coefficients& coefficients)
    : store_fixed_(store_fixed), graph_(graph), coefficients_(coefficients) {
  for (const int node : outputs) count_uses(node);
  for (const int node : outputs) {
    program.outputs.push_back(operand_of(node));
    if (program.outputs.size() == 1) program.summed_steps = program.steps.size();
  }
  program.stored_columns = static_cast<int>(stored.size());
  mark_gradients();
}

bool RowCompiler::is_stored(int node) const {
  const Graph::Node& it = graph_[node];
  return it.operation == Operation::column || (store_fixed_ && it.by_row && !it.by_input);
}

bool RowCompiler::is_linear(int node) const {
  const auto& [operation, arguments, number, by_row, by_input] = graph_[node];
  return !by_row || operation == Operation::add || operation == Operation::subtract ||
         (operation == Operation::multiply &&
          graph_[arguments[0]].by_row != graph_[arguments[1]].by_row);
}

void RowCompiler::count_uses(int node) {
  if (++uses_[node] > 1 || !graph_[node].by_row || is_stored(node)) return;
  for (const int argument : graph_[node].arguments) count_uses(argument);
}

void RowCompiler::gather(int node, const Formula& scale, bool whole, Sum& sum) {
  const Graph::Node it = graph_[node];  // a copy, since the graph grows
  if (!it.by_row) {
    sum.lone += scale * graph_.formula_of(node);
  } else if (!whole && (is_stored(node) || !is_linear(node) || uses_[node] > 1)) {
    sum.terms[node] += scale;
  } else if (it.operation == Operation::multiply) {
    const int varying = graph_[it.arguments[0]].by_row ? 0 : 1;
    gather(it.arguments[varying], scale * graph_.formula_of(it.arguments[1 - varying]), false, sum);
  } else {
    gather(it.arguments[0], scale, false, sum);
    gather(it.arguments[1], it.operation == Operation::add ? scale : -scale, false, sum);
  }
}

RowProgram::Step RowCompiler::sum_step(int node) {
  Sum sum;
  gather(node, 1, true, sum);
  RowProgram::Step step{Operation::add, 0};
  step.slot = coefficients_.slot_of(sum.lone, graph_);
  step.slot_has_gradient = !sum.lone.is_constant();
  for (const auto& [term, coefficient] : sum.terms) {
    RowProgram::Operand& operand = step.operands.emplace_back(operand_of(term));
    operand.slot = coefficients_.slot_of(coefficient, graph_);
    operand.slot_has_gradient = !coefficient.is_constant();
  }
  return step;
}

RowProgram::Step RowCompiler::other_step(int node) {
  const Graph::Node it = graph_[node];
  RowProgram::Step step{it.operation, 0};
  if (it.operation == Operation::sparse_product) {
    step.count = static_cast<int>(sparse.size());
    sparse.push_back(node);
  } else if (it.operation == Operation::chebyshev_series) {
    std::vector<Formula> terms;
    for (const int term : std::span(it.arguments).subspan(1)) terms.emplace_back(graph_, term);
    step.operands = {operand_of(it.arguments[0])};
    step.slot = coefficients_.slots_of(terms, graph_);
    step.count = static_cast<int>(terms.size());
  } else {
    for (const int argument : it.arguments) step.operands.push_back(operand_of(argument));
  }
  return step;
}

RowProgram::Operand RowCompiler::operand_of(int node) {
  if (const auto known = done_.find(node); known != done_.end()) return known->second;
  if (is_stored(node)) {
    stored.push_back(node);
    return done_[node] = {.column = static_cast<int>(stored.size()) - 1, .stored = true};
  }
  RowProgram::Step step = is_linear(node) ? sum_step(node) : other_step(node);
  step.result = program.scratch_columns;
  program.scratch_columns +=
      2 + (step.operation > Operation::add ? static_cast<int>(step.operands.size()) : 0);
  program.steps.push_back(step);
  return done_[node] = {.column = step.result, .has_gradient = graph_[node].by_input};
}

void RowCompiler::mark_gradients() {
  std::set<int> started;
  if (program.outputs[0].has_gradient) started.insert(program.outputs[0].column);
  std::for_each(program.steps.rbegin(), program.steps.rend(), [&](RowProgram::Step& step) {
    step.has_gradient = started.contains(step.result);
    for (RowProgram::Operand& operand : step.operands) {
      if (step.has_gradient && operand.has_gradient)
        operand.last_use = started.insert(operand.column).second;
    }
  });
}

}  // namespace candlefit
