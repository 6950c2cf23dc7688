// With x = ln(1 + z), the comoving distance is (c / H0) x G(x), where G is the mean of (1 + z) / E
// over [0, x]. The series is that of 5 log10 G, which is smooth and vanishes at z = 0.
#include "cosmology/distance_expansion.h"

#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/special_functions/chebyshev.hpp>

#include "cosmology/background.h"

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
  // Closed models near a bounce, and a cosmographic series near a zero, are as sharp as these.
  if (cosmology.curvature || cosmology.deceleration) steepest = std::max(steepest + 1, 3.0);
  if (cosmology.evolution) steepest += 1.5;
  const double decay_per_term = std::asinh(2 * pi / (3 * steepest * span));
  const int terms = static_cast<int>(std::ceil(18 / decay_per_term + 0.5));
  return std::clamp(terms, 6, DistanceExpansion::kMaxTerms);
}

}  // namespace

DistanceExpansion::DistanceExpansion(const Cosmology& cosmology, const Parameters& parameters,
                                     double max_redshift)
    : cosmology_(cosmology),
      span_(std::log1p(
          std::max(max_redshift, cosmology.nodes.empty() ? 0 : cosmology.nodes.back()))) {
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
  terms_ = count;
  if (cosmology.nodes.empty()) return;
  // The terms are 1, the fiducial series, and a spline for each node after the first.
  spline_.emplace(cosmology.nodes);
  terms_ = 2 + static_cast<int>(cosmology.departures.size());
  expand_flat(kFiducialMatter, -1, fiducial_);
}

double DistanceExpansion::baseline(double redshift, double helio_redshift) {
  const double megaparsecs = kSpeedOfLight / kFiducialH0 * std::log1p(redshift);
  return 5 * std::log10((1 + helio_redshift) * megaparsecs) + 25;
}

double DistanceExpansion::abscissa(double redshift) const {
  return 2 * std::log1p(redshift) / span_ - 1;
}

Vector DistanceExpansion::basis(double redshift) const {
  const double t = abscissa(redshift);
  Vector terms(terms_);
  if (spline_) {
    terms << 1, series(fiducial_, t), spline_->weights(redshift).tail(terms_ - 2);
    return terms;
  }
  terms.head<2>() << 1, t;
  for (int k = 2; k < terms_; ++k) terms[k] = 2 * t * terms[k - 1] - terms[k - 2];
  return terms;
}

void DistanceExpansion::expand_flat(double matter, double w, State& state) const {
  state.dark = ((1 + 3 * w) * log_stretch_).array().exp();
  state.inverse_rate = (matter * stretch_ + (1 - matter) * state.dark).cwiseSqrt().cwiseInverse();
  state.mean_inverse_rate.noalias() = running_mean_ * state.inverse_rate;
  state.coefficients.noalias() =
      to_magnitude_series_ * Series(state.mean_inverse_rate.array().log());
}

void DistanceExpansion::expand_physical(const Vector& values, State& state) const {
  const Background background(cosmology_, values);
  Eigen::Matrix<double, 4, Eigen::Dynamic, 0, 4, kMaxTerms> horizons(4, terms_);
  Series inverse_rate(terms_);
  for (int j = 0; j < terms_; ++j) {
    const Background::Dual horizon = background.horizon(log_stretch_[j]);
    inverse_rate[j] = horizon.value();
    horizons.col(j) = horizon.derivatives().head<4>();
  }
  Series logarithms;
  logarithms.noalias() = running_mean_ * inverse_rate;
  state.slopes.resize(terms_, 4);
  state.slopes.noalias() = running_mean_ * horizons.transpose();
  for (int j = 0; j < terms_; ++j) {
    Background::Dual mean(logarithms[j]);
    mean.derivatives().head<4>() = state.slopes.row(j);
    const Background::Dual logarithm =
        log(background.transverse(mean * log_stretch_[j]) / log_stretch_[j]);
    logarithms[j] = logarithm.value();
    state.slopes.row(j) = logarithm.derivatives().head<4>();
  }
  state.coefficients.noalias() = to_magnitude_series_ * logarithms;
}

// D_L = (c z / H0) [1 + (1 - q0) z / 2 - (1 - q0 - 3 q0^2 + j0) z^2 / 6].
void DistanceExpansion::expand_cosmographic(double deceleration, double jerk, State& state) const {
  Series logarithms(terms_);
  state.slopes.setZero(terms_, 4);
  for (int j = 0; j < terms_; ++j) {
    const double z = std::expm1(log_stretch_[j]);
    const double bracket = 1 + (1 - deceleration) * z / 2 -
                           (1 - deceleration - 3 * square(deceleration) + jerk) * z * z / 6;
    logarithms[j] = std::log(bracket * z / (stretch_[j] * log_stretch_[j]));
    state.slopes(j, 0) = ((1 + 6 * deceleration) * z * z / 6 - z / 2) / bracket;
    state.slopes(j, 1) = -z * z / 6 / bracket;
  }
  state.coefficients.noalias() = to_magnitude_series_ * logarithms;
}

DistanceExpansion::State DistanceExpansion::expand(const Vector& values) const {
  State state;
  if (spline_) {
    state.coefficients.resize(terms_);
    state.coefficients << 0, 1, values(cosmology_.departures);
  } else if (cosmology_.deceleration && cosmology_.jerk) {
    expand_cosmographic(values[*cosmology_.deceleration], values[*cosmology_.jerk], state);
  } else if (cosmology_.evolution || cosmology_.curvature) {
    expand_physical(values, state);
  } else {
    expand_flat(values[cosmology_.matter], cosmology_.w(values), state);
  }
  if (const auto hubble = cosmology_.hubble_constant)
    state.coefficients[0] -= kMagnitudesPerLog * std::log(values[*hubble] / kFiducialH0);
  state.possible = std::isfinite(state.coefficients[0]);  // every point has a share in it
  if (!state.possible) state.coefficients.setConstant(kNaN);
  return state;
}

void DistanceExpansion::pull_back(const Vector& values, const State& state,
                                  const Eigen::Ref<const Vector>& coefficient_gradient,
                                  Vector& gradient) const {
  if (const auto hubble = cosmology_.hubble_constant)
    gradient[*hubble] -= kMagnitudesPerLog * coefficient_gradient[0] / values[*hubble];
  if (spline_) {
    gradient(cosmology_.departures) += coefficient_gradient.tail(terms_ - 2);
    return;
  }
  Series log_gradient;
  log_gradient.noalias() = to_magnitude_series_.transpose() * coefficient_gradient;
  if (state.slopes.rows() == 0) return pull_back_flat(values, state, log_gradient, gradient);

  using Shape = std::array<std::optional<Index>, 4>;
  const Shape shape = cosmology_.deceleration
                          ? Shape{cosmology_.deceleration, cosmology_.jerk}
                          : Shape{cosmology_.matter, cosmology_.equation_of_state,
                                  cosmology_.evolution, cosmology_.curvature};
  for (int k = 0; k < 4; ++k) {
    if (const auto index = shape[k]) gradient[*index] += state.slopes.col(k).dot(log_gradient);
  }
}

void DistanceExpansion::pull_back_flat(const Vector& values, const State& state,
                                       Series& log_gradient, Vector& gradient) const {
  log_gradient.array() /= state.mean_inverse_rate.array();
  Series density_gradient;  // with respect to (E / (1 + z))^2
  density_gradient.noalias() = running_mean_.transpose() * log_gradient;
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
