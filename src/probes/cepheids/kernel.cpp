#include "probes/cepheids/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "probes/cepheids/kernel.cpp"
#include <hwy/foreach_target.h>

#include "numerics/bivariate_normal-inl.h"

HWY_BEFORE_NAMESPACE();
namespace candlefit::cepheids::HWY_NAMESPACE {
namespace {

using namespace candlefit::HWY_NAMESPACE;

// Added to the share of stars that are found, which is known only to about this. It disfavours
// populations that lie almost wholly beyond the limits, where rounding might otherwise favour them.
constexpr double kLeastFoundShare = 1e-9;
constexpr double kNoBound = 1e3;  // on the period

struct Terms : BatchTerms<Pack>, SharedTerms<Pack> {
  static HWY_INLINE Terms from(const BatchTerms<double>& batch, const SharedTerms<double>& shared) {
    return {{all(batch.level), all(batch.slope), all(batch.mean_period), all(batch.limit),
             all(batch.limit_width)},
            {all(shared.metallicity), all(shared.scatter_variance), all(shared.period_variance),
             all(shared.outlier_fraction), all(shared.outlier_inflation)}};
  }
};

// One vector of stars on its way through the likelihood, which is e^exponent / sqrt(squared_norm).
struct Stars {
  Pack present, period, period_error, magnitude, metallicity;  // period_error is a variance
  Pack level, noise;  // with the metallicity term, and the variance of error and scatter together
  Pack exponent, squared_norm, outlier;
  Pack by_level;  // of the stars that are present

  static HWY_INLINE Stars from(const Block& block, int i, const Terms& in) {
    const Pack metallicity = load(block.metallicity[i]);
    return {load(block.present[i]),
            load(block.period[i]),
            load(block.period_variance[i]),
            load(block.magnitude[i]),
            metallicity,
            in.metallicity * metallicity + in.level,
            load(block.error_variance[i]) + in.scatter_variance,
            all(0),
            all(1),
            all(0),
            all(0)};
  }
};

struct Pulls {
  Pack by_mean, by_variance;
};

// The density of a residual whose variance is the noise, inflated for outliers, plus `blur`.
template <bool kOutliers>
HWY_INLINE Pulls add_scatter(Pack residual, Pack blur, const Terms& in, Stars& stars, Terms& by) {
  const Pack square = residual * residual;
  if constexpr (!kOutliers) {
    stars.squared_norm = stars.noise + blur;
    const Pack precision = all(1) / stars.squared_norm;
    stars.exponent = all(-0.5) * square * precision - all(kLogSqrtTwoPi);
    const Pack weight = stars.present * precision;
    const Pack by_variance = weight * (all(0.5) * square * precision - all(0.5));
    by.scatter_variance = by.scatter_variance + by_variance;
    return {weight * residual, by_variance};
  } else {
    const Pack narrow = all(1) / (stars.noise + blur);
    const Pack wide = all(1) / (in.outlier_inflation * stars.noise + blur);
    stars.exponent = all(-0.5) * square * wide - all(kLogSqrtTwoPi);
    const Pack core = hn::Sqrt(narrow) * decay(all(-0.5) * square * (narrow - wide));
    const Pack wings = hn::Sqrt(wide);
    const Pack reciprocal = all(1) / (core + in.outlier_fraction * (wings - core));
    stars.squared_norm = reciprocal * reciprocal;
    stars.outlier = in.outlier_fraction * wings * reciprocal;
    const Pack narrow_weight = stars.present * (all(1) - stars.outlier) * narrow;
    const Pack wide_weight = stars.present * stars.outlier * wide;
    const Pack by_narrow = narrow_weight * (all(0.5) * square * narrow - all(0.5));
    const Pack by_wide = wide_weight * (all(0.5) * square * wide - all(0.5));
    by.scatter_variance = by.scatter_variance + by_narrow + in.outlier_inflation * by_wide;
    by.outlier_inflation = by.outlier_inflation + stars.noise * by_wide;
    by.outlier_fraction = by.outlier_fraction + stars.present * (wings - core) * reciprocal;
    return {(narrow_weight + wide_weight) * residual, by_narrow + by_wide};
  }
}

// The density of the magnitude, where the period is exact.
template <bool kOutliers>
HWY_INLINE void add_magnitude(const Terms& in, Stars& stars, Terms& by) {
  const Pack residual = stars.magnitude - stars.level - in.slope * stars.period;
  stars.by_level = add_scatter<kOutliers>(residual, all(0), in, stars, by).by_mean;
  by.slope = stars.by_level * stars.period + by.slope;
}

// The density of the measured period, and that of the magnitude given it.
template <bool kOutliers>
HWY_INLINE void add_period_and_magnitude(const Terms& in, Stars& stars, Terms& by) {
  const Pack spread = in.period_variance + stars.period_error;
  const Pack precision = all(1) / spread;
  const Pack gain = in.period_variance * precision;
  const Pack excess = stars.period - in.mean_period;
  const Pack period = in.mean_period + gain * excess;  // the true one's mean, and its variance
  const Pack doubt = gain * stars.period_error;
  const Pack slope2 = in.slope * in.slope;
  const Pulls pulls = add_scatter<kOutliers>(stars.magnitude - stars.level - in.slope * period,
                                             slope2 * doubt, in, stars, by);
  const Pack pull = excess * precision;
  stars.exponent = stars.exponent - all(0.5) * excess * pull - all(kLogSqrtTwoPi);
  stars.squared_norm = stars.squared_norm * spread;

  stars.by_level = pulls.by_mean;
  by.slope = by.slope + pulls.by_mean * period + all(2) * pulls.by_variance * in.slope * doubt;
  const Pack by_period = pulls.by_mean * in.slope;
  const Pack by_gain = by_period * excess + pulls.by_variance * slope2 * stars.period_error;
  by.mean_period = by.mean_period + by_period * (all(1) - gain) + stars.present * pull;
  by.period_variance = by.period_variance + by_gain * stars.period_error * precision * precision +
                       all(0.5) * stars.present * (pull * pull - precision);
}

// The chance that a star with this inflation of its noise is found.
class FoundShare {
 public:
  HWY_INLINE FoundShare(const KernelData& data, const Batch& batch, const Terms& in,
                        const Stars& stars, Pack inflation)
      : inflation_(inflation),
        period_scale_(all(1) / hn::Sqrt(in.period_variance + stars.period_error)),
        scale_(all(1) /
               hn::Sqrt(inflation * stars.noise + in.slope * in.slope * in.period_variance +
                        in.limit_width * in.limit_width)),
        lower_((all(std::max(data.period_range.lower, -kNoBound)) - in.mean_period) *
               period_scale_),
        upper_((all(std::min(data.period_range.upper, kNoBound)) - in.mean_period) * period_scale_),
        top_((in.limit - stars.level - in.slope * in.mean_period) * scale_),
        rho_(in.slope * in.period_variance * period_scale_ * scale_) {
    if (!batch.limited) {
      chance_ = Rectangle::strip(lower_, upper_);
    } else {
      chance_ = data.period_range.bounded() ? Rectangle::at(lower_, upper_, top_, rho_)
                                            : Rectangle::half_plane(top_);
    }
  }

