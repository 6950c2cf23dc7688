#include "model/coordinates.h"

#include "numerics/normal.h"

namespace candlefit {
namespace {

double coordinate_of(double value, const Interval& support) {
  if (support.bounded()) return normal_quantile((value - support.lower) / support.width());
  if (support.lower > -kInfinity) return std::log(value - support.lower);
  return support.upper < kInfinity ? std::log(support.upper - value) : value;
}

}  // namespace

Coordinates::Coordinates(const Parameters& parameters) : values_(parameters.typical_values()) {
  const std::vector<Index> free = parameters.free_indices();
  start_.resize(std::ssize(free));
  std::vector<bool> charted(free.size());
  for (const Chart& chart : parameters.charts()) {
    const Index results = std::ssize(chart.outputs) + 1;
    const Index arguments = std::ssize(chart.inputs) + std::ssize(chart.outputs);
    ChartState& state = charts_.emplace_back(
        ChartState{chart, {}, Vector(arguments), Vector(results), Matrix(arguments, results)});
    for (std::size_t k = 0; k < chart.outputs.size(); ++k) {
      const Index coordinate = std::find(free.begin(), free.end(), chart.outputs[k]) - free.begin();
      state.coordinates.push_back(coordinate);
      start_[coordinate] = chart.start[k];
      charted[coordinate] = true;
    }
  }
  for (Index coordinate = 0; coordinate < start_.size(); ++coordinate) {
    if (charted[coordinate]) continue;
    const Parameter& parameter = parameters[free[coordinate]];
    axes_.push_back({coordinate, free[coordinate], parameter.prior.support()});
    start_[coordinate] = coordinate_of(parameter.typical, parameter.prior.support());
  }
}

double Coordinates::move_axis(Axis& axis, double coordinate) {
  const Interval& support = axis.support;
  double& value = values_[axis.parameter];
  if (support.bounded()) {
    // The normal CDF, unlike the logistic, gives a parameter near its bound Gaussian tails.
    value = support.lower + support.width() * normal_cdf(coordinate);
    axis.slope = support.width() * normal_density(coordinate);
    axis.log_jacobian_slope = -coordinate;
    return std::log(support.width()) + normal_log_density(coordinate);
  }
  if (support == Interval{}) {
    value = coordinate;
    return 0;
  }
  const bool from_below = support.lower > -kInfinity;
  axis.slope = from_below ? std::exp(coordinate) : -std::exp(coordinate);
  axis.log_jacobian_slope = 1;
  value = (from_below ? support.lower : support.upper) + axis.slope;
  return coordinate;
}

double Coordinates::move_to(const Vector& position) {
  double log_jacobian = 0;
  for (Axis& axis : axes_) log_jacobian += move_axis(axis, position[axis.coordinate]);
  for (auto& [chart, coordinates, arguments, results, derivatives] : charts_) {
    Index k = 0;
    for (const Index input : chart.inputs) arguments[k++] = values_[input];
    for (const Index coordinate : coordinates) arguments[k++] = position[coordinate];
    chart.map(arguments, results, derivatives);
    k = 0;
    for (const Index output : chart.outputs) values_[output] = results[k++];
    log_jacobian += results[k];
  }
  return log_jacobian;
}

void Coordinates::pull_back(Vector& value_gradient, Vector& gradient) {
  for (auto& [chart, coordinates, arguments, results, derivatives] : charts_) {
    Index k = 0;
    for (const Index output : chart.outputs) results[k++] = value_gradient[output];
    results[k] = 1;
    arguments.noalias() = derivatives.lazyProduct(results);
    k = 0;
    for (const Index input : chart.inputs) value_gradient[input] += arguments[k++];
    for (const Index coordinate : coordinates) gradient[coordinate] = arguments[k++];
  }
  for (const Axis& axis : axes_) {
    gradient[axis.coordinate] =
        value_gradient[axis.parameter] * axis.slope + axis.log_jacobian_slope;
  }
}

}  // namespace candlefit
