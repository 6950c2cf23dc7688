#include "probes/supernovae/efficiency/blurred_curve.h"

#include "numerics/normal.h"

namespace candlefit::supernovae {
namespace {

struct LogCdfWithSlope {
  double value, slope;

  explicit LogCdfWithSlope(double x) {
    if (x > -35) {
      const double cdf = normal_cdf(x);
      value = std::log(cdf);
      slope = normal_density(x) / cdf;
    } else {  // Laplace's continued fraction, where the CDF would underflow
      slope = -x + 1 / (-x + 2 / (-x + 3 / -x));
      value = normal_log_density(x) - std::log(slope);
    }
  }
};

double blurred_variance(const BlurredCurve& c) { return square(c.width) + c.noise_variance; }

double skew_variance(const BlurredCurve& c) {
  return blurred_variance(c) + square(c.shape) * c.noise_variance;
}

// The skew-normal's factor is Phi(skew_rate * t).
double skew_rate(const BlurredCurve& c) { return -c.shape * c.width / std::sqrt(skew_variance(c)); }

}  // namespace

BlurredCurve::Value BlurredCurve::at(double magnitude) const {
  const double variance = blurred_variance(*this);
  const double spread = std::sqrt(variance);
  const double t = (cut - magnitude) / spread;
  if (curve == Curve::cdf) {
    const LogCdfWithSlope cdf(t);
    const double by_variance = -cdf.slope * t / (2 * variance);
    return {cdf.value, {cdf.slope / spread, 2 * width * by_variance, 0, by_variance}};
  }
  const double wider = skew_variance(*this);
  const double root = std::sqrt(wider);
  const double rate = skew_rate(*this);
  const LogCdfWithSlope cdf(rate * t);
  const double by_t = cdf.slope * rate - t;
  const double by_rate = cdf.slope * t;
  const double by_variance = -(1 + by_t * t) / (2 * variance);
  return {std::log(2 / spread) + normal_log_density(t) + cdf.value,
          {by_t / spread, 2 * width * by_variance - by_rate * (shape / root + rate * width / wider),
           -by_rate * (width / root + rate * shape * noise_variance / wider),
           by_variance - by_rate * rate * (1 + square(shape)) / (2 * wider)}};
}

double BlurredCurve::summit() const {
  const double spread = std::sqrt(blurred_variance(*this));
  if (curve == Curve::cdf) return cut - 40 * spread;
  double bright = cut - spread;
  double faint = cut + spread;
  for (int halving = 0; halving < 40; ++halving) {
    const double middle = 0.5 * (bright + faint);
    (at(middle).slopes[0] < 0 ? bright : faint) = middle;
  }
  return bright;
}

double BlurredCurve::scale() const {
  const double steepness = curve == Curve::cdf ? 1 : std::max(1.0, std::abs(skew_rate(*this)));
  return std::sqrt(blurred_variance(*this) / steepness);
}

}  // namespace candlefit::supernovae
