// Each tile goes through a few short passes over scratch in the first-level cache. Short loops
// let the processor overlap their long chains of divisions and polynomials, and each option of
// the model is a pass that is run or skipped.
#include "probes/supernovae/kernel.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "probes/supernovae/kernel.cpp"
#include <hwy/foreach_target.h>

#include "numerics/symmetric-inl.h"
#include "probes/supernovae/kernel_offsets-inl.h"
#include "probes/supernovae/kernel_selection-inl.h"

HWY_BEFORE_NAMESPACE();
namespace candlefit::supernovae::HWY_NAMESPACE {
namespace {

// A supernova's likelihood is e^exponent / sqrt(squared_norm), which saves a logarithm for each.
struct Scratch {
  std::array<Column, 3> offset;  // and later the gradient with respect to it
  Column exponent, squared_norm;
  std::array<Column, 3> pull;       // Sigma^-1 r
  std::array<Column, 6> curvature;  // pull pull' - Sigma^-1: twice the gradient of ln f by Sigma
  Column selection_mean, selection_variance;
  Column share_by_cut, share_by_variance;  // derivatives of ln w
  std::array<Column, 3> by_curve;          // cut, width, shape
  Column ordinary;                         // probability of not being an outlier
  std::array<Column, 3> outlier_pull;
};

// What the passes will read of this tile.
Prefetcher prefetcher_for(const KernelData& data, const Tile& tile) {
  const PanelMatrix& matrix = data.systematics;
  const std::size_t panels =
      3 * static_cast<std::size_t>((tile.count + PanelMatrix::kRows - 1) / PanelMatrix::kRows);
  const std::size_t first = matrix.first_strip[tile.first_panel];
  return {
      std::as_bytes(std::span(&tile, 1))
          .first(data.outliers ? sizeof(Tile) : offsetof(Tile, outlier_precision)),
      std::as_bytes(std::span(matrix.strips)
                        .subspan(first, matrix.first_strip[tile.first_panel + panels] - first))};
}

// f = N(r; 0, Sigma), and the mean and variance of the magnitude that surveys select on.
HWY_NOINLINE void gaussian_pass(const Tile& tile, const double* HWY_RESTRICT coefficients,
                                const double* HWY_RESTRICT step, Scratch& HWY_RESTRICT scratch,
                                Prefetcher& HWY_RESTRICT ahead) {
  const double* lower = coefficients + tile.lower_mean;
  const double* upper = coefficients + tile.upper_mean;
  const double* covariance = coefficients + tile.covariance;
  for (int i = 0, count = tile.count; i < count; i += kLanes) {
    ahead.step<kLanes / 2 + 1>();
    Triple r;
    for (int k = 0; k < 3; ++k) {
      r[k] = load(scratch.offset[k][i]) -
             (all(upper[k] - lower[k]) * load(tile.upper_weight[i]) + all(lower[k]));
    }
    r[0] = r[0] + all(step[0]) * load(tile.high_mass[i]) +
           all(step[1]) * load(tile.evolving_high_mass[i]);

    Symmetric s;
    for (int k = 0; k < 6; ++k) {
      s[k] = load(tile.noise[k][i]) + all(covariance[k]);
    }
    Pack determinant;
    const Symmetric inverse = invert(s, determinant);
    const Triple pull = multiply(inverse, r);

    store(all(-0.5) * dot(r, pull) - all(3 * kLogSqrtTwoPi), scratch.exponent[i]);
    store(determinant, scratch.squared_norm[i]);
    for (int k = 0; k < 3; ++k) store(pull[k], scratch.pull[k][i]);
    for (int k = 0; k < 6; ++k) {
      store(pull[kUpper[k][0]] * pull[kUpper[k][1]] - inverse[k], scratch.curvature[k][i]);
    }
    const Pack g = load(tile.selection_colour[i]);
    store(load(tile.selection_magnitude[i]) - (g * r[2] + r[0]), scratch.selection_mean[i]);
    store(g * (g * s[5] + (s[2] + s[2])) + s[0], scratch.selection_variance[i]);
  }
}

// Multiplies the likelihood by S(y) / w.
template <Curve kCurve>
HWY_NOINLINE void selection_pass(const Tile& tile, const double* coefficients,
                                 Scratch& HWY_RESTRICT scratch, Prefetcher& HWY_RESTRICT ahead) {
  const auto curve = CurveParameters::at(coefficients + tile.selection);
  const int count = tile.count;
  const FoundShare<kCurve> shares(curve, scratch.selection_mean, scratch.selection_variance, count);
  for (int i = 0; i < count; i += kLanes) {
    ahead.step<kLanes / 2 + 1>();
    const Found share = shares.at(i);
    add_to(scratch.exponent[i], load(tile.log_efficiency[i]) - share.exponent);
    store(load(scratch.squared_norm[i]) * share.factor * share.factor, scratch.squared_norm[i]);
    store(share.by_cut, scratch.share_by_cut[i]);
    store(share.by_variance, scratch.share_by_variance[i]);
    store(share.by_width, scratch.by_curve[1][i]);
    store(share.by_shape, scratch.by_curve[2][i]);
  }
  if (!tile.fitted_curve) return;
  const Efficiency<kCurve> efficiency(curve, tile.selection_magnitude, count);
  for (int i = 0; i < count; i += kLanes) {
    const Found found = efficiency.at(i);
    add_to(scratch.exponent[i], found.exponent);
    store(load(scratch.squared_norm[i]) / (found.factor * found.factor), scratch.squared_norm[i]);
    store(found.by_cut - load(scratch.share_by_cut[i]), scratch.by_curve[0][i]);
    store(found.by_width - load(scratch.by_curve[1][i]), scratch.by_curve[1][i]);
    store(found.by_shape - load(scratch.by_curve[2][i]), scratch.by_curve[2][i]);
  }
}

// Replaces the likelihood L by (1 - F) L + F f_out.
HWY_NOINLINE void outlier_pass(const Tile& tile, double fraction, Scratch& HWY_RESTRICT scratch) {
  for (int i = 0, count = tile.count; i < count; i += kLanes) {
    Triple offset;
    Symmetric precision;
    for (int k = 0; k < 3; ++k) offset[k] = load(scratch.offset[k][i]);
    for (int k = 0; k < 6; ++k) precision[k] = load(tile.outlier_precision[k][i]);
    const Triple pull = multiply(precision, offset);
    for (int k = 0; k < 3; ++k) store(pull[k], scratch.outlier_pull[k][i]);

    const Pack exponent = load(scratch.exponent[i]);
    const Pack outlier_exponent = all(-0.5) * dot(offset, pull) + load(tile.outlier_log_norm[i]);
    const auto outlier_leads = outlier_exponent > exponent;
    const Pack lesser = decay(hn::Neg(hn::Abs(outlier_exponent - exponent)));
    const Pack squared_norm = load(scratch.squared_norm[i]);
    const Pack ordinary = all(1 - fraction) * hn::IfThenElse(outlier_leads, lesser, all(1));
    const Pack outlier =
        all(fraction) * hn::Sqrt(squared_norm) * hn::IfThenElse(outlier_leads, all(1), lesser);
    const Pack reciprocal = all(1) / (ordinary + outlier);
    store(hn::IfThenElse(outlier_leads, outlier_exponent, exponent), scratch.exponent[i]);
    store(squared_norm * reciprocal * reciprocal, scratch.squared_norm[i]);
    store(ordinary * reciprocal * load(tile.present[i]), scratch.ordinary[i]);
  }
}

// Sums the gradient by the population, the means and the mass step, and leaves that by each
// offset in scratch.offset.
template <bool kSelected, bool kOutliers>
HWY_NOINLINE void gradient_pass(const KernelData& data, const Tile& tile, const Column& ordinary,
                                Scratch& HWY_RESTRICT scratch, LaneSum* sums) {
  Symmetric by_sigma;
  Triple by_residual;
  Triple by_upper;
  by_sigma.fill(all(0));
  by_residual.fill(all(0));
  by_upper.fill(all(0));
  Pack by_constant_step = all(0);
  Pack by_evolving_step = all(0);

  int i = 0;
  for (const int count = tile.count; i < count; i += kLanes) {
    Triple push;  // minus the gradient by r
    Symmetric curvature;
    for (int k = 0; k < 3; ++k) push[k] = load(scratch.pull[k][i]);
    for (int k = 0; k < 6; ++k) curvature[k] = load(scratch.curvature[k][i]);
    if constexpr (kSelected) {
      const Pack g = load(tile.selection_colour[i]);
      const Pack by_mean = load(scratch.share_by_cut[i]);
      const Pack by_variance = all(2) * load(scratch.share_by_variance[i]);
      push[0] = push[0] + by_mean;
      push[2] = push[2] + by_mean * g;
      curvature[0] = curvature[0] - by_variance;
      curvature[2] = curvature[2] - by_variance * g;
      curvature[5] = curvature[5] - by_variance * g * g;
    }
    const Pack weight = load(ordinary[i]);
    const Pack outlier_weight = load(tile.present[i]) - weight;
    for (int k = 0; k < 6; ++k) by_sigma[k] = weight * curvature[k] + by_sigma[k];
    for (int k = 0; k < 3; ++k) {
      Pack gradient = hn::Neg(weight) * push[k];
      by_residual[k] = by_residual[k] + gradient;
      by_upper[k] = gradient * load(tile.upper_weight[i]) + by_upper[k];
      if (k == 0) {
        by_constant_step = gradient * load(tile.high_mass[i]) + by_constant_step;
        by_evolving_step = gradient * load(tile.evolving_high_mass[i]) + by_evolving_step;
      }
      if constexpr (kOutliers)
        gradient = gradient - outlier_weight * load(scratch.outlier_pull[k][i]);
      store(gradient, scratch.offset[k][i]);
    }
  }
  for (; i % PanelMatrix::kRows != 0; i += kLanes) {
    for (Column& column : scratch.offset) store(all(0), column[i]);
  }

  for (int k = 0; k < 6; ++k)
    add_to(sums[tile.covariance + k], all(kUpper[k][0] == kUpper[k][1] ? 0.5 : 1) * by_sigma[k]);
  for (int k = 0; k < 3; ++k) {
    add_to(sums[tile.lower_mean + k], by_upper[k] - by_residual[k]);
    add_to(sums[tile.upper_mean + k], hn::Neg(by_upper[k]));
  }
  add_to(sums[data.mass_step], by_constant_step);
  add_to(sums[data.mass_step + 1], by_evolving_step);
}

HWY_INLINE void sum_curve_gradient(const Tile& tile, const Column& ordinary, const Scratch& scratch,
                                   LaneSum* sums) {
  for (int k = 0; k < 3; ++k) {
    Pack sum = all(0);
    for (int i = 0; i < tile.count; i += kLanes) {
      sum = load(ordinary[i]) * load(scratch.by_curve[k][i]) + sum;
    }
    add_to(sums[tile.selection + k], sum);
  }
}

HWY_INLINE Pack fraction_gradient(const Tile& tile, double fraction, const Column& ordinary) {
  Pack present = all(0);
  Pack ordinaries = all(0);
  for (int i = 0; i < tile.count; i += kLanes) {
    present = present + load(tile.present[i]);
    ordinaries = ordinaries + load(ordinary[i]);
  }
  return (present - ordinaries) * all(1 / fraction) - ordinaries * all(1 / (1 - fraction));
}

HWY_INLINE void sum_gradient(const KernelData& data, const Tile& tile, const Column& ordinary,
                             Scratch& scratch, LaneSum* sums) {
  const bool outliers = data.outliers;
  if (tile.curve == Curve::none) {
    (outliers ? gradient_pass<false, true> : gradient_pass<false, false>)(data, tile, ordinary,
                                                                          scratch, sums);
  } else {
    (outliers ? gradient_pass<true, true> : gradient_pass<true, false>)(data, tile, ordinary,
                                                                        scratch, sums);
  }
  if (tile.fitted_curve) sum_curve_gradient(tile, ordinary, scratch, sums);
}

void record_terms(const Tile& tile, const Column& ordinary, const Scratch& scratch,
                  ObjectTerms& terms) {
  for (int i = 0; i < tile.count; ++i) {
    terms.set(tile.first_object + i, scratch.exponent[i], scratch.squared_norm[i], 1 - ordinary[i]);
  }
}

template <Curve kCurve>
void store_logarithms(const Efficiency<kCurve>& efficiency, Tile& tile) {
  for (int i = 0; i < kTileSize; i += kLanes) {
    const Found found = efficiency.at(i);
    store(found.exponent + hn::Log(Tag(), found.factor), tile.log_efficiency[i]);
  }
}

}  // namespace

double evaluate_tiles(const KernelData& data, std::span<const Tile> tiles,
                      const double* coefficients, LaneSum* sums, ObjectTerms* terms) {
  Scratch scratch;
  LikelihoodSum likelihood = LikelihoodSum::empty();
  const double fraction = coefficients[data.outlier_fraction];
  const bool outliers = data.outliers;
  const bool beyond_cache = data.tiles.size() * sizeof(Tile) > (std::size_t{2} << 20U);
  for (const Tile& tile : tiles) {
    Prefetcher ahead =
        beyond_cache && &tile != &tiles.back() ? prefetcher_for(data, *(&tile + 1)) : Prefetcher();
    compute_offsets(data, tile, coefficients, scratch.offset, ahead);
    gaussian_pass(tile, coefficients, coefficients + data.mass_step, scratch, ahead);
    if (tile.curve == Curve::cdf) selection_pass<Curve::cdf>(tile, coefficients, scratch, ahead);
    if (tile.curve == Curve::skew_normal) {
      selection_pass<Curve::skew_normal>(tile, coefficients, scratch, ahead);
    }
    if (outliers) outlier_pass(tile, fraction, scratch);
    const Column& ordinary = outliers ? scratch.ordinary : tile.present;
    for (int i = 0; i < tile.count; i += kLanes) {
      likelihood.add(load(tile.present[i]), load(scratch.exponent[i]),
                     load(scratch.squared_norm[i]));
    }
    if (terms != nullptr) record_terms(tile, ordinary, scratch, *terms);

    sum_gradient(data, tile, ordinary, scratch, sums);
    if (outliers) add_to(sums[data.outlier_fraction], fraction_gradient(tile, fraction, ordinary));
    pull_back_offsets(data, tile, scratch.offset, sums, ahead);
  }
  return likelihood.total();
}

void tabulate_efficiency(Tile& tile, const double* coefficients) {
  const auto curve = CurveParameters::at(coefficients + tile.selection);
  if (tile.curve == Curve::cdf) {
    store_logarithms(Efficiency<Curve::cdf>(curve, tile.selection_magnitude, kTileSize), tile);
  } else {
    store_logarithms(Efficiency<Curve::skew_normal>(curve, tile.selection_magnitude, kTileSize),
                     tile);
  }
}

}  // namespace candlefit::supernovae::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace candlefit::supernovae {

HWY_EXPORT(evaluate_tiles);
HWY_EXPORT(tabulate_efficiency);

double evaluate_tiles(const KernelData& data, std::span<const Tile> tiles,
                      const double* coefficients, LaneSum* sums, ObjectTerms* terms) {
  return HWY_DYNAMIC_DISPATCH(evaluate_tiles)(data, tiles, coefficients, sums, terms);
}

void tabulate_efficiency(Tile& tile, const double* coefficients) {
  HWY_DYNAMIC_DISPATCH(tabulate_efficiency)(tile, coefficients);
}

}  // namespace candlefit::supernovae
#endif
