#include "probes/supernovae/reference.h"

#include <Eigen/LU>

#include "support/exact_distance.h"

namespace candlefit::supernovae {
namespace {

// Long doubles hold probabilities down to e^-11000, so nothing here needs logarithms.
long double phi(long double x) {
  return std::exp(-x * x / 2) / std::sqrt(2 * std::numbers::pi_v<long double>);
}
long double big_phi(long double x) {
  return std::erfc(-x / std::numbers::sqrt2_v<long double>) / 2;
}

long double gaussian(const Vector3& residual, const Matrix3& covariance) {
  const long double chi_squared = residual.dot(covariance.inverse() * residual);
  return std::exp(-chi_squared / 2) /
         std::sqrt(std::pow(2 * std::numbers::pi, 3) * covariance.determinant());
}

}  // namespace

Reference::Reference(const Fixture& fixture, const Vector& values, std::size_t object)
    : fixture_(fixture),
      values_(values),
      supernova_(fixture.sample.objects[object]),
      survey_("[" + fixture.sample.surveys[supernova_.survey].name + "]"),
      curve_(fixture.settings.selection.curve_of(fixture.sample.surveys[supernova_.survey].name)) {
  const Settings& settings = fixture.settings;
  const double z = supernova_.redshift;
  const double mu = exact_distance_modulus(z, supernova_.helio_redshift, value("Om"), value("w"));
  double step = 0;
  if (fixture.model.mass_step) {
    const double r = value("delta_ratio");
    step = value("delta_0") * (r + 1.9 * (1 - r) / (0.9 + std::pow(10, 0.95 * z)));
  }
  const Matrix3 a{{1, -value("alpha"), value("beta")}, {0, 1, 0}, {0, 0, 1}};
  const Vector3 sigma(value("sigma_MB"), value("sigma_x1"), value("sigma_c"));
  Matrix3 rho = Matrix3::Identity();
  if (settings.correlated) {
    rho(0, 1) = rho(1, 0) = value("rho_MB_x1");
    rho(0, 2) = rho(2, 0) = value("rho_MB_c");
    rho(1, 2) = rho(2, 1) = value("rho_x1_c");
  }
  true_mean = a * Vector3(value("MB"), population_mean("mean_x1"), population_mean("mean_c")) +
              Vector3(mu - step * supernova_.high_mass, 0, 0);
  true_covariance = a * rho.cwiseProduct(sigma * sigma.transpose()) * a.transpose();
  outlier_mean = {value("MB") + mu, 0, 0};
  outlier_fraction = settings.outliers ? value("outlier_fraction") : 0;
  for (const Shift& each : supernova_.shifts) {
    shift += each.size * value("systematic[" + fixture.sample.systematics[each.systematic] + "]");
  }
  const double velocity = settings.velocity_dispersion.value_or(
      std::max(supernova_.velocity_error, 299792.458 * supernova_.redshift_error));
  noise = supernova_.covariance;
  noise(0, 0) +=
      std::pow(settings.lensing * z, 2) +
      std::pow(5 / std::log(10) * velocity / 299792.458 * (1 + z) / (z * (1 + z / 2)), 2);
}

double Reference::value(const std::string& name) const { return values_[fixture_.index(name)]; }

double Reference::population_mean(const std::string& name) const {
  const std::vector<double>& nodes = fixture_.settings.redshift_nodes;
  if (nodes.empty()) return value(name + survey_);
  const auto at = [&](std::size_t k) { return value(name + "[" + std::to_string(k) + "]"); };
  double mean = at(0);
  for (std::size_t k = 1; k < nodes.size(); ++k) {
    const double share = (supernova_.redshift - nodes[k - 1]) / (nodes[k] - nodes[k - 1]);
    mean += std::clamp(share, 0.0, 1.0) * (at(k) - at(k - 1));
  }
  return mean;
}

long double Reference::efficiency(const Vector3& reported) const {
  if (curve_ == Curve::none) return 1;
  const double y =
      reported[0] + supernova_.selection_offset + supernova_.selection_colour * reported[2];
  const double width = value("width" + survey_);
  const double v = (y - value("cut" + survey_)) / width;
  return curve_ == Curve::cdf ? big_phi(-v)
                              : 2 / width * phi(v) * big_phi(value("shape" + survey_) * v);
}

long double Reference::found_share() const {
  if (curve_ == Curve::none) return 1;
  const Vector3 g(1, 0, supernova_.selection_colour);
  const double s2 = g.dot((true_covariance + noise) * g);
  const double width = value("width" + survey_);
  const double omega = std::sqrt(width * width + s2);
  const double t =
      (value("cut" + survey_) - g.dot(true_mean - shift) - supernova_.selection_offset) / omega;
  if (curve_ == Curve::cdf) return big_phi(t);
  const double a = value("shape" + survey_);
  return 2 / omega * phi(t) * big_phi(-a * width * t / std::sqrt(omega * omega + a * a * s2));
}

long double Reference::ordinary_density() const {
  return (1 - outlier_fraction) *
         gaussian(supernova_.fit + shift - true_mean, true_covariance + noise) *
         efficiency(supernova_.fit) / found_share();
}

long double Reference::outlier_density() const {
  return outlier_fraction * gaussian(supernova_.fit + shift - outlier_mean,
                                     noise + Matrix3(Vector3(1, 4, 0.04).asDiagonal()));
}

double Reference::log_likelihood() const {
  return static_cast<double>(std::log(ordinary_density() + outlier_density()));
}

double Reference::outlier_probability() const {
  return static_cast<double>(outlier_density() / (ordinary_density() + outlier_density()));
}

}  // namespace candlefit::supernovae
