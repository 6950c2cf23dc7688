// Vector arithmetic for kernels. Like every -inl.h file, it is compiled once for each target.
#if defined(CANDLEFIT_NUMERICS_VECTOR_MATH_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef CANDLEFIT_NUMERICS_VECTOR_MATH_INL_H_
#undef CANDLEFIT_NUMERICS_VECTOR_MATH_INL_H_
#else
#define CANDLEFIT_NUMERICS_VECTOR_MATH_INL_H_
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <array>
#include <cstdint>

#include "numerics/constants.h"
#include "numerics/lane_sums.h"

HWY_BEFORE_NAMESPACE();
namespace candlefit::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// The build turns scalable targets off, so a vector has a size and can be a member of a struct.
using Tag = hn::CappedTag<double, kMaxLanes>;
using BitsTag = hn::RebindToUnsigned<Tag>;
using Pack = hn::Vec<Tag>;
inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(Tag()));

HWY_INLINE Pack all(double value) { return hn::Set(Tag(), value); }
HWY_INLINE Pack load(const double& first) { return hn::Load(Tag(), &first); }
HWY_INLINE void store(Pack value, double& first) { hn::Store(value, Tag(), &first); }
HWY_INLINE double sum_of_lanes(Pack value) { return hn::GetLane(hn::SumOfLanes(Tag(), value)); }
HWY_INLINE void add_to(double& first, Pack value) { store(load(first) + value, first); }
HWY_INLINE void add_to(LaneSum& sum, Pack value) { add_to(sum.lanes[0], value); }

// The polynomial with these coefficients, lowest power first. Its even and odd parts run side by
// side, which halves the latency.
template <std::size_t kCount>
HWY_INLINE Pack polynomial(const std::array<double, kCount>& coefficients, Pack x) {
  static_assert(kCount % 2 == 0);
  const Pack x2 = x * x;
  Pack even = all(coefficients[kCount - 2]);
  Pack odd = all(coefficients[kCount - 1]);
  for (int power = int{kCount} - 4; power >= 0; power -= 2) {
    even = even * x2 + all(coefficients[power]);
    odd = odd * x2 + all(coefficients[power + 1]);
  }
  return odd * x + even;
}

// e^x for x <= 0, held at e^-700 below that. With no other range to serve, it is faster than
// Highway's Exp.
HWY_INLINE Pack decay(Pack x) {
  static constexpr auto kTaylor = [] {
    std::array<double, 12> terms{1};
    for (int k = 1; k < 12; ++k) terms[k] = terms[k - 1] / k;
    return terms;
  }();
  // Adding this rounds to a whole number n, and leaves the exponent field of 2^n in the low bits.
  const Pack rounder = all(0x1.8p52 + 1023);
  x = hn::Max(x, all(-700));
  const Pack shifted = x * all(std::numbers::log2e) + rounder;
  const Pack power = hn::BitCast(Tag(), hn::ShiftLeft<52>(hn::BitCast(BitsTag(), shifted)));
  return power * polynomial(kTaylor, x - (shifted - rounder) * all(std::numbers::ln2));
}

// e^(a^2/2) Phi(-a) for a >= 0, with a relative error below 1e-11.
HWY_INLINE Pack scaled_normal_tail(Pack a) {
  // Its product with a + 4, in powers of y = (a - 4) / (a + 4): the polynomial through the 16
  // Chebyshev points of the first kind.
  static constexpr std::array<double, 16> kTail = {
      0.7552851304135332,      -0.6078966419689603,     0.38713740102709787,
      -0.18652185833536342,    0.060396568808023667,    -0.007540181030221511,
      -0.003479642112152336,   0.001630754237192824,    0.00013313598734655257,
      -0.00023083781907626765, -1.4228641463510025e-06, 3.4579004646821355e-05,
      4.8952975768111106e-08,  -5.215502183456761e-06,  -8.001348046748187e-08,
      5.416172117238435e-07};
  const Pack shrink = all(1) / (a + all(4));
  return shrink * polynomial(kTail, all(1) - all(8) * shrink);
}

