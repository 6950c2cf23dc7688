#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "base/data_table.h"
#include "numerics/quantile.h"

namespace candlefit {

// Credible bands of curves, as a table with a row for each point of each curve.
class Bands {
 public:
  static constexpr int kDraws = 1000;

  // `of_draw` gives the curve's value here for one of `draws`.
  template <class Draws, class Function>
  void add(const std::string& curve, double place, const Draws& draws, Function of_draw) {
    values_.resize(std::size(draws));
    std::transform(std::begin(draws), std::end(draws), values_.begin(), of_draw);
    sort_numbers(values_);
    curves_.push_back(curve);
    places_.push_back(place);
    for (std::size_t k = 0; k < bands_.size(); ++k)
      bands_[k].push_back(sorted_quantile(values_, kReportedQuantiles[k].probability));
  }

  [[nodiscard]] DataTable table(const std::string& curve_name,
                                const std::string& place_name) const {
    DataTable result;
    result.add(curve_name, curves_);
    result.add(place_name, places_);
    for (std::size_t k = 0; k < bands_.size(); ++k)
      result.add(kReportedQuantiles[k].name, bands_[k]);
    return result;
  }

 private:
  std::vector<std::string> curves_;
  std::vector<double> places_, values_;
  std::array<std::vector<double>, kReportedQuantiles.size()> bands_;
};

}  // namespace candlefit
