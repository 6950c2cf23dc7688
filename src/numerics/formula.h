// Formulas of a model's inputs and of the columns of a table. Writing one only records it;
// Coefficients and RowSum evaluate it, with its exact gradient. Constants fold and equal terms
// are shared, so an option that a model does not use leaves no trace in what runs.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "numerics/linear_algebra.h"
#include "numerics/operation.h"
#include "numerics/panel_matrix.h"

namespace candlefit {

class Graph;

// A constant, or a node of a Graph, which must outlive it.
class Formula {
 public:
  Formula(double constant = 0) : constant_(constant) {}
  Formula(Graph& graph, int node) : graph_(&graph), node_(node) {}

  [[nodiscard]] bool is_constant() const { return graph_ == nullptr; }
  [[nodiscard]] double constant() const { return constant_; }
  [[nodiscard]] Graph* graph() const { return graph_; }
  [[nodiscard]] int node() const { return node_; }

  // The same recorded formula, not merely the same value.
  bool operator==(const Formula&) const = default;
  Formula& operator+=(const Formula& other);

 private:
  Graph* graph_ = nullptr;
  int node_ = -1;
  double constant_ = 0;
};

Formula operator+(const Formula& a, const Formula& b);
Formula operator-(const Formula& a, const Formula& b);
Formula operator-(const Formula& a);
Formula operator*(const Formula& a, const Formula& b);
Formula operator/(const Formula& a, const Formula& b);
Formula sqrt(const Formula& a);
Formula log(const Formula& a);
Formula exp(const Formula& a);

// ln[(1 - share) e^a + share e^b]. Like the other special functions of operation.h, it can be
// evaluated only in a RowSum.
Formula log_mixture(const Formula& a, const Formula& b, const Formula& share);
// At least one of the arguments must not be constant.
Formula special(Operation operation, const std::vector<Formula>& arguments);

class Graph {
 public:
  struct Node {
    Operation operation;
    std::vector<int> arguments;
    double number;  // a constant's value, or the index of an input, a column or a sparse matrix
    bool by_row, by_input;  // what it varies with
  };
  using Cell = std::function<double(Index row)>;
  using SparseRow = std::function<PanelMatrix::Row(Index row)>;

  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  Formula input(Index index);
  // The functions are called only while a RowSum that needs them is being made.
  Formula column(Cell cell);
  // For each row, a sum of inputs times its entries, whose columns are the indices of inputs.
  Formula sparse_product(SparseRow row);
  // sum_k coefficient_k T_k(abscissa), where the abscissa depends on no input and the
  // coefficients on no row.
  Formula chebyshev_series(const Formula& abscissa, std::span<const Formula> coefficients);
  Formula apply(Operation operation, std::span<const Formula> arguments);

  // Gives a constant a node too.
  int node_of(const Formula& formula);
  [[nodiscard]] Formula formula_of(int node);
  [[nodiscard]] const Node& operator[](int node) const { return nodes_[node]; }
  [[nodiscard]] const Cell& cell(int node) const { return cells_[index_of(node)]; }
  [[nodiscard]] const SparseRow& sparse_row(int node) const { return sparse_[index_of(node)]; }
  [[nodiscard]] Index index_of(int node) const { return static_cast<Index>(nodes_[node].number); }

 private:
  Formula add(Node node);

  std::vector<Node> nodes_;  // each after its arguments
  std::map<std::tuple<Operation, std::vector<int>, std::uint64_t>, int> known_;
  std::vector<Cell> cells_;
  std::vector<SparseRow> sparse_;
};

}  // namespace candlefit
