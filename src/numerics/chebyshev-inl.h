// A Chebyshev series on the PanelMatrix::kRows rows of one panel, and its reverse.
#if defined(CANDLEFIT_NUMERICS_CHEBYSHEV_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef CANDLEFIT_NUMERICS_CHEBYSHEV_INL_H_
#undef CANDLEFIT_NUMERICS_CHEBYSHEV_INL_H_
#else
#define CANDLEFIT_NUMERICS_CHEBYSHEV_INL_H_
#endif

#include "numerics/panel_matrix.h"
#include "numerics/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace candlefit::HWY_NAMESPACE {

// Recurrences run on this many vectors at once, to hide their latency.
inline constexpr int kBatch = 4;
static_assert(PanelMatrix::kRows % (kBatch * kLanes) == 0);
using Batch = std::array<Pack, kBatch>;

// Calls put(row, sum_k series[k] T_k(x[row])) for each vector, and between() at every term.
template <class Put, class Between>
HWY_INLINE void chebyshev_panel(const double* x, const double* series, int terms, Put put,
                                Between between) {
  for (int first = 0; first < PanelMatrix::kRows; first += kBatch * kLanes) {
    Batch twice_x;  // Clenshaw's recurrence
    Batch next;
    Batch after_next;
    for (int p = 0; p < kBatch; ++p) {
      twice_x[p] = all(2) * load(x[first + p * kLanes]);
      next[p] = all(series[terms - 1]);
      after_next[p] = all(0);
    }
    for (int k = terms - 2; k > 0; --k) {
      between();
      for (int p = 0; p < kBatch; ++p) {
        const Pack current = twice_x[p] * next[p] + (all(series[k]) - after_next[p]);
        after_next[p] = next[p];
        next[p] = current;
      }
    }
    for (int p = 0; p < kBatch; ++p) {
      const int i = first + p * kLanes;
      put(i, load(x[i]) * next[p] + (all(series[0]) - after_next[p]));
    }
  }
}

// sums[k] += sign * sum_row gradient[row] T_k(x[row])
template <class Between>
HWY_INLINE void pull_back_chebyshev_panel(const double* x, const double* gradient, double sign,
                                          int terms, LaneSum* sums, Between between) {
  for (int first = 0; first < PanelMatrix::kRows; first += kBatch * kLanes) {
    Batch twice_x;
    Batch term;
    Batch previous;
    for (int p = 0; p < kBatch; ++p) {
      const Pack here = load(x[first + p * kLanes]);
      twice_x[p] = here + here;
      term[p] = all(sign) * load(gradient[first + p * kLanes]);
      previous[p] = term[p] * here;  // T_-1 = T_1
    }
    for (int k = 0; k < terms; ++k) {
      between();
      add_to(sums[k], (term[0] + term[1]) + (term[2] + term[3]));
      for (int p = 0; p < kBatch; ++p) {
        const Pack following = twice_x[p] * term[p] - previous[p];
        previous[p] = term[p];
        term[p] = following;
      }
    }
  }
}

}  // namespace candlefit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
