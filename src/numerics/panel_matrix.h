#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "numerics/lane_sums.h"

namespace candlefit {

// A matrix cut into panels of consecutive rows. Each panel keeps only its columns that are not
// all zero. Products are bound by memory traffic, so entries are stored in single precision;
// the arithmetic is in double.
struct PanelMatrix {
  static constexpr int kRows = 32;
  struct alignas(64) Strip {
    std::array<float, kRows> entries{};
  };

  std::vector<Strip> strips;
  std::vector<std::int32_t> columns;        // one for each strip
  std::vector<std::size_t> first_strip{0};  // one for each panel, and the end

  [[nodiscard]] std::size_t panels() const { return first_strip.size() - 1; }

  // Build a panel by adding its strips and then closing it.
  void add_strip(std::int32_t column, const Strip& strip) {
    columns.push_back(column);
    strips.push_back(strip);
  }
  void close_panel() { first_strip.push_back(strips.size()); }

  // The (column, value) of the entries of one row that are not zero.
  using Row = std::vector<std::pair<std::int32_t, double>>;
  // A panel of the first kRows of `rows`. If there are fewer, the rest are zero.
  void add_panel(std::span<const std::ptrdiff_t> rows,
                 const std::function<Row(std::ptrdiff_t)>& entries_of);

  // y += A x, where y has kRows * panels() elements.
  void add_product(const double* x, double* y) const;
  // sums += A' y.
  void add_transposed_product(const double* y, LaneSum* sums) const;
};

}  // namespace candlefit