// Phi(t) = factor * e^exponent, where the factor is never near underflow. Callers multiply
// factors together and take one logarithm for many of them.
struct NormalCdf {
  Pack factor;
  Pack exponent;
  Pack log_slope;  // d ln Phi / dt

  // `tail` is scaled_normal_tail(|t|), and `gaussian` is e^(-t^2/2).
  static HWY_INLINE NormalCdf from(Pack t, Pack tail, Pack gaussian) {
    const auto negative = t < all(0);
    const Pack factor = hn::IfThenElse(negative, tail, all(1) - gaussian * tail);
    const Pack density = all(kInverseSqrtTwoPi) * hn::IfThenElse(negative, all(1), gaussian);
    return {factor, hn::IfThenElseZero(negative, all(-0.5) * t * t), density / factor};
  }

  static HWY_INLINE NormalCdf at(Pack t) {
    return from(t, scaled_normal_tail(hn::Abs(t)), decay(all(-0.5) * t * t));
  }
};

// The normal CDF of up to kSize values. Its two slow parts have a loop each: the processor
// overlaps several rounds of a short loop, which it cannot do for one long one.
template <int kSize>
struct NormalCdfBatch {
  alignas(64) std::array<double, kSize> arguments, tails, gaussians;

  // Call once the arguments are set, up to the end of the vector that holds the last.
  HWY_INLINE void prepare(int count) {
    for (int i = 0; i < count; i += kLanes) {
      store(scaled_normal_tail(hn::Abs(load(arguments[i]))), tails[i]);
    }
    for (int i = 0; i < count; i += kLanes) {
      const Pack t = load(arguments[i]);
      store(decay(all(-0.5) * t * t), gaussians[i]);
    }
  }

  [[nodiscard]] HWY_INLINE NormalCdf at(int i) const {
    return NormalCdf::from(load(arguments[i]), load(tails[i]), load(gaussians[i]));
  }
};

// A sum of logarithms, kept as a product whose binary exponent is moved out at every step.
// Terms must be positive and within 1e+-300.
struct LogSum {
  Pack mantissa;
  hn::Vec<BitsTag> binary_exponent;  // two's complement

  static HWY_INLINE LogSum empty() { return {all(1), hn::Zero(BitsTag())}; }

  HWY_INLINE void add_log_of(Pack term) {
    const BitsTag tag;
    const auto bits = hn::BitCast(tag, mantissa * term);
    const auto fraction = hn::And(bits, hn::Set(tag, (std::uint64_t{1} << 52U) - 1));
    binary_exponent = binary_exponent + hn::ShiftRight<52>(bits) - hn::Set(tag, 1023);
    mantissa = hn::Or(hn::BitCast(Tag(), fraction), all(1));
  }

  [[nodiscard]] HWY_INLINE Pack value() const {
    const auto whole = hn::BitCast(hn::RebindToSigned<Tag>(), binary_exponent);
    return hn::Log(Tag(), mantissa) + all(std::numbers::ln2) * hn::ConvertTo(Tag(), whole);
  }
};

// The logarithm of a product of likelihoods, each given as e^exponent / sqrt(squared_norm).
struct LikelihoodSum {
  Pack exponents;
  LogSum log_norms;

  static HWY_INLINE LikelihoodSum empty() { return {all(0), LogSum::empty()}; }

  // `present` is 1 in the lanes that count and 0 in the rest.
  HWY_INLINE void add(Pack present, Pack exponent, Pack squared_norm) {
    const Pack norm = hn::IfThenElse(present > all(0), squared_norm, all(1));
    // LogSum would turn a NaN or a negative number into a finite one.
    const auto sound = hn::And(norm > all(1e-300), norm < all(1e300));
    exponents = exponents + hn::IfThenElse(sound, present * exponent, all(kNaN));
    log_norms.add_log_of(norm);
  }

  [[nodiscard]] HWY_INLINE double total() const {
    return sum_of_lanes(exponents - all(0.5) * log_norms.value());
  }
};

}  // namespace candlefit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
