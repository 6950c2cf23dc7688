// The special functions of operation.h. Each returns its value and sets its slopes, and keeps its
// relative precision far into the tails. Whatever is not defined gives NaN.
#if defined(CANDLEFIT_NUMERICS_SPECIAL_FUNCTIONS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef CANDLEFIT_NUMERICS_SPECIAL_FUNCTIONS_INL_H_
#undef CANDLEFIT_NUMERICS_SPECIAL_FUNCTIONS_INL_H_
#else
#define CANDLEFIT_NUMERICS_SPECIAL_FUNCTIONS_INL_H_
#endif

#include <boost/math/quadrature/gauss.hpp>

#include "numerics/operation.h"
#include "numerics/symmetric-inl.h"

HWY_BEFORE_NAMESPACE();
namespace candlefit::HWY_NAMESPACE {

template <std::size_t kCount>
using Packs = std::array<Pack, kCount>;

// NaN unless x is a positive, normal number. Highway's own Log would give a finite one, and is
// slower.
HWY_INLINE Pack sound_log(Pack x) {
  // 2 atanh(s) / s, in powers of s^2.
  static constexpr std::array<double, 8> kSeries = {2.0,     2.0 / 3,  2.0 / 5,  2.0 / 7,
                                                    2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15};
  // x = 2^n m with m from sqrt(1/2) to sqrt(2). The bits of n + 1023 go under those of 2^52.
  const BitsTag tag;
  const auto field = hn::ShiftRight<52>(hn::BitCast(tag, x * all(std::numbers::sqrt2)));
  const Pack n = hn::Or(hn::BitCast(Tag(), field), all(0x1p52)) - all(0x1p52 + 1023);
  const Pack power = hn::BitCast(Tag(), hn::ShiftLeft<52>(field));
  const Pack s = (x - power) / (x + power);
  const Pack result = s * polynomial(kSeries, s * s) + n * all(std::numbers::ln2);
  return hn::IfThenElse(hn::And(x > all(1e-307), x < all(1e307)), result, all(kNaN));
}

// exponent + scale ln(argument). Callers take the logarithms in a loop of their own: the processor
// overlaps several rounds of a short loop, which it cannot do for one long one.
struct Logarithm {
  Pack exponent, argument;
  double scale = 1;
};

HWY_INLINE Pack sign_of(Pack x) { return hn::IfThenElse(x < all(0), all(-1), all(1)); }

// 1 - x M(x) over shrink^2, for x >= 0, where M is Mills's ratio Phi(-x) / phi(x) and shrink is
// 1 / (x + 4). It is made like scaled_normal_tail(), and has a relative error below 1e-11.
HWY_INLINE Pack scaled_mills_deficit(Pack shrink) {
  static constexpr std::array<double, 18> kDeficit = {
      3.4169899741153067,     -4.988360931373058,      4.3138515557336765,
      -2.475730901580519,     0.8514610084222639,      -0.061068924577387045,
      -0.08967045714291584,   0.030028797679175934,    0.008218458844989715,
      -0.005744402186647992,  -0.001012131990327073,   0.0010343121648249823,
      0.00019901173730996395, -0.00018366465523579536, -4.3010860339035416e-05,
      2.8421550027257262e-05, 5.591150281054748e-06,   -2.7070234327293627e-06};
  return polynomial(kDeficit, all(1) - all(8) * shrink);
}

HWY_INLINE Pack mills_deficit(Pack x) {
  const Pack shrink = all(1) / (x + all(4));
  return shrink * shrink * scaled_mills_deficit(shrink);
}

HWY_INLINE Logarithm log_mixture_of(const Packs<3>& in, Packs<3>& slopes) {
  const auto& [a, b, share] = in;
  const auto second_leads = b > a;
  const Pack lesser = decay(hn::Neg(hn::Abs(b - a)));
  const Pack first = hn::IfThenElse(second_leads, lesser, all(1));
  const Pack second = hn::IfThenElse(second_leads, all(1), lesser);
  const Pack total = (all(1) - share) * first + share * second;
  const Pack reciprocal = all(1) / total;
  slopes = {(all(1) - share) * first * reciprocal, share * second * reciprocal,
            (second - first) * reciprocal};
  return {hn::IfThenElse(second_leads, b, a) + all(0) * (b - a), total};  // keeps any NaN
}

HWY_INLINE Logarithm log_cdf_of(const Packs<1>& in, Packs<1>& slopes) {
  const NormalCdf phi = NormalCdf::at(in[0]);
  slopes[0] = phi.log_slope;
  return {phi.exponent, phi.factor};
}

// The mean is Phi(t) - s phi(t) M(x), with s the sign of k, v = 1 / |k| and x = v - s t. Every
// term is scaled by e^-top, the size of the largest.
HWY_INLINE Logarithm log_dust_cdf_of(const Packs<2>& in, Packs<2>& slopes) {
  const auto& [t, k] = in;
  const Pack s = sign_of(k);
  const Pack v = all(1) / (hn::Abs(k) + all(1e-100));
  const Pack x = v - s * t;
  const auto beyond = x < all(0);
  const Pack far_exponent = v * (all(0.5) * v - s * t);
  const Pack near_exponent = all(-0.5) * t * t;
  const Pack top =
      hn::IfThenElseZero(t < all(0), hn::IfThenElse(beyond, far_exponent, near_exponent));
  const Pack gaussian = decay(near_exponent - top);
  const Pack tail = gaussian * scaled_normal_tail(hn::Abs(t));
  const Pack near = gaussian * scaled_normal_tail(hn::Abs(x));
  const Pack lost = hn::IfThenElse(beyond, decay(hn::Min(far_exponent - top, all(0))) - near, near);
  const Pack mean = hn::IfThenElse(t < all(0), tail, all(1) - tail) - s * lost;
  const Pack density = all(kInverseSqrtTwoPi) * gaussian;
  const Pack scale = v / mean;
  slopes = {scale * lost, scale * v *
                              hn::IfThenElse(beyond, x * lost - density,
                                             hn::Neg(density) * mills_deficit(hn::Abs(x)))};
  return {top, mean};
}

// e^(R^2/2) times the probability of a wedge of a standard bivariate normal. Its tip is at the
// distance R = hypot(p, q) from the centre; one side points straight away from the centre, and the
// other makes the angle atan(p / q) with it. `quadrant` is that of the same wedge and its
// complement to a right angle together. The narrower of the two is the integral of 1 - x M(x),
// with x = R cos(angle), which is very smooth in the tangent of half the angle.
HWY_INLINE Pack scaled_wedge(Pack p, Pack q, Pack radius, Pack quadrant) {
  using Rule = boost::math::quadrature::gauss<double, 8>;
  const Pack reach = hn::Min(p, q) / (radius + hn::Max(p, q));
  Pack sum = all(0);
  for (std::size_t node = 0; node < Rule::abscissa().size(); ++node) {
    const Pack squared = all(square(Rule::abscissa()[node])) * reach * reach;
    const Pack reciprocal = all(1) / ((all(4) - radius) * squared + (all(4) + radius));
    const Pack shrink = (all(1) + squared) * reciprocal;
    sum = all(Rule::weights()[node]) * shrink * reciprocal * scaled_mills_deficit(shrink) + sum;
  }
  const Pack narrow = all(std::numbers::inv_pi) * reach * sum;
  return hn::IfThenElse(q < p, quadrant - narrow, narrow);
}

// The integral is P(U < h, V < k) / phi(h) for two correlated normals. Owen (1956) splits that into
// half planes and two wedges at the corner. Each is scaled by the largest that takes part.
HWY_INLINE Logarithm log_tilted_cdf_of(const Packs<3>& in, Packs<3>& slopes) {
  const Pack h = hn::IfThenElse(in[0] == all(0), all(-1e-100), in[0]);  // the corner needs an angle
  const Pack a = in[1];
  const Pack b = in[2];
  const Pack shrink = all(1) / hn::Sqrt(b * b + all(1));
  const Pack k = (b * h + a) * shrink;
  const Pack q = (h - b * a) * shrink;
  const Pack radius = hn::Sqrt(h * h + a * a);

  const Pack none = all(-1e300);
  const Packs<4> exponents = {
      hn::IfThenElse(hn::Or(h < all(0), k < all(0)), none, all(0.5) * h * h),
      hn::IfThenElse(a > all(0), all(0), none),
      hn::IfThenElse(q > all(0), all(0.5) * (q - a) * (q + a), none), all(-0.5) * a * a};
  const Pack top =
      hn::Max(hn::Max(exponents[0], exponents[1]), hn::Max(exponents[2], exponents[3]));
  const Pack corner = decay(exponents[3] - top);

  Pack total = decay(exponents[0] - top);
  const Packs<2> across = {h, k};
  const Packs<2> along = {a, q};
  Packs<2> edge;  // the scaled Phi(along)
  for (int side = 0; side < 2; ++side) {
    const Pack plane = decay(exponents[1 + side] - top);
    const Pack p = hn::Abs(across[side]);
    const Pack beside = scaled_normal_tail(p);
    const Pack ahead = scaled_normal_tail(hn::Abs(along[side]));
    const Pack turn = hn::IfThenElse(along[side] > all(0), hn::Neg(corner), corner);
    const Pack wedge = scaled_wedge(p, hn::Abs(along[side]), radius, beside * ahead);
    total = total - sign_of(across[side]) * (plane * beside + turn * wedge);
    edge[side] = turn * ahead + plane;
  }
  const Pack reciprocal = all(kInverseSqrtTwoPi) / total;
  const Pack by_a = edge[1] * shrink * reciprocal;
  slopes = {h + edge[0] * reciprocal + b * by_a, by_a,
            (q * by_a + all(kInverseSqrtTwoPi) * corner * shrink * reciprocal) * shrink};
  return {top + all(kLogSqrtTwoPi), total};
}

// Given r, E is a Gaussian with the precision p, cut off at zero, and the slopes are those of a
// Gaussian density averaged over it.
template <Operation kOperation, std::size_t kCount>
HWY_INLINE Logarithm log_gaussian_of(const Packs<kCount>& in, Packs<kCount>& slopes) {
  const Triple r = {in[0], in[1], in[2]};
  Pack squared_norm;
  const Symmetric inverse = invert({in[3], in[4], in[5], in[6], in[7], in[8]}, squared_norm);
  Triple pull = multiply(inverse, r);
  Pack exponent = all(-0.5) * dot(r, pull) - all(3 * kLogSqrtTwoPi);
  Symmetric spread = inverse;
  if constexpr (kOperation != Operation::log_gaussian) {
    constexpr bool kDust = kOperation == Operation::log_dust_gaussian;
    const Triple d = {in[9], in[10], in[11]};
    const Triple lever = multiply(inverse, d);
    const Pack p = dot(d, lever) + all(kDust ? 1e-100 : 1);
    const Pack width = all(1) / hn::Sqrt(p);
    const Pack x = (all(kDust ? 1 : 0) - dot(d, pull)) * width;
    const NormalCdf phi = NormalCdf::at(hn::Neg(x));
    const Pack excess =
        phi.log_slope * hn::IfThenElse(x > all(0), mills_deficit(hn::Abs(x)), all(1)) -
        hn::Min(x, all(0));
    const Pack mean = excess * width;
    const Pack variance = (all(1) - excess * phi.log_slope) * width * width;
    exponent = exponent + hn::IfThenZeroElse(x > all(0), all(0.5) * x * x) +
               all(kDust ? kLogSqrtTwoPi : std::numbers::ln2);
    squared_norm = squared_norm * p / (phi.factor * phi.factor);
    for (int k = 0; k < 3; ++k) {
      pull[k] = pull[k] - mean * lever[k];
      slopes[9 + k] = mean * pull[k] - variance * lever[k];
    }
    for (int k = 0; k < 6; ++k)
      spread[k] = spread[k] - variance * lever[kUpper[k][0]] * lever[kUpper[k][1]];
  }
  for (int k = 0; k < 3; ++k) slopes[k] = hn::Neg(pull[k]);
  for (int k = 0; k < 6; ++k) {
    const auto [row, column] = kUpper[k];
    slopes[3 + k] = all(row == column ? 0.5 : 1) * (pull[row] * pull[column] - spread[k]);
  }
  return {exponent, squared_norm, -0.5};
}

}  // namespace candlefit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
