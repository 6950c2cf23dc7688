// Runs a formula on a block of rows, one short vector loop for each of its steps.
#pragma once

#include <array>
#include <vector>

#include "numerics/operation.h"
#include "numerics/panel_matrix.h"

namespace candlefit {

inline constexpr int kBlockRows = 2 * PanelMatrix::kRows;

// One value for each row of a block. Places beyond the last row repeat it.
struct alignas(64) BlockColumn : std::array<double, kBlockRows> {};

struct RowProgram {
  struct Operand {
    int column = 0;
    bool stored = false;  // with the block, rather than in scratch; it then has no gradient
    bool has_gradient = false;
    bool last_use = false;  // so the reverse pass starts its gradient here
    int slot = -1;          // of its coefficient, in a sum
    bool slot_has_gradient = false;
  };
  // In scratch, `result` is followed by its gradient, and then by its slope along each operand.
  // Operation::add stands for any sum of a coefficient and of coefficients times operands.
  struct Step {
    Operation operation;
    int result;
    std::vector<Operand> operands{};
    int slot = -1;  // a sum's lone coefficient, or the first of a series
    int count = 0;  // of a series' terms; or the index of a sparse matrix
    bool slot_has_gradient = false;
    bool has_gradient = false;
  };

  std::vector<Step> steps;
  std::vector<Operand> outputs;  // the first is the one to sum
  std::vector<PanelMatrix> matrices;
  std::size_t summed_steps = 0;  // the steps that the first output needs
  int stored_columns = 0, scratch_columns = 0;
};

struct RowBlock {
  std::size_t number;
  int rows;
  const BlockColumn* stored;
  BlockColumn* scratch;

  [[nodiscard]] const BlockColumn& operator[](const RowProgram::Operand& operand) const {
    return (operand.stored ? stored : scratch)[operand.column];
  }
};

// Returns the sum of the first output over the block's rows, and adds `weight` times its gradient
// to `sums`. If that is null, it leaves every output in the block instead.
double run_block(const RowProgram& program, const RowBlock& block, const double* coefficients,
                 double weight, LaneSum* sums);

}  // namespace candlefit
