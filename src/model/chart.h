#pragma once

#include <array>
#include <functional>
#include <unsupported/Eigen/AutoDiff>
#include <vector>

#include "model/parameters.h"

namespace candlefit {

// Builds a Chart from a function of dual numbers, which supplies the derivatives:
//   Dual map(const std::array<Dual, kInputs>& inputs, const std::array<Dual, kOutputs>&
//              coordinates, std::array<Dual, kOutputs>& outputs)
// The function sets the outputs and returns ln |d outputs / d coordinates|.
template <std::size_t kInputs, std::size_t kOutputs, class Map>
Chart make_chart(const std::array<Index, kInputs>& inputs,
                 const std::array<Index, kOutputs>& outputs,
                 const std::array<double, kOutputs>& start, Map map) {
  constexpr int kArguments = kInputs + kOutputs;
  using Dual = Eigen::AutoDiffScalar<Eigen::Matrix<double, kArguments, 1>>;
  Chart chart{{inputs.begin(), inputs.end()},
              {outputs.begin(), outputs.end()},
              {start.begin(), start.end()},
              {}};
  chart.map = [map](const Vector& arguments, Vector& results, Matrix& derivatives) {
    std::array<Dual, kInputs> given;
    std::array<Dual, kOutputs> coordinates;
    for (int k = 0; k < kArguments; ++k) {
      (k < int{kInputs} ? given[k] : coordinates[k - kInputs]) = Dual(arguments[k], kArguments, k);
    }
    std::array<Dual, kOutputs> values;
    const Dual log_jacobian = map(given, coordinates, values);
    for (Index k = 0; k <= Index{kOutputs}; ++k) {
      const Dual& result = k < Index{kOutputs} ? values[k] : log_jacobian;
      results[k] = result.value();
      derivatives.col(k) = result.derivatives();
    }
  };
  return chart;
}

}  // namespace candlefit