  [[nodiscard]] HWY_INLINE Pack value() const { return hn::Max(chance_.value, all(0)); }

  // Adds `weight` times its gradient, and returns the part that is by the inflation.
  HWY_INLINE Pack add_gradient(Pack weight, const Terms& in, Stars& stars, Terms& by) const {
    const Pack by_limit = weight * chance_.by_top * scale_;
    const Pack by_rho = weight * chance_.by_rho;
    const Pack by_variance =
        all(-0.5) * (by_limit * top_ + by_rho * rho_ * scale_) * scale_;  // of the magnitude
    const Pack by_covariance = by_rho * period_scale_ * scale_;
    const Pack by_period_spread =
        all(-0.5) * period_scale_ * period_scale_ *
        (by_rho * rho_ + weight * (chance_.by_lower * lower_ + chance_.by_upper * upper_));
    stars.by_level = stars.by_level - by_limit;
    by.limit = by.limit + by_limit;
    by.limit_width = by.limit_width + all(2) * in.limit_width * by_variance;
    by.mean_period = by.mean_period - by_limit * in.slope -
                     weight * (chance_.by_lower + chance_.by_upper) * period_scale_;
    by.slope = by.slope - by_limit * in.mean_period +
               (by_covariance + all(2) * in.slope * by_variance) * in.period_variance;
    by.period_variance =
        by.period_variance + (by_covariance + in.slope * by_variance) * in.slope + by_period_spread;
    by.scatter_variance = by.scatter_variance + inflation_ * by_variance;
    return stars.noise * by_variance;
  }

