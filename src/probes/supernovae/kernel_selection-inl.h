// The two selection factors of the likelihood, S(y) and 1 / w, with their derivatives.
#if defined(CANDLEFIT_SUPERNOVAE_KERNEL_SELECTION_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef CANDLEFIT_SUPERNOVAE_KERNEL_SELECTION_INL_H_
#undef CANDLEFIT_SUPERNOVAE_KERNEL_SELECTION_INL_H_
#else
#define CANDLEFIT_SUPERNOVAE_KERNEL_SELECTION_INL_H_
#endif

#include "numerics/vector_math-inl.h"
#include "probes/supernovae/curve.h"

HWY_BEFORE_NAMESPACE();
namespace candlefit::supernovae::HWY_NAMESPACE {

using namespace candlefit::HWY_NAMESPACE;

struct CurveParameters {
  Pack cut, width, inverse_width, shape;

  static HWY_INLINE CurveParameters at(const double* slots) {
    return {all(slots[0]), all(slots[1]), all(1 / slots[1]), all(slots[2])};
  }
};

// A probability as factor * e^exponent, and the derivatives of its logarithm.
struct Found {
  Pack factor, exponent;
  Pack by_cut, by_width, by_shape;
  Pack by_variance;
};

inline constexpr double kSkewNormalPeak = 2 * kInverseSqrtTwoPi;

// S(y), the chance of finding a supernova whose reported magnitude is y.
template <Curve kCurve>
HWY_INLINE Found efficiency(const CurveParameters& curve, Pack y) {
  const Pack v = (y - curve.cut) * curve.inverse_width;
  if constexpr (kCurve == Curve::cdf) {
    const NormalCdf phi = normal_cdf_parts(hn::Neg(v));
    const Pack by_cut = phi.log_slope * curve.inverse_width;
    return {phi.factor, phi.exponent, by_cut, by_cut * v, all(0), all(0)};
  } else {
    const NormalCdf phi = normal_cdf_parts(curve.shape * v);
    const Pack by_cut = (v - curve.shape * phi.log_slope) * curve.inverse_width;
    return {all(kSkewNormalPeak) * curve.inverse_width * phi.factor,
            phi.exponent - all(0.5) * v * v,
            by_cut,
            by_cut * v - curve.inverse_width,
            phi.log_slope * v,
            all(0)};
  }
}

// w, the mean of S(y) for y ~ N(mean, variance). Its derivative by the mean is -by_cut.
template <Curve kCurve>
HWY_INLINE Found found_share(const CurveParameters& curve, Pack mean, Pack variance) {
  const Pack omega2 = curve.width * curve.width + variance;
  const Pack inverse_omega = all(1) / hn::Sqrt(omega2);
  const Pack t = (curve.cut - mean) * inverse_omega;
  if constexpr (kCurve == Curve::cdf) {
    const NormalCdf phi = normal_cdf_parts(t);
    const Pack by_cut = phi.log_slope * inverse_omega;
    const Pack by_omega2 = all(-0.5) * by_cut * t * inverse_omega;
    return {phi.factor, phi.exponent, by_cut, all(2) * curve.width * by_omega2, all(0), by_omega2};
  } else {
    // w = (2 / omega) phi(t) Phi(b), with b = -shape width t kappa.
    const Pack shape2 = curve.shape * curve.shape;
    const Pack kappa = all(1) / hn::Sqrt(omega2 + shape2 * variance);
    const Pack b = hn::Neg(curve.shape * curve.width * t * kappa);
    const NormalCdf phi = normal_cdf_parts(b);
    const Pack tilt = phi.log_slope * kappa;
    const Pack by_t = hn::Neg(t + tilt * curve.shape * curve.width);
    const Pack by_root = all(-0.5) * tilt * b * kappa;  // by what is under kappa's root
    const Pack by_omega2 = by_root - all(0.5) * (all(1) + by_t * t) * inverse_omega * inverse_omega;
    return {all(kSkewNormalPeak) * inverse_omega * phi.factor,
            phi.exponent - all(0.5) * t * t,
            by_t * inverse_omega,
            all(2) * curve.width * by_omega2 - tilt * curve.shape * t,
            all(2) * curve.shape * variance * by_root - tilt * curve.width * t,
            by_omega2 + shape2 * by_root};
  }
}

}  // namespace candlefit::supernovae::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
