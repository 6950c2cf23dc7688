#include "numerics/row_kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/row_kernel.cpp"
#include <hwy/foreach_target.h>

#include "numerics/chebyshev-inl.h"
#include "numerics/panel_matrix-inl.h"
#include "numerics/special_functions-inl.h"

HWY_BEFORE_NAMESPACE();
namespace candlefit::HWY_NAMESPACE {
namespace {

using Step = RowProgram::Step;
using Operand = RowProgram::Operand;

constexpr int kStride = kBatch * kLanes;
constexpr int kPanelsInBlock = kBlockRows / PanelMatrix::kRows;

HWY_INLINE Pack product_of(const Packs<2>& in, Packs<2>& slopes) {
  slopes = {in[1], in[0]};
  return in[0] * in[1];
}

HWY_INLINE Pack quotient_of(const Packs<2>& in, Packs<2>& slopes) {
  slopes[0] = all(1) / in[1];
  const Pack quotient = in[0] * slopes[0];
  slopes[1] = hn::Neg(quotient) * slopes[0];
  return quotient;
}

HWY_INLINE Pack root_of(const Packs<1>& in, Packs<1>& slopes) {
  const Pack root = hn::Sqrt(in[0]);
  slopes[0] = all(0.5) / root;
  return root;
}

HWY_INLINE Pack logarithm_of(const Packs<1>& in, Packs<1>& slopes) {
  slopes[0] = all(1) / in[0];
  return sound_log(in[0]);
}

// decay() serves for any exponent that does not overflow.
HWY_INLINE Pack exponential_of(const Packs<1>& in, Packs<1>& slopes) {
  const Pack power = hn::IfThenZeroElse(in[0] < all(-300), decay(in[0]));  // no slow subnormals
  return slopes[0] = hn::IfThenElse(in[0] < all(700), power, all(kNaN));
}

class Pass {
 public:
  Pass(const RowProgram& program, const RowBlock& block, const double* coefficients)
      : program_(program),
        block_(block),
        coefficients_(coefficients),
        rows_((block.rows + kStride - 1) / kStride * kStride) {}

  void forward(const Step& step) const {
    using enum Operation;
    switch (step.operation) {
      case add:
        return sum(step);
      case sparse_product:
      case chebyshev_series:
        return panels(step);
      case multiply:
        return apply<2, product_of>(step);
      case divide:
        return apply<2, quotient_of>(step);
      case sqrt:
        return apply<1, root_of>(step);
      case log:
        return apply<1, logarithm_of>(step);
      case exp:
        return apply<1, exponential_of>(step);
      case log_mixture:
        return apply<3, log_mixture_of>(step);
      case log_cdf:
        return apply<1, log_cdf_of>(step);
      case log_dust_cdf:
        return apply<2, log_dust_cdf_of>(step);
      case log_tilted_cdf:
        return apply<3, log_tilted_cdf_of>(step);
      case log_gaussian:
        return apply<9, log_gaussian_of<log_gaussian, 9>>(step);
      case log_dust_gaussian:
        return apply<12, log_gaussian_of<log_dust_gaussian, 12>>(step);
      default:
        return apply<12, log_gaussian_of<log_skew_gaussian, 12>>(step);
    }
  }

  // Returns the sum of the output, and sets its gradient.
  [[nodiscard]] double total(const Operand& output, double weight) const {
    Pack sum = all(0);
    for (int i = 0; i < rows_; i += kLanes) {
      const auto present = hn::Iota(Tag(), i) < all(block_.rows);
      sum = sum + hn::IfThenElseZero(present, load(block_[output][i]));
      if (output.has_gradient)
        store(hn::IfThenElseZero(present, all(weight)), block_.scratch[output.column + 1][i]);
    }
    return sum_of_lanes(sum);
  }

  void backward(const Step& step, LaneSum* sums) const {
    if (step.operation < Operation::add) return pull_back_panels(step, sums);
    if (step.operation == Operation::add) return pull_back_sum(step, sums);
    const double* gradient = block_.scratch[step.result + 1].data();
    const BlockColumn* slope = block_.scratch + step.result + 2;
    for (const Operand& operand : step.operands) {
      if (operand.has_gradient) pass_on<false>(operand, gradient, slope->data());
      ++slope;
    }
  }

 private:
  template <std::size_t kCount, auto kFunction>
  HWY_NOINLINE void apply(const Step& step) const {
    std::array<const double*, kCount> columns;
    for (std::size_t k = 0; k < kCount; ++k) columns[k] = block_[step.operands[k]].data();
    BlockColumn* HWY_RESTRICT results = block_.scratch + step.result;
    const int rows = rows_;
    double scale = 0;
    for (int i = 0; i < rows; i += kLanes) {
      Packs<kCount> in;
      Packs<kCount> slopes;
      for (std::size_t k = 0; k < kCount; ++k) in[k] = load(columns[k][i]);
      const auto result = kFunction(in, slopes);
      for (std::size_t k = 0; k < kCount; ++k) store(slopes[k], results[2 + k][i]);
      if constexpr (std::is_same_v<decltype(result), const Logarithm>) {
        store(result.exponent, results[0][i]);
        store(result.argument, results[1][i]);  // where the gradient will be
        scale = result.scale;
      } else {
        store(result, results[0][i]);
      }
    }
    for (int i = 0; scale != 0 && i < rows; i += kLanes)
      add_to(results[0][i], all(scale) * sound_log(load(results[1][i])));
  }

