#pragma once

#include <array>
#include <span>

namespace candlefit {

struct NamedQuantile {
  const char* name;
  double probability;
};
inline constexpr std::array<NamedQuantile, 5> kReportedQuantiles = {
    {{"q025", 0.025}, {"q16", 0.16}, {"median", 0.5}, {"q84", 0.84}, {"q975", 0.975}}};

// None may be NaN.
void sort_numbers(std::span<double> numbers);

// Interpolates linearly between order statistics, as NumPy does by default.
double sorted_quantile(std::span<const double> sorted, double probability);

}  // namespace candlefit
