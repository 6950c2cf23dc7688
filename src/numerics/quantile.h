#pragma once

#include <cmath>
#include <span>

namespace candlefit {

// Interpolates linearly between order statistics, as NumPy does by default.
inline double sorted_quantile(std::span<const double> sorted, double probability) {
  const double place = probability * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  if (below + 1 >= sorted.size()) return sorted.back();
  return std::lerp(sorted[below], sorted[below + 1], place - static_cast<double>(below));
}

}  // namespace candlefit
