#include "numerics/formula.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <stdexcept>

namespace candlefit {
namespace {

Graph& graph_of(std::span<const Formula> arguments) {
  for (const Formula& argument : arguments) {
    if (!argument.is_constant()) return *argument.graph();
  }
  throw std::logic_error("a special function of constants");
}

template <class... Arguments>
Formula record(Operation operation, const Arguments&... each) {
  const std::array arguments{each...};
  return graph_of(arguments).apply(operation, arguments);
}

bool varies_by_row(const Formula& a) { return !a.is_constant() && (*a.graph())[a.node()].by_row; }

}  // namespace

Formula& Formula::operator+=(const Formula& other) { return *this = *this + other; }

Formula operator+(const Formula& a, const Formula& b) {
  if (a.is_constant() && b.is_constant()) return a.constant() + b.constant();
  if (a == 0) return b;
  return b == 0 ? a : record(Operation::add, a, b);
}

Formula operator-(const Formula& a, const Formula& b) {
  if (a.is_constant() && b.is_constant()) return a.constant() - b.constant();
  if (a == b) return 0;
  return b == 0 ? a : record(Operation::subtract, a, b);
}

Formula operator-(const Formula& a) { return -1 * a; }

Formula operator*(const Formula& a, const Formula& b) {
  if (a.is_constant() && b.is_constant()) return a.constant() * b.constant();
  if (a == 0 || b == 0) return 0;
  if (a == 1) return b;
  return b == 1 ? a : record(Operation::multiply, a, b);
}

Formula operator/(const Formula& a, const Formula& b) {
  if (b.is_constant()) return a * (1 / b.constant());
  if (a == 0) return 0;
  if (varies_by_row(a) && !varies_by_row(b)) return a * (1 / b);
  return record(Operation::divide, a, b);
}

Formula sqrt(const Formula& a) {
  return a.is_constant() ? std::sqrt(a.constant()) : record(Operation::sqrt, a);
}

Formula log(const Formula& a) {
  return a.is_constant() ? std::log(a.constant()) : record(Operation::log, a);
}

Formula exp(const Formula& a) {
  return a.is_constant() ? std::exp(a.constant()) : record(Operation::exp, a);
}

Formula log_mixture(const Formula& a, const Formula& b, const Formula& share) {
  if (share == 0 || a == b) return a;
  return share == 1 ? b : record(Operation::log_mixture, a, b, share);
}

Formula special(Operation operation, const std::vector<Formula>& arguments) {
  return graph_of(arguments).apply(operation, arguments);
}

Formula Graph::add(Node node) {
  const auto [entry, is_new] = known_.try_emplace(
      {node.operation, node.arguments, std::bit_cast<std::uint64_t>(node.number)}, nodes_.size());
  if (is_new) nodes_.push_back(std::move(node));
  return {*this, entry->second};
}

Formula Graph::input(Index index) {
  return add({Operation::input, {}, static_cast<double>(index), false, true});
}

Formula Graph::column(Cell cell) {
  cells_.push_back(std::move(cell));
  return add({Operation::column, {}, static_cast<double>(cells_.size() - 1), true, false});
}

Formula Graph::sparse_product(SparseRow row) {
  sparse_.push_back(std::move(row));
  return add({Operation::sparse_product, {}, static_cast<double>(sparse_.size() - 1), true, true});
}

Formula Graph::chebyshev_series(const Formula& abscissa, std::span<const Formula> coefficients) {
  std::vector arguments{abscissa};
  arguments.insert(arguments.end(), coefficients.begin(), coefficients.end());
  return apply(Operation::chebyshev_series, arguments);
}

Formula Graph::apply(Operation operation, std::span<const Formula> arguments) {
  Node node{operation, {}, 0, operation > Operation::exp, false};
  for (const Formula& argument : arguments) {
    const int index = node.arguments.emplace_back(node_of(argument));
    node.by_row = node.by_row || nodes_[index].by_row;
    node.by_input = node.by_input || nodes_[index].by_input;
  }
  if (operation == Operation::add || operation == Operation::multiply)
    std::sort(node.arguments.begin(), node.arguments.end());
  return add(std::move(node));
}

int Graph::node_of(const Formula& formula) {
  if (!formula.is_constant()) return formula.node();
  return add({Operation::constant, {}, formula.constant(), false, false}).node();
}

Formula Graph::formula_of(int node) {
  if (nodes_[node].operation == Operation::constant) return nodes_[node].number;
  return {*this, node};
}

}  // namespace candlefit
