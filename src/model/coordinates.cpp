#include "model/coordinates.h"

namespace candlefit {
Coordinates::Coordinates(const Parameters& parameters) : values_(parameters.typical_values()) {
  const std::vector<Index> free = parameters.free_indices();
  std::vector<bool> charted(free.size());
  for (const Chart& chart : parameters.charts()) {
    const Index results = std::ssize(chart.outputs) + 1;
    const Index arguments = std::ssize(chart.inputs) + std::ssize(chart.outputs);
    ChartState& state = charts_.emplace_back(
        ChartState{chart, {}, Vector(arguments), Vector(results), Matrix(arguments, results)});
    for (const Index output : chart.outputs) {
      state.coordinates.push_back(std::find(free.begin(), free.end(), output) - free.begin());
      charted[state.coordinates.back()] = true;
    }
  }
  size_ = std::ssize(free);
  for (Index coordinate = 0; coordinate < size_; ++coordinate) {
    if (charted[coordinate]) continue;
    singles_.push_back({coordinate, free[coordinate], parameters[free[coordinate]].axis(), {}});
  }
  start_ = position_of(values_);
}

Vector Coordinates::position_of(const Vector& values) const {
  Vector position(size_);
  for (const Single& single : singles_)
    position[single.coordinate] = single.axis.coordinate_of(values[single.parameter]);
  for (const ChartState& state : charts_)
    position(state.coordinates) = state.chart.coordinates_of(values);
  return position;
}

double Coordinates::move_to(const Vector& position) {
  double log_jacobian = 0;
  for (Single& single : singles_) {
    single.point = single.axis.at(position[single.coordinate]);
    values_[single.parameter] = single.point.value;
    log_jacobian += single.point.log_jacobian;
  }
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
  for (std::size_t left = charts_.size(); left > 0; --left) {
    auto& [chart, coordinates, arguments, results, derivatives] = charts_[left - 1];
    Index k = 0;
    for (const Index output : chart.outputs) results[k++] = value_gradient[output];
    results[k] = 1;
    arguments.noalias() = derivatives.lazyProduct(results);
    k = 0;
    for (const Index input : chart.inputs) value_gradient[input] += arguments[k++];
    for (const Index coordinate : coordinates) gradient[coordinate] = arguments[k++];
  }
  for (const Single& single : singles_) {
    gradient[single.coordinate] =
        value_gradient[single.parameter] * single.point.slope + single.point.log_jacobian_slope;
  }
}

}  // namespace candlefit
