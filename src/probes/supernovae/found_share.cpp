#include "probes/supernovae/found_share.h"

#include <vector>

#include "numerics/normal.h"
#include "numerics/upper_triangle.h"

namespace candlefit::supernovae {
namespace {

// Of what passes a cut. Differences of probabilities are good to 1e-10, and this keeps rounding
// from rewarding a model under which nothing would pass.
constexpr double kLeastShare = 1e-9;
constexpr double kTiny = 1e-24;

// The two tails as mixtures of Gaussians, for cuts that have no closed form: (weight, mean, sd).
// They are least-squares fits, and after a blur of 0.25 or more their CDFs are good to 4e-4.
using TailPart = std::array<double, 3>;
constexpr std::array<TailPart, 7> kDustParts = {{{0.23202251, 0.14488579, 0.08138214},
                                                 {0.27778875, 0.51488242, 0.20624734},
                                                 {0.22937448, 1.03520924, 0.36667497},
                                                 {0.15221419, 1.7163239, 0.57100583},
                                                 {0.07779839, 2.60178356, 0.84642964},
                                                 {0.02671368, 3.76266312, 1.24947992},
                                                 {0.004088, 5.30645372, 1.94749}}};
constexpr std::array<TailPart, 5> kSkewParts = {{{0.19916612, 0.14755734, 0.08097506},
                                                 {0.29204883, 0.50103878, 0.19718901},
                                                 {0.28417872, 0.95404341, 0.33225181},
                                                 {0.17816979, 1.46216832, 0.48434653},
                                                 {0.04643654, 1.9494075, 0.66301811}}};

Formula log_phi(const Formula& x) { return -0.5 * (x * x) - kLogSqrtTwoPi; }
Formula log_cdf(const Formula& x) {
  return x.is_constant() ? normal_log_cdf(x.constant()) : special(Operation::log_cdf, {x});
}
Formula log_tilted(const Formula& h, const Formula& a, const Formula& b) {
  return special(Operation::log_tilted_cdf, {h, a, b});
}

// The selection magnitude in units of omega, its spread together with the curve's own.
struct Scaled {
  Formula inverse_omega;
  Formula t;     // how far the cut is beyond its Gaussian mean
  Formula k;     // the tail
  Formula tilt;  // a skew curve's mean is (2 / omega) phi(t) Phi(tilt t)

