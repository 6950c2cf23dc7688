// Products with one panel of a PanelMatrix, for kernels that work on a few rows at a time.
#if defined(CANDLEFIT_NUMERICS_PANEL_MATRIX_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef CANDLEFIT_NUMERICS_PANEL_MATRIX_INL_H_
#undef CANDLEFIT_NUMERICS_PANEL_MATRIX_INL_H_
#else
#define CANDLEFIT_NUMERICS_PANEL_MATRIX_INL_H_
#endif

#include "numerics/panel_matrix.h"
#include "numerics/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace candlefit::HWY_NAMESPACE {

inline constexpr int kPanelPacks = PanelMatrix::kRows / kLanes;

HWY_INLINE Pack strip_pack(const PanelMatrix::Strip& strip, int pack) {
  return hn::PromoteTo(Tag(), hn::LoadU(hn::Rebind<float, Tag>(), &strip.entries[pack * kLanes]));
}

// rows = base + panel * x
HWY_INLINE void add_panel_product(const PanelMatrix& matrix, std::size_t panel, const double* x,
                                  const double* base, double* rows) {
  std::array<Pack, kPanelPacks> sum;
  for (int p = 0; p < kPanelPacks; ++p) sum[p] = hn::LoadU(Tag(), base + p * kLanes);
  for (std::size_t s = matrix.first_strip[panel]; s < matrix.first_strip[panel + 1]; ++s) {
    const Pack weight = all(x[matrix.columns[s]]);
    for (int p = 0; p < kPanelPacks; ++p)
      sum[p] = strip_pack(matrix.strips[s], p) * weight + sum[p];
  }
  for (int p = 0; p < kPanelPacks; ++p) hn::StoreU(sum[p], Tag(), rows + p * kLanes);
}

// sums += panel' * rows
HWY_INLINE void add_panel_transposed_product(const PanelMatrix& matrix, std::size_t panel,
                                             const double* rows, LaneSum* sums) {
  std::array<Pack, kPanelPacks> weight;
  for (int p = 0; p < kPanelPacks; ++p) weight[p] = hn::LoadU(Tag(), rows + p * kLanes);
  const PanelMatrix::Strip* strips = matrix.strips.data();
  const std::int32_t* columns = matrix.columns.data();
  const std::size_t end = matrix.first_strip[panel + 1];
  for (std::size_t s = matrix.first_strip[panel]; s < end; ++s) {
    Pack sum = strip_pack(strips[s], 0) * weight[0];
    for (int p = 1; p < kPanelPacks; ++p) sum = strip_pack(strips[s], p) * weight[p] + sum;
    add_to(sums[columns[s]], sum);
  }
}

}  // namespace candlefit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
