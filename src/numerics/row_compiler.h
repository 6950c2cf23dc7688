#pragma once

#include <map>
#include <vector>

#include "numerics/coefficients.h"
#include "numerics/row_kernel.h"

namespace candlefit {

// Turns formulas into the steps of a RowProgram. Chains of sums and scalings become one step.
class RowCompiler {
 public:
  // With `store_fixed`, whatever depends on the rows alone is stored; else only the columns are.
  RowCompiler(const std::vector<int>& outputs, bool store_fixed, Graph& graph,
              Coefficients& coefficients);

  RowProgram program;       // its matrices are not filled yet
  std::vector<int> stored;  // the node of each stored column
  std::vector<int> sparse;  // and of each matrix

 private:
  struct Sum {
    Formula lone;
    std::map<int, Formula> terms;  // node, coefficient
  };

  [[nodiscard]] bool is_stored(int node) const;
  [[nodiscard]] bool is_linear(int node) const;
  void count_uses(int node);
  void gather(int node, const Formula& scale, bool whole, Sum& sum);
  RowProgram::Operand operand_of(int node);
  RowProgram::Step sum_step(int node);
  RowProgram::Step other_step(int node);
  void mark_gradients();

  bool store_fixed_;
  Graph& graph_;
  Coefficients& coefficients_;
  std::map<int, int> uses_;
  std::map<int, RowProgram::Operand> done_;
};

}  // namespace candlefit
