#pragma once

#include <array>
#include <functional>
#include <unsupported/Eigen/AutoDiff>
#include <vector>

#include "model/parameters.h"

namespace candlefit {

template <std::size_t kArguments>
using DualNumber = Eigen::AutoDiffScalar<Eigen::Matrix<double, int{kArguments}, 1>>;

// Axis::at() for dual numbers.
template <class Dual>
Dual along(const Axis& axis, const Dual& coordinate, Dual& log_jacobian) {
  const Axis::Point point = axis.at(coordinate.value());
  log_jacobian += Dual(point.log_jacobian, point.log_jacobian_slope * coordinate.derivatives());
  return Dual(point.value, point.slope * coordinate.derivatives());
}

// Builds a Chart from a function of dual numbers, which supplies the derivatives:
//   Dual map(const array<Dual, kInputs>& inputs, const array<Dual, kOutputs>& coordinates,
//            array<Dual, kOutputs>& outputs)
// The function sets the outputs and returns ln |d outputs / d coordinates|.
template <std::size_t kInputs, std::size_t kOutputs, class Map>
Chart make_chart(const std::array<Index, kInputs>& inputs,
                 const std::array<Index, kOutputs>& outputs, Map map,
                 std::function<Vector(const Vector& values)> inverse) {
  constexpr int kArguments = kInputs + kOutputs;
  using Dual = DualNumber<kArguments>;
  Chart chart{
      {inputs.begin(), inputs.end()}, {outputs.begin(), outputs.end()}, {}, std::move(inverse)};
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

// A Gaussian guess at a parameter, given others.
template <class Dual>
struct Guess {
  Dual mean, sd;

  // From a guess at the parameter's value to one at its coordinate, near the typical value.
  [[nodiscard]] Guess for_coordinate_of(const Parameter& parameter) const {
    const double centre = parameter.axis().coordinate_of(parameter.typical);
    const double slope = parameter.axis().at(centre).slope;
    return {centre + (mean - parameter.typical) / slope, sd / std::abs(slope)};
  }
};

// Samples a parameter as so many standard deviations from guess(inputs), which is a Guess at its
// usual coordinate. Any guess leaves the posterior as it is; a good one removes a funnel.
template <std::size_t kInputs, class Function>
void add_conditional_chart(Index output, const std::array<Index, kInputs>& inputs, Function guess,
                           Parameters& parameters) {
  if (!parameters.is_free(output)) return;
  using Dual = DualNumber<kInputs + 1>;
  const Axis axis = parameters[output].axis();
  const auto map = [guess, axis](const std::array<Dual, kInputs>& given,
                                 const std::array<Dual, 1>& coordinates,
                                 std::array<Dual, 1>& outputs) {
    const auto [mean, sd] = guess(given);
    Dual log_jacobian = log(sd);
    outputs[0] = along(axis, Dual(mean + sd * coordinates[0]), log_jacobian);
    return log_jacobian;
  };
  const auto inverse = [=](const Vector& values) {
    std::array<Dual, kInputs> given;
    for (std::size_t k = 0; k < kInputs; ++k) given[k] = values[inputs[k]];
    const auto [mean, sd] = guess(given);
    return Vector::Constant(1, (axis.coordinate_of(values[output]) - mean.value()) / sd.value());
  };
  parameters.add_chart(make_chart<kInputs, 1>(inputs, {output}, map, inverse));
}

}  // namespace candlefit
