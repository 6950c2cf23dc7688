#pragma once

#include "numerics/linear_algebra.h"

namespace candlefit {

// Fourth-order central differences along one axis. `function` may return a number or a vector.
template <class Function>
auto slope_along(Index axis, const Vector& point, Function function, double step = 1e-4) {
  const auto at = [&](double steps) {
    return function(Vector(point + steps * step * Vector::Unit(point.size(), axis)));
  };
  using Result = decltype(at(0));
  return Result((8 * (at(1) - at(-1)) - (at(2) - at(-2))) / (12 * step));
}

}  // namespace candlefit