  HWY_INLINE void sum(const Step& step) const {
    double* result = block_.scratch[step.result].data();
    for (int i = 0; i < rows_; i += kStride) {
      Batch total;
      total.fill(all(coefficients_[step.slot]));
      for (const Operand& operand : step.operands) {
        const double* column = &block_[operand][i];
        const Pack coefficient = all(coefficients_[operand.slot]);
        for (int p = 0; p < kBatch; ++p)
          total[p] = coefficient * load(column[p * kLanes]) + total[p];
      }
      for (int p = 0; p < kBatch; ++p) store(total[p], result[i + p * kLanes]);
    }
  }

  // The operand's gradient gains `gradient` times `slope`, which is one number or a column.
  template <bool kUniform>
  HWY_INLINE void pass_on(const Operand& operand, const double* HWY_RESTRICT gradient,
                          const double* HWY_RESTRICT slope) const {
    double* HWY_RESTRICT target = block_.scratch[operand.column + 1].data();
    const Pack uniform = all(*slope);
    const bool starts = operand.last_use;
    for (int first = 0, rows = rows_; first < rows; first += kStride) {
      for (int i = first; i < first + kStride; i += kLanes) {
        const Pack gain = load(gradient[i]) * (kUniform ? uniform : load(slope[i]));
        store(starts ? gain : gain + load(target[i]), target[i]);
      }
    }
  }

  // Of `gradient`, times `column` unless that is null.
  HWY_INLINE Pack lane_sum(const double* gradient, const double* column) const {
    Batch total;
    total.fill(all(0));
    for (int first = 0; first < rows_; first += kStride) {
      for (int p = 0; p < kBatch; ++p) {
        const int i = first + p * kLanes;
        total[p] = (column != nullptr ? load(column[i]) : all(1)) * load(gradient[i]) + total[p];
      }
    }
    return (total[0] + total[1]) + (total[2] + total[3]);
  }

  HWY_INLINE void pull_back_sum(const Step& step, LaneSum* sums) const {
    const double* gradient = block_.scratch[step.result + 1].data();
    if (step.slot_has_gradient) add_to(sums[step.slot], lane_sum(gradient, nullptr));
    for (const Operand& operand : step.operands) {
      if (operand.slot_has_gradient)
        add_to(sums[operand.slot], lane_sum(gradient, block_[operand].data()));
      if (operand.has_gradient) pass_on<true>(operand, gradient, coefficients_ + operand.slot);
    }
  }

  struct Put {
    double* rows;
    HWY_INLINE void operator()(int i, Pack value) const { store(value, rows[i]); }
  };

  HWY_NOINLINE void panels(const Step& step) const {
    static constexpr std::array<double, PanelMatrix::kRows> kZeros{};
    std::size_t panel = block_.number * kPanelsInBlock;
    for (int top = 0; top < block_.rows; top += PanelMatrix::kRows) {
      double* result = &block_.scratch[step.result][top];
      if (step.operation == Operation::sparse_product) {
        add_panel_product(program_.matrices[step.count], panel++, coefficients_, kZeros.data(),
                          result);
      } else {
        chebyshev_panel(&block_[step.operands[0]][top], coefficients_ + step.slot, step.count,
                        Put{result}, [] {});
      }
    }
  }

  HWY_NOINLINE void pull_back_panels(const Step& step, LaneSum* sums) const {
    BlockColumn& gradient = block_.scratch[step.result + 1];
    for (int i = rows_; i % PanelMatrix::kRows != 0; i += kLanes) store(all(0), gradient[i]);
    std::size_t panel = block_.number * kPanelsInBlock;
    for (int top = 0; top < block_.rows; top += PanelMatrix::kRows) {
      if (step.operation == Operation::sparse_product) {
        add_panel_transposed_product(program_.matrices[step.count], panel++, &gradient[top], sums);
      } else {
        pull_back_chebyshev_panel(&block_[step.operands[0]][top], &gradient[top], 1, step.count,
                                  sums + step.slot, [] {});
      }
    }
  }

  const RowProgram& program_;
  RowBlock block_;
  const double* coefficients_;
  int rows_;  // up to a whole number of strides
};

}  // namespace

double run_block(const RowProgram& program, const RowBlock& block, const double* coefficients,
                 double weight, LaneSum* sums) {
  const Pass pass(program, block, coefficients);
  const std::size_t steps = sums != nullptr ? program.summed_steps : program.steps.size();
  for (std::size_t k = 0; k < steps; ++k) pass.forward(program.steps[k]);
  const double total = pass.total(program.outputs[0], weight);
  for (std::size_t left = steps; sums != nullptr && left > 0; --left) {
    if (program.steps[left - 1].has_gradient) pass.backward(program.steps[left - 1], sums);
  }
  return total;
}

}  // namespace candlefit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace candlefit {

HWY_EXPORT(run_block);

double run_block(const RowProgram& program, const RowBlock& block, const double* coefficients,
                 double weight, LaneSum* sums) {
  return HWY_DYNAMIC_DISPATCH(run_block)(program, block, coefficients, weight, sums);
}

}  // namespace candlefit
#endif