  Scaled(const Reported& reported, const CurveFormulas& curve) {
    const Formula& variance = reported.covariance[0];
    const Formula omega2 = curve.width * curve.width + variance;
    inverse_omega = 1 / sqrt(omega2);
    t = (curve.cut - reported.mean[0]) * inverse_omega;
    k = reported.tail[0] * inverse_omega;
    if (curve.curve == Curve::skew_normal)
      tilt = -(curve.shape * curve.width) / sqrt(omega2 + curve.shape * curve.shape * variance);
  }
};

Formula log_uncut_share(const Reported& reported, const CurveFormulas& curve) {
  if (curve.curve == Curve::none) return 0;
  const auto [inverse_omega, t, k, tilt] = Scaled(reported, curve);
  const double log_half_normal = std::numbers::ln2 - kLogSqrtTwoPi;
  if (curve.curve == Curve::cdf) {
    if (reported.colour == Colour::normal) return log_cdf(t);
    if (reported.colour == Colour::dust) return special(Operation::log_dust_cdf, {t, k});
    return log_half_normal + log_tilted(0, t, -k);
  }
  const Formula peak = log(2 * inverse_omega) + log_phi(t);
  if (reported.colour == Colour::normal) return peak + log_cdf(tilt * t);
  // The curve's Gaussian factor turns either tail into a cut-off Gaussian.
  const bool dust = reported.colour == Colour::dust;
  const Formula width = 1 / sqrt(k * k + (dust ? kTiny : 1));
  return peak + (dust ? 0 : log_half_normal) + log(width) +
         log_tilted((t * k - (dust ? 1 : 0)) * width, tilt * t, -(tilt * k * width));
}

// Among those found, the share that passes the stretch cut. x1 is weakly tied to y, so among them
// it is Gaussian to third order in the correlation, and exactly so far beyond the curve.
// The cut then acts as a Gaussian factor in x1 would, which this applies to y and c. Taking the cut
// before the curve instead would underrate w without limit where the curve drags x1 into the range.
Formula log_stretch_share(Reported& reported, const CurveFormulas& curve, const Interval& range) {
  constexpr double kStep = 0.05;  // mag
  const auto fainter_by = [&](double step) {
    Reported moved = reported;
    if (step != 0) moved.mean[0] += step;
    return log_uncut_share(moved, curve);
  };
  auto& [mean, covariance, tail, colour] = reported;
  const Formula rise = fainter_by(kStep) - fainter_by(0);
  const Formula fall = fainter_by(0) - fainter_by(-kStep);
  const Formula with_y = covariance[1];
  const Formula with_c = covariance[4];
  const Formula drag = with_y * (rise + fall) * (0.5 / kStep);
  const Formula scale =
      1 / sqrt(covariance[3] + with_y * with_y * (rise - fall) * (1 / (kStep * kStep)));

  const Formula low = (range.lower - mean[1] - drag) * scale;
  const Formula high = (range.upper - mean[1] - drag) * scale;
  const Formula share = exp(log_cdf(high)) - exp(log_cdf(low)) + kLeastShare;
  const Formula at_low = exp(log_phi(low)) / share;
  const Formula at_high = exp(log_phi(high)) / share;
  const Formula trust = share / (share + 1000 * kLeastShare);  // the floor spoils the moments
  const Formula shift = trust * (at_low - at_high);
  const Formula widening =
      trust * (low * at_low - high * at_high - (at_low - at_high) * (at_low - at_high));

  // The factor's precision, and its logarithm's slope at the population's mean.
  const Formula precision = -widening / (1 + widening) * (scale * scale);
  const Formula slope = shift * scale / (1 + widening) + precision * drag;
  const Formula gain = 1 / (1 + precision * covariance[3]);
  mean[0] += with_y * (gain * slope);
  mean[2] += with_c * (gain * slope);
  covariance[0] += -(with_y * (with_y * (gain * precision)));
  covariance[2] += -(with_c * (with_y * (gain * precision)));
  covariance[5] += -(with_c * (with_c * (gain * precision)));
  return log(share);
}

// Among those found, the share that is bluer than `limit`. For Gaussians, and for dust unless the
// curve is skew.
Formula share_bluer_than(double limit, const Reported& reported, const CurveFormulas& curve) {
  Formula mean = reported.mean[2];
  Formula variance = reported.covariance[5];
  if (curve.curve == Curve::none) {
    const Formula scale = 1 / sqrt(variance);
    const Formula h = (limit - mean) * scale;
    if (reported.colour == Colour::normal) return exp(log_cdf(h));
    return exp(special(Operation::log_dust_cdf, {h, reported.tail[2] * scale}));
  }
  // Being found is now that a standard normal lies below t. This is its covariance with c.
  auto [inverse_omega, t, k, tilt] = Scaled(reported, curve);
  Formula together = reported.covariance[2] * inverse_omega;
  Formula log_found = log_uncut_share(reported, curve);
  if (curve.curve == Curve::skew_normal) {
    mean += together * t;
    variance += -(together * together);
    together = tilt * together;
    t = tilt * t;
    log_found = log_cdf(t);
  }
  const Formula scale = 1 / sqrt(variance);
  const Formula h = (limit - mean) * scale;
  const Formula rho = together * scale;
  const Formula stretch = 1 / sqrt(1 - rho * rho);
  const Formula gaussian =
      exp(log_phi(h) + log_tilted(h, (t - rho * h) * stretch, rho * stretch) - log_found);
  if (reported.colour == Colour::normal) return gaussian;

  // By parts: what the dust carries across the first of two bounds, while within the second.
  const auto carried = [&](const Formula& first, const Formula& first_tail, const Formula& second,
                           const Formula& second_tail) {
    const Formula v = 1 / sqrt(first_tail * first_tail + kTiny);
    return first_tail * v *
           exp(log_phi(first) - log_found +
               log_tilted((first * first_tail - 1) * v, (second - rho * first) * stretch,
                          (rho * first_tail - second_tail) * v * stretch));
  };
  const Formula reddening = reported.tail[2] * scale;
  return gaussian - carried(t, k, h, reddening) - carried(h, reddening, t, k);
}

// The tail, held at this depth and widened by this variance.
Reported at_depth(const Reported& reported, const Formula& depth, const Formula& variance) {
  Reported part{reported.mean, reported.covariance, {}, Colour::normal};
  for (int k = 0; k < 3; ++k) part.mean[k] += depth * reported.tail[k];
  for (int k = 0; k < 6; ++k)
    part.covariance[k] += variance * (reported.tail[kUpper[k][0]] * reported.tail[kUpper[k][1]]);
  return part;
}

// Far beyond the curve only the start of the tail is found. The parts shrink to that by this
// factor, or else their wings at negative depths would take over.
Formula shrinkage(const Reported& reported, const CurveFormulas& curve) {
  if (curve.curve == Curve::none) return 1;
  constexpr double kDepth = 0.1;
  const Formula loss = log_uncut_share(at_depth(reported, 0, 0), curve) -
                       log_uncut_share(at_depth(reported, kDepth, 0), curve);
  return 1 / (1 + std::numbers::ln2 + log_mixture(0, loss * (1 / kDepth) - 2, 0.5));
}

Formula log_share_by_parts(const Reported& reported, std::span<const TailPart> parts,
                           const CurveFormulas& curve, const SelectionSettings& cuts) {
  // The tail's density is the shrunken one's times e^(b u + a u^2 / 2), with u = depth / scale.
  const Formula scale = shrinkage(reported, curve);
  const bool dust = reported.colour == Colour::dust;
  const Formula a = dust ? 0 : 1 - scale * scale;
  const Formula b = dust ? 1 - scale : 0;
  std::vector<std::pair<Formula, Formula>> found;
  std::vector<std::pair<Formula, Formula>> kept;
  for (const auto& [weight, mean, sd] : parts) {
    const double variance = sd * sd;
    const Formula gain = 1 / (1 - a * variance);
    const Formula log_factor =
        0.5 * log(gain) + gain * (a * (0.5 * mean * mean) + b * (mean + b * (0.5 * variance)));
    const Reported part =
        at_depth(reported, scale * gain * (mean + b * variance), scale * scale * gain * variance);
    found.emplace_back(weight, log_factor + log_uncut_share(part, curve));
    kept.emplace_back(weight, log_factor + log_found_share(part, curve, cuts));
  }
  // The mixture supplies only a ratio, in which most of its error cancels.
  return log_uncut_share(reported, curve) + log_weighted_sum(kept) - log_weighted_sum(found);
}

}  // namespace

Formula log_weighted_sum(std::span<const std::pair<Formula, Formula>> terms) {
  auto [so_far, sum] = terms[0];
  for (std::size_t k = 1; k < terms.size(); ++k) {
    const auto& [weight, term] = terms[k];
    so_far = k + 1 < terms.size() ? so_far + weight : 1;
    sum = log_mixture(sum, term, weight / so_far);
  }
  return sum;
}

Formula log_efficiency(const CurveFormulas& curve, const Formula& magnitude) {
  if (curve.curve == Curve::none) return 0;
  const Formula v = (magnitude - curve.cut) / curve.width;
  if (curve.curve == Curve::cdf) return log_cdf(-v);

  return log(2 / curve.width) + log_phi(v) + log_cdf(curve.shape * v);
}

Formula log_found_share(const Reported& reported, const CurveFormulas& curve,
                        const SelectionSettings& cuts) {
  if (!cuts.has_cuts()) return log_uncut_share(reported, curve);
  if (reported.colour == Colour::skew_normal)
    return log_share_by_parts(reported, kSkewParts, curve, cuts);
  if (reported.colour == Colour::dust && curve.curve == Curve::skew_normal)
    return log_share_by_parts(reported, kDustParts, curve, cuts);

  Reported kept = reported;
  Formula result = log_uncut_share(reported, curve);
  if (cuts.stretch_range.bounded()) result += log_stretch_share(kept, curve, cuts.stretch_range);
  if (!cuts.colour_range.bounded()) return result;
  return result + log(share_bluer_than(cuts.colour_range.upper, kept, curve) -
                      share_bluer_than(cuts.colour_range.lower, kept, curve) + kLeastShare);
}

}  // namespace candlefit::supernovae
