#pragma once

#include <span>
#include <vector>

#include "numerics/coefficients.h"
#include "numerics/row_kernel.h"

namespace candlefit {

std::vector<Index> all_rows(Index count);

// The sum of a formula over some rows of a table, on the vector path. Whatever depends on the rows
// alone is computed once, here.
class RowSum {
 public:
  // The first of `outputs` is summed; the rest can only be tabulated. `coefficients` gets the
  // slots that they need.
  RowSum(const std::vector<Formula>& outputs, std::vector<Index> rows, Graph& graph,
         Coefficients& coefficients);

  // Adds `weight` times the gradient by the slots to `sums`, unless that is null.
  double evaluate(const double* coefficients, double weight, LaneSum* sums) const;
  // Sets table(row, k) to the k-th output, for each of its rows.
  void tabulate(const double* coefficients, Matrix& table) const;

  [[nodiscard]] std::size_t rows() const { return rows_.size(); }
  [[nodiscard]] std::size_t steps() const { return program_.steps.size(); }

 private:
  [[nodiscard]] std::size_t blocks() const { return (rows() + kBlockRows - 1) / kBlockRows; }
  [[nodiscard]] std::span<const Index> rows_of(std::size_t block) const;
  [[nodiscard]] RowBlock block(std::size_t number, const RowProgram& program,
                               const BlockColumn* stored) const;
  void store(const std::vector<int>& nodes, Graph& graph);

  std::vector<Index> rows_;
  RowProgram program_;
  std::vector<BlockColumn> stored_;  // block after block
};

}  // namespace candlefit
