#pragma once

#include <vector>

#include "model/parameters.h"

namespace candlefit {

// The map from the sampler's unbounded position, one coordinate for each free parameter, to the
// values of all parameters. An object remembers its last position, so threads need a copy each.
class Coordinates {
 public:
  explicit Coordinates(const Parameters& parameters);

  [[nodiscard]] Vector position_of(const Vector& values) const;
  // That of the typical values.
  [[nodiscard]] const Vector& start() const { return start_; }

  // Sets values() and returns ln |d values / d position|.
  double move_to(const Vector& position);
  [[nodiscard]] const Vector& values() const { return values_; }

  // Turns the gradient of f with respect to values(), which it spoils, into the gradient of
  // f + ln |d values / d position| with respect to the position.
  void pull_back(Vector& value_gradient, Vector& gradient);

 private:
  // A parameter that is mapped on its own.
  struct Single {
    Index coordinate, parameter;
    Axis axis;
    Axis::Point point;
  };
  struct ChartState {
    Chart chart;
    std::vector<Index> coordinates;
    Vector arguments, results;
    Matrix derivatives;
  };

  Index size_;
  std::vector<Single> singles_;
  std::vector<ChartState> charts_;
  Vector start_, values_;
};

}  // namespace candlefit
