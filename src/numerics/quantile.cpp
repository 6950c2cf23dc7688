#include "numerics/quantile.h"

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>

namespace candlefit {

void sort_numbers(std::span<double> numbers) {
  boost::sort::pdqsort_branchless(numbers.data(), numbers.data() + numbers.size());
}

double sorted_quantile(std::span<const double> sorted, double probability) {
  const double place = probability * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  if (below + 1 >= sorted.size()) return sorted.back();
  return std::lerp(sorted[below], sorted[below + 1], place - static_cast<double>(below));
}

}  // namespace candlefit