 private:
  Pack inflation_, period_scale_, scale_, lower_, upper_, top_, rho_;
  Rectangle chance_{};
};

// Multiplies the likelihood by the star's own chance of being found, over the share that are.
template <bool kOutliers>
HWY_INLINE void add_selection(const KernelData& data, const Batch& batch, const Terms& in,
                              Stars& stars, Terms& by) {
  const FoundShare core(data, batch, in, stars, all(1));
  Pack share = core.value() + all(kLeastFoundShare);
  if constexpr (kOutliers) {
    const FoundShare wings(data, batch, in, stars, in.outlier_inflation);
    const Pack difference = wings.value() - core.value();
    share = share + in.outlier_fraction * difference;
    const Pack weight = hn::Neg(stars.present) / share;
    core.add_gradient(weight * (all(1) - in.outlier_fraction), in, stars, by);
    by.outlier_inflation =
        by.outlier_inflation + wings.add_gradient(weight * in.outlier_fraction, in, stars, by);
    by.outlier_fraction = by.outlier_fraction + weight * difference;
  } else {
    core.add_gradient(hn::Neg(stars.present) / share, in, stars, by);
  }
  if (batch.soft_limit) {
    const Pack margin = (in.limit - stars.magnitude) / in.limit_width;
    const NormalCdf found = NormalCdf::at(margin);
    const Pack by_limit = stars.present * found.log_slope / in.limit_width;
    stars.exponent = stars.exponent + found.exponent;
    share = share / found.factor;
    by.limit = by.limit + by_limit;
    by.limit_width = by.limit_width - by_limit * margin;
  }
  stars.squared_norm = stars.squared_norm * share * share;
}

void record_terms(const Stars& stars, std::size_t first, int count, ObjectTerms& terms) {
  std::array<LaneSum, 3> parts;
  add_to(parts[0], stars.exponent);
  add_to(parts[1], stars.squared_norm);
  add_to(parts[2], stars.outlier);
  for (int k = 0; k < count; ++k)
    terms.set(first + k, parts[0].lanes[k], parts[1].lanes[k], parts[2].lanes[k]);
}

template <bool kPopulation, bool kOutliers>
HWY_NOINLINE double evaluate_with(const KernelData& data, const Coefficients& coefficients,
                                  Coefficients& gradient, ObjectTerms* terms) {
  LikelihoodSum likelihood = LikelihoodSum::empty();
  Terms by = Terms::from({}, {});
  for (std::size_t b = 0; b < data.batches.size(); ++b) {
    const Batch& batch = data.batches[b];
    const Terms in = Terms::from(coefficients.batches[b], coefficients.shared);
    for (int i = 0; i < batch.count; i += kLanes) {
      Stars stars = Stars::from(batch.blocks[i / kMaxLanes], i % kMaxLanes, in);
      if constexpr (kPopulation) {
        add_period_and_magnitude<kOutliers>(in, stars, by);
        if (batch.limited || data.period_range.bounded())
          add_selection<kOutliers>(data, batch, in, stars, by);
      } else {
        add_magnitude<kOutliers>(in, stars, by);
      }
      by.level = by.level + stars.by_level;
      by.metallicity = stars.by_level * stars.metallicity + by.metallicity;
      likelihood.add(stars.present, stars.exponent, stars.squared_norm);
      if (HWY_UNLIKELY(terms != nullptr))
        record_terms(stars, batch.first_star + i, std::min(kLanes, batch.count - i), *terms);
    }
    gradient.batches[b] = {sum_of_lanes(by.level), sum_of_lanes(by.slope),
                           sum_of_lanes(by.mean_period), sum_of_lanes(by.limit),
                           sum_of_lanes(by.limit_width)};
    by.level = by.slope = by.mean_period = by.limit = by.limit_width = all(0);
  }
  gradient.shared = {sum_of_lanes(by.metallicity), sum_of_lanes(by.scatter_variance),
                     sum_of_lanes(by.period_variance), sum_of_lanes(by.outlier_fraction),
                     sum_of_lanes(by.outlier_inflation)};
  return likelihood.total();
}

}  // namespace

double evaluate_stars(const KernelData& data, const Coefficients& coefficients,
                      Coefficients& gradient, ObjectTerms* terms) {
  if (data.population) {
    return (data.outliers ? evaluate_with<true, true>
                          : evaluate_with<true, false>)(data, coefficients, gradient, terms);
  }
  return (data.outliers ? evaluate_with<false, true>
                        : evaluate_with<false, false>)(data, coefficients, gradient, terms);
}

}  // namespace candlefit::cepheids::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace candlefit::cepheids {

HWY_EXPORT(evaluate_stars);

double evaluate_stars(const KernelData& data, const Coefficients& coefficients,
                      Coefficients& gradient, ObjectTerms* terms) {
  return HWY_DYNAMIC_DISPATCH(evaluate_stars)(data, coefficients, gradient, terms);
}

}  // namespace candlefit::cepheids
#endif
