// The probability of a half-open rectangle under a standard bivariate normal distribution.
#if defined(CANDLEFIT_NUMERICS_BIVARIATE_NORMAL_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef CANDLEFIT_NUMERICS_BIVARIATE_NORMAL_INL_H_
#undef CANDLEFIT_NUMERICS_BIVARIATE_NORMAL_INL_H_
#else
#define CANDLEFIT_NUMERICS_BIVARIATE_NORMAL_INL_H_
#endif

#include <boost/math/quadrature/gauss.hpp>

#include "numerics/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace candlefit::HWY_NAMESPACE {

struct Normal {
  Pack cdf, density;

  static HWY_INLINE Normal at(Pack t) {
    const Pack gaussian = decay(all(-0.5) * t * t);
    const Pack tail = gaussian * scaled_normal_tail(hn::Abs(t));
    return {hn::IfThenElse(t < all(0), tail, all(1) - tail), all(kInverseSqrtTwoPi) * gaussian};
  }
};

// P(lower < U < upper, Y < top), where U and Y have the correlation rho, and its derivatives. The
// absolute error is below 1e-9 for |rho| < 0.99, and 1e-6 for |rho| < 0.999.
struct Rectangle {
  Pack value, by_lower, by_upper, by_top, by_rho;

  // Without the bound on Y, and without those on U.
  static HWY_INLINE Rectangle strip(Pack lower, Pack upper) {
    const Normal low = Normal::at(lower);
    const Normal high = Normal::at(upper);
    return {high.cdf - low.cdf, hn::Neg(low.density), high.density, all(0), all(0)};
  }
  static HWY_INLINE Rectangle half_plane(Pack top) {
    const Normal y = Normal::at(top);
    return {y.cdf, all(0), all(0), y.density, all(0)};
  }

  static HWY_NOINLINE Rectangle at(Pack lower, Pack upper, Pack top, Pack rho) {
    const Rectangle u = strip(lower, upper);
    const Normal y = Normal::at(top);
    const Pack stretch = all(1) / hn::Sqrt(all(1) - rho * rho);
    const Rectangle at_top = strip((lower - rho * top) * stretch, (upper - rho * top) * stretch);
    return {u.value * y.cdf + excess(lower, upper, top, rho),
            u.by_lower * Normal::at((top - rho * lower) * stretch).cdf,
            u.by_upper * Normal::at((top - rho * upper) * stretch).cdf, y.density * at_top.value,
            y.density * (at_top.by_upper + at_top.by_lower) * stretch};
  }

 private:
  // What the correlation adds. By Plackett's identity it is the integral over r, from 0 to rho, of
  // the density at the two corners. That is smooth in z = atanh r, even as r nears 1.
  static HWY_INLINE Pack excess(Pack lower, Pack upper, Pack top, Pack rho) {
    using Rule = boost::math::quadrature::gauss<double, 20>;
    const Pack size = hn::Abs(rho);
    const Pack half_reach = all(0.25) * hn::Log(Tag(), (all(1) + size) / (all(1) - size));
    const Pack sign = hn::IfThenElse(rho < all(0), all(-1), all(1));
    const std::array<Pack, 2> corners = {lower, upper};
    Pack sum = all(0);
    for (std::size_t node = 0; node < 2 * Rule::abscissa().size(); ++node) {
      const double place = 1 + (node % 2 == 0 ? 1 : -1) * Rule::abscissa()[node / 2];
      const Pack e = decay(all(-place) * half_reach);  // e^-z
      const Pack plus = all(1) + e * e;
      const Pack reciprocal = all(1) / (plus * e * e);
      std::array<Pack, 2> density;
      for (int k = 0; k < 2; ++k) {
        const Pack apart = corners[k] - sign * top;
        const Pack together = corners[k] + sign * top;
        density[k] =
            decay(all(-0.125) * plus * (apart * apart * plus * reciprocal + together * together));
      }
      const Pack half_sech = e * e * e * reciprocal;
      sum = all(Rule::weights()[node / 2]) * half_sech * (density[1] - density[0]) + sum;
    }
    return sign * half_reach * sum * all(std::numbers::inv_pi);
  }
};

}  // namespace candlefit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
