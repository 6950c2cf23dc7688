// With x = ln(1 + z), the comoving distance is (c / H0) x G(x), where G is the mean of (1 + z) / E
// over [0, x]. The series is that of 5 log10 G, which is smooth and vanishes at z = 0.
#include "cosmology/distance_expansion.h"

#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/special_functions/chebyshev.hpp>

namespace candlefit {
namespace {

using std::numbers::pi;

// E^2 vanishes at Im x = pi / (3 |w|), which sets how fast the series converges.
int terms_needed(const Cosmology& cosmology, const Parameters& parameters, double span) {
  double steepest = 1;
  if (cosmology.equation_of_state) {
    const Interval& support = parameters[*cosmology.equation_of_state].prior.support();
    steepest = std::clamp(std::max(-support.lower, support.upper), 1.0, 5.0);
  }
  const double decay_per_term = std::asinh(2 * pi / (3 * steepest * span));
  const int terms = static_cast<int>(std::ceil(18 / decay_per_term + 0.5));
  return std::clamp(terms, 6, DistanceExpansion::kMaxTerms);
}

}  // namespace

DistanceExpansion::DistanceExpansion(const Cosmology& cosmology, const Parameters& parameters,
                                     double max_redshift)
    : cosmology_(cosmology), span_(std::log1p(max_redshift)) {
  const int count = terms_needed(cosmology, parameters, span_);
  log_stretch_.resize(count);
  Matrix to_series(count, count);
  Matrix mean_of_term(count, count);
  for (int j = 0; j < count; ++j) {
    const double angle = pi * (j + 0.5) / count;
    const double point = std::cos(angle);
    log_stretch_[j] = 0.5 * span_ * (point + 1);
    for (int k = 0; k < count; ++k) {
      to_series(k, j) = (k == 0 ? 1.0 : 2.0) * std::cos(k * angle) / count;
      const auto term = [k](double t) { return boost::math::chebyshev_t(k, t); };
      mean_of_term(j, k) =  // exact up to degree 49
          boost::math::quadrature::gauss<double, 25>::integrate(term, -1.0, point) / (point + 1);
    }
  }
  stretch_ = log_stretch_.array().exp();
  running_mean_ = mean_of_term * to_series;
  to_magnitude_series_ = kMagnitudesPerLog * to_series;
}

double DistanceExpansion::baseline(double redshift, double helio_redshift) {
  const double megaparsecs = kSpeedOfLight / kFiducialH0 * std::log1p(redshift);
  return 5 * std::log10((1 + helio_redshift) * megaparsecs) + 25;
}

double DistanceExpansion::abscissa(double redshift) const {
  return 2 * std::log1p(redshift) / span_ - 1;
}

DistanceExpansion::State DistanceExpansion::expand(const Vector& values) const {
  const double matter = values[cosmology_.matter];
  State state;
  state.dark = ((1 + 3 * cosmology_.w(values)) * log_stretch_).array().exp();
  state.inverse_rate = (matter * stretch_ + (1 - matter) * state.dark).cwiseSqrt().cwiseInverse();
  state.mean_inverse_rate.noalias() = running_mean_ * state.inverse_rate;
  state.coefficients.noalias() =
      to_magnitude_series_ * Series(state.mean_inverse_rate.array().log());
  return state;
}

void DistanceExpansion::pull_back(const Vector& values, const State& state,
                                  const Eigen::Ref<const Vector>& coefficient_gradient,
                                  Vector& gradient) const {
  Series mean_gradient;
  mean_gradient.noalias() = to_magnitude_series_.transpose() * coefficient_gradient;
  mean_gradient.array() /= state.mean_inverse_rate.array();
  Series density_gradient;  // with respect to (E / (1 + z))^2
  density_gradient.noalias() = running_mean_.transpose() * mean_gradient;
  density_gradient.array() *= -0.5 * state.inverse_rate.array().cube();

  gradient[cosmology_.matter] += density_gradient.dot(stretch_ - state.dark);
  if (cosmology_.equation_of_state) {
    gradient[*cosmology_.equation_of_state] +=
        3 * (1 - values[cosmology_.matter]) *
        density_gradient.dot(log_stretch_.cwiseProduct(state.dark));
  }
}

double DistanceExpansion::series(const State& state, double abscissa) {
  // Boost's convention halves the first coefficient.
  return 0.5 * state.coefficients[0] +
         boost::math::chebyshev_clenshaw_recurrence(state.coefficients.data(),
                                                    state.coefficients.size(), abscissa);
}

}  // namespace candlefit
