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
using Pack = hn::Vec<Tag>;
inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(Tag()));

HWY_INLINE Pack all(double value) { return hn::Set(Tag(), value); }
HWY_INLINE Pack load(const double& first) { return hn::Load(Tag(), &first); }
HWY_INLINE void store(Pack value, double& first) { hn::Store(value, Tag(), &first); }
HWY_INLINE void add_to(double& first, Pack value) { store(load(first) + value, first); }
HWY_INLINE void add_to(LaneSum& sum, Pack value) { add_to(sum.lanes[0], value); }

// e^x for x <= 0.
HWY_INLINE Pack decay(Pack x) { return hn::Exp(Tag(), hn::Max(x, all(-700))); }

// Phi(t) = factor * e^exponent, where the factor is never near underflow. Callers multiply
// factors together and take one logarithm for many of them.
struct NormalCdf {
  Pack factor;
  Pack exponent;
  Pack log_slope;  // d ln Phi / dt
};

// Relative error below 1e-11 for every t.
HWY_INLINE NormalCdf normal_cdf_parts(Pack t) {
  // (a + 4) e^(a^2/2) Phi(-a) for a >= 0, in powers of y = (a - 4) / (a + 4): the polynomial
  // through the 16 Chebyshev points of the first kind.
  static constexpr std::array<double, 16> kTail = {
      0.7552851304135332,      -0.6078966419689603,     0.38713740102709787,
      -0.18652185833536342,    0.060396568808023667,    -0.007540181030221511,
      -0.003479642112152336,   0.001630754237192824,    0.00013313598734655257,
      -0.00023083781907626765, -1.4228641463510025e-06, 3.4579004646821355e-05,
      4.8952975768111106e-08,  -5.215502183456761e-06,  -8.001348046748187e-08,
      5.416172117238435e-07};
  const Pack a = hn::Abs(t);
  const Pack shrink = all(1) / (a + all(4));
  const Pack y = all(1) - all(8) * shrink;
  const Pack y2 = y * y;
  Pack even = all(kTail[14]);
  Pack odd = all(kTail[15]);
  HWY_UNROLL(7)
  for (int power = 12; power >= 0; power -= 2) {
    even = even * y2 + all(kTail[power]);
    odd = odd * y2 + all(kTail[power + 1]);
  }
  const Pack scaled_tail = (odd * y + even) * shrink;
  const Pack exponent = all(-0.5) * t * t;
  const Pack gaussian = decay(exponent);
  const auto negative = t < all(0);
  const Pack factor = hn::IfThenElse(negative, scaled_tail, all(1) - gaussian * scaled_tail);
  const Pack density = all(kInverseSqrtTwoPi) * hn::IfThenElse(negative, all(1), gaussian);
  return {factor, hn::IfThenElseZero(negative, exponent), density / factor};
}

// A sum of logarithms, kept as a product whose binary exponent is moved out at every step.
// Terms must be positive and within 1e+-300.
struct LogSum {
  using BitsTag = hn::RebindToUnsigned<Tag>;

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

}  // namespace candlefit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
