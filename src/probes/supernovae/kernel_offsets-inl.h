// The part of a supernova's mean that outliers share: distance and systematics.
#if defined(CANDLEFIT_SUPERNOVAE_KERNEL_OFFSETS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef CANDLEFIT_SUPERNOVAE_KERNEL_OFFSETS_INL_H_
#undef CANDLEFIT_SUPERNOVAE_KERNEL_OFFSETS_INL_H_
#else
#define CANDLEFIT_SUPERNOVAE_KERNEL_OFFSETS_INL_H_
#endif

#include "numerics/chebyshev-inl.h"
#include "numerics/panel_matrix-inl.h"
#include "numerics/prefetcher.h"
#include "probes/supernovae/kernel.h"

HWY_BEFORE_NAMESPACE();
namespace candlefit::supernovae::HWY_NAMESPACE {

using namespace candlefit::HWY_NAMESPACE;

struct Subtract {
  const double* from;
  double* rows;

  HWY_INLINE void operator()(int i, Pack value) const { store(load(from[i]) - value, rows[i]); }
};

// offset = fit + J xi - (MB + mu, 0, 0)
HWY_INLINE void compute_offsets(const KernelData& data, const Tile& tile,
                                const double* coefficients, std::array<Column, 3>& offset,
                                Prefetcher& HWY_RESTRICT ahead) {
  std::size_t panel = tile.first_panel;
  for (int top = 0; top < tile.count; top += PanelMatrix::kRows) {
    chebyshev_panel(&tile.abscissa[top], coefficients + data.distances, data.distance_terms,
                    Subtract{&tile.fit[0][top], &offset[0][top]},
                    [&] { ahead.step<kLanes / 4 + 1>(); });
    add_panel_product(data.systematics, panel++, coefficients, &offset[0][top], &offset[0][top]);
    for (int k = 1; k < 3; ++k) {
      add_panel_product(data.systematics, panel++, coefficients, &tile.fit[k][top],
                        &offset[k][top]);
    }
  }
}

// The reverse of compute_offsets(). `gradient` must be zero from `count` to the end of its panel.
HWY_INLINE void pull_back_offsets(const KernelData& data, const Tile& tile,
                                  const std::array<Column, 3>& gradient, LaneSum* sums,
                                  Prefetcher& HWY_RESTRICT ahead) {
  std::size_t panel = tile.first_panel;
  for (int top = 0; top < tile.count; top += PanelMatrix::kRows) {
    pull_back_chebyshev_panel(&tile.abscissa[top], &gradient[0][top], -1, data.distance_terms,
                              sums + data.distances, [&] { ahead.step<kLanes / 8 + 1>(); });
    for (int k = 0; k < 3; ++k) {
      add_panel_transposed_product(data.systematics, panel++, &gradient[k][top], sums);
    }
  }
}

}  // namespace candlefit::supernovae::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
