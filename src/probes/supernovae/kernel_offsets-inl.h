// The part of a supernova's mean that outliers share: distance and systematics.
#if defined(CANDLEFIT_SUPERNOVAE_KERNEL_OFFSETS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef CANDLEFIT_SUPERNOVAE_KERNEL_OFFSETS_INL_H_
#undef CANDLEFIT_SUPERNOVAE_KERNEL_OFFSETS_INL_H_
#else
#define CANDLEFIT_SUPERNOVAE_KERNEL_OFFSETS_INL_H_
#endif

#include "numerics/panel_matrix-inl.h"
#include "numerics/prefetcher.h"
#include "probes/supernovae/kernel.h"

HWY_BEFORE_NAMESPACE();
namespace candlefit::supernovae::HWY_NAMESPACE {

using namespace candlefit::HWY_NAMESPACE;

// Recurrences run on this many vectors at once, to hide their latency.
inline constexpr int kBatch = 4;
static_assert(PanelMatrix::kRows % (kBatch * kLanes) == 0);
using Batch = std::array<Pack, kBatch>;

// offset = fit + J xi - (MB + mu, 0, 0)
HWY_INLINE void compute_offsets(const KernelData& data, const Tile& tile,
                                const double* coefficients, std::array<Column, 3>& offset,
                                Prefetcher& HWY_RESTRICT ahead) {
  const double* series = coefficients + slot::kDistance;
  std::size_t panel = tile.first_panel;
  for (int top = 0; top < tile.count; top += PanelMatrix::kRows) {
    for (int first = top; first < top + PanelMatrix::kRows; first += kBatch * kLanes) {
      Batch twice_x;  // Clenshaw's recurrence
      Batch next;
      Batch after_next;
      for (int p = 0; p < kBatch; ++p) {
        twice_x[p] = all(2) * load(tile.abscissa[first + p * kLanes]);
        next[p] = all(series[data.distance_terms - 1]);
        after_next[p] = all(0);
      }
      for (int k = data.distance_terms - 2; k > 0; --k) {
        ahead.step<kLanes / 4 + 1>();
        for (int p = 0; p < kBatch; ++p) {
          const Pack current = twice_x[p] * next[p] + (all(series[k]) - after_next[p]);
          after_next[p] = next[p];
          next[p] = current;
        }
      }
      for (int p = 0; p < kBatch; ++p) {
        const int i = first + p * kLanes;
        const Pack sum = load(tile.abscissa[i]) * next[p] + (all(series[0]) - after_next[p]);
        store(load(tile.fit[0][i]) - sum, offset[0][i]);
      }
    }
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
  LaneSum* series = sums + slot::kDistance;
  const int terms = data.distance_terms;
  std::size_t panel = tile.first_panel;
  for (int top = 0; top < tile.count; top += PanelMatrix::kRows) {
    for (int first = top; first < top + PanelMatrix::kRows; first += kBatch * kLanes) {
      Batch twice_x;
      Batch term;  // -gradient T_k(x)
      Batch previous;
      for (int p = 0; p < kBatch; ++p) {
        const Pack x = load(tile.abscissa[first + p * kLanes]);
        twice_x[p] = x + x;
        term[p] = hn::Neg(load(gradient[0][first + p * kLanes]));
        previous[p] = term[p] * x;  // T_-1 = T_1
      }
      for (int k = 0; k < terms; ++k) {
        ahead.step<kLanes / 8 + 1>();
        add_to(series[k], (term[0] + term[1]) + (term[2] + term[3]));
        for (int p = 0; p < kBatch; ++p) {
          const Pack following = twice_x[p] * term[p] - previous[p];
          previous[p] = term[p];
          term[p] = following;
        }
      }
    }
    for (int k = 0; k < 3; ++k) {
      add_panel_transposed_product(data.systematics, panel++, &gradient[k][top], sums);
    }
  }
}

}  // namespace candlefit::supernovae::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
