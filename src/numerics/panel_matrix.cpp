#include "numerics/panel_matrix.h"

#include <algorithm>
#include <map>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/panel_matrix.cpp"
#include <hwy/foreach_target.h>

#include "numerics/panel_matrix-inl.h"

HWY_BEFORE_NAMESPACE();
namespace candlefit::HWY_NAMESPACE {

void whole_product(const PanelMatrix& matrix, const double* x, double* y) {
  for (std::size_t panel = 0; panel < matrix.panels(); ++panel) {
    double* rows = y + panel * PanelMatrix::kRows;
    add_panel_product(matrix, panel, x, rows, rows);
  }
}

void whole_transposed_product(const PanelMatrix& matrix, const double* y, LaneSum* sums) {
  for (std::size_t panel = 0; panel < matrix.panels(); ++panel) {
    add_panel_transposed_product(matrix, panel, y + panel * PanelMatrix::kRows, sums);
  }
}

}  // namespace candlefit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace candlefit {

HWY_EXPORT(whole_product);
HWY_EXPORT(whole_transposed_product);

void PanelMatrix::add_panel(std::span<const std::ptrdiff_t> rows,
                            const std::function<Row(std::ptrdiff_t)>& entries_of) {
  std::map<std::int32_t, Strip> by_column;
  for (std::size_t row = 0; row < std::min<std::size_t>(rows.size(), kRows); ++row) {
    for (const auto& [column, value] : entries_of(rows[row]))
      by_column[column].entries[row] = static_cast<float>(value);
  }
  for (const auto& [column, strip] : by_column) add_strip(column, strip);
  close_panel();
}

void PanelMatrix::add_product(const double* x, double* y) const {
  HWY_DYNAMIC_DISPATCH(whole_product)(*this, x, y);
}

void PanelMatrix::add_transposed_product(const double* y, LaneSum* sums) const {
  HWY_DYNAMIC_DISPATCH(whole_transposed_product)(*this, y, sums);
}

}  // namespace candlefit
#endif
