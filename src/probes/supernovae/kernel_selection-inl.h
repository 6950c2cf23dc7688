// The two selection factors of the likelihood, S(y) and 1 / w, with their derivatives.
#if defined(CANDLEFIT_SUPERNOVAE_KERNEL_SELECTION_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef CANDLEFIT_SUPERNOVAE_KERNEL_SELECTION_INL_H_
#undef CANDLEFIT_SUPERNOVAE_KERNEL_SELECTION_INL_H_
#else
#define CANDLEFIT_SUPERNOVAE_KERNEL_SELECTION_INL_H_
#endif

#include "numerics/vector_math-inl.h"
#include "probes/supernovae/kernel.h"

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
class Efficiency {
 public:
  HWY_INLINE Efficiency(const CurveParameters& curve, const Column& y, int count)
      : curve_(curve), y_(y) {
    const Pack slope = kCurve == Curve::cdf ? all(-1) : curve.shape;
    for (int i = 0; i < count; i += kLanes) store(slope * scaled(i), cdf_.arguments[i]);
    cdf_.prepare(count);
  }

  [[nodiscard]] HWY_INLINE Found at(int i) const {
    const Pack v = scaled(i);
    const NormalCdf phi = cdf_.at(i);
    if constexpr (kCurve == Curve::cdf) {
      const Pack by_cut = phi.log_slope * curve_.inverse_width;
      return {phi.factor, phi.exponent, by_cut, by_cut * v, all(0), all(0)};
    } else {
      const Pack by_cut = (v - curve_.shape * phi.log_slope) * curve_.inverse_width;
      return {all(kSkewNormalPeak) * curve_.inverse_width * phi.factor,
              phi.exponent - all(0.5) * v * v,
              by_cut,
              by_cut * v - curve_.inverse_width,
              phi.log_slope * v,
              all(0)};
    }
  }

 private:
  [[nodiscard]] HWY_INLINE Pack scaled(int i) const {
    return (load(y_[i]) - curve_.cut) * curve_.inverse_width;
  }

  NormalCdfBatch<kTileSize> cdf_;
  CurveParameters curve_;
  const Column& y_;
};

// w, the mean of S(y) for y ~ N(mean, variance). Its derivative by the mean is -by_cut.
//   cdf:          w = Phi(t),                     t = (cut - mean) / omega
//   skew_normal:  w = (2 / omega) phi(t) Phi(b),  b = -shape width t kappa
// where omega^2 = width^2 + variance and kappa^-2 = omega^2 + shape^2 variance.
template <Curve kCurve>
class FoundShare {
 public:
  HWY_INLINE FoundShare(const CurveParameters& curve, const Column& mean, const Column& variance,
                        int count)
      : curve_(curve), mean_(mean), variance_(variance) {
    for (int i = 0; i < count; i += kLanes) {
      const Pack omega2 = curve.width * curve.width + load(variance[i]);
      store(all(1) / hn::Sqrt(omega2), inverse_omega_[i]);
      Pack argument = scaled(i);
      if constexpr (kCurve == Curve::skew_normal) {
        const Pack kappa =
            all(1) / hn::Sqrt(omega2 + curve.shape * curve.shape * load(variance[i]));
        store(kappa, kappa_[i]);
        argument = hn::Neg(curve.shape * curve.width * argument * kappa);
      }
      store(argument, cdf_.arguments[i]);
    }
    cdf_.prepare(count);
  }

  [[nodiscard]] HWY_INLINE Found at(int i) const {
    const auto& [cut, width, inverse_width, shape] = curve_;
    const Pack inverse_omega = load(inverse_omega_[i]);
    const NormalCdf phi = cdf_.at(i);
    if constexpr (kCurve == Curve::cdf) {
      const Pack by_cut = phi.log_slope * inverse_omega;
      const Pack by_omega2 = all(-0.5) * by_cut * load(cdf_.arguments[i]) * inverse_omega;
      return {phi.factor, phi.exponent, by_cut, all(2) * width * by_omega2, all(0), by_omega2};
    } else {
      const Pack t = scaled(i);
      const Pack tilt = phi.log_slope * load(kappa_[i]);
      const Pack by_t = hn::Neg(t + tilt * shape * width);
      // By kappa^-2, and then by omega^2 through omega, t and kappa.
      const Pack by_root = all(-0.5) * tilt * load(cdf_.arguments[i]) * load(kappa_[i]);
      const Pack by_omega2 =
          by_root - all(0.5) * (all(1) + by_t * t) * inverse_omega * inverse_omega;
      return {all(kSkewNormalPeak) * inverse_omega * phi.factor,
              phi.exponent - all(0.5) * t * t,
              by_t * inverse_omega,
              all(2) * width * by_omega2 - tilt * shape * t,
              all(2) * shape * load(variance_[i]) * by_root - tilt * width * t,
              by_omega2 + shape * shape * by_root};
    }
  }

 private:
  [[nodiscard]] HWY_INLINE Pack scaled(int i) const {
    return (curve_.cut - load(mean_[i])) * load(inverse_omega_[i]);
  }

  NormalCdfBatch<kTileSize> cdf_;
  Column inverse_omega_, kappa_;
  CurveParameters curve_;
  const Column& mean_;
  const Column& variance_;
};

}  // namespace candlefit::supernovae::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
