#pragma once

#include <limits>
#include <numbers>

namespace candlefit {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kLogSqrtTwoPi = 0.91893853320467274178;
inline constexpr double kInverseSqrtTwoPi = std::numbers::inv_sqrtpi / std::numbers::sqrt2;

template <class Number>
constexpr Number square(const Number& x) {
  return x * x;
}

}  // namespace candlefit
