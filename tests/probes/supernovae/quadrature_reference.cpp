#include "probes/supernovae/quadrature_reference.h"

#include <Eigen/LU>
#include <boost/math/quadrature/gauss.hpp>

#include "support/exact_distance.h"

namespace candlefit::supernovae {
namespace {

using Nodes = std::vector<std::pair<double, double>>;  // place, weight

Nodes legendre_nodes(const std::vector<double>& edges) {
  using Rule = boost::math::quadrature::gauss<double, 20>;
  Nodes nodes;
  for (std::size_t k = 1; k < edges.size(); ++k) {
    const double half = (edges[k] - edges[k - 1]) / 2;
    for (std::size_t j = 0; j < 20; ++j) {
      nodes.emplace_back(edges[k] - half + (j % 2 == 0 ? half : -half) * Rule::abscissa()[j / 2],
                         half * Rule::weights()[j / 2]);
    }
  }
  return nodes;
}

Nodes tail_nodes(Colour colour) {
  if (colour == Colour::normal) return {{0, 1}};
  const bool dust = colour == Colour::dust;
  Nodes nodes = legendre_nodes(dust ? std::vector{0.0, 2.0, 5.0, 10.0, 25.0}
                                    : std::vector{0.0, 2.0, 4.0, 8.0});
  for (auto& [depth, weight] : nodes) weight *= dust ? std::exp(-depth) : 2 * normal_density(depth);
  return nodes;
}

template <class Residual, class Covariance>
double normal_of(const Residual& residual, const Covariance& covariance) {
  return std::exp(-residual.dot(covariance.inverse() * residual) / 2) /
         std::sqrt((2 * std::numbers::pi * covariance).determinant());
}

// The whole line is, in effect, seven standard deviations either way.
Nodes range_nodes(Interval range, double mean, double variance) {
  range = range.intersect({mean - 7 * std::sqrt(variance), mean + 7 * std::sqrt(variance)});
  if (!(range.width() > 0)) return {};
  return legendre_nodes({range.lower, range.lower + range.width() / 2, range.upper});
}

}  // namespace

QuadratureReference::QuadratureReference(const Fixture& fixture, Vector values, Supernova supernova)
    : fixture_(fixture),
      settings_(fixture.settings),
      values_(std::move(values)),
      supernova_(std::move(supernova)),
      survey_(fixture.sample.surveys[supernova_.survey].name),
      uncertain_(settings_.uncertain_redshifts && supernova_.redshift_error > 0.003),
      noise_(supernova_.covariance) {
  for (const Shift& each : supernova_.shifts)
    shift_ += each.size * value("systematic[" + fixture.sample.systematics[each.systematic] + "]");
  const double z = supernova_.redshift;
  const double error = std::max(supernova_.velocity_error / 299792.458, supernova_.redshift_error);
  noise_(0, 0) += square(settings_.lensing * z) +
                  (uncertain_ ? 0 : square(5 / std::log(10) * error * (1 + z) / (z * (1 + z / 2))));
}

double QuadratureReference::value(const std::string& name, double otherwise) const {
  const std::optional<Index> index = fixture_.parameters.find(name);
  return index ? values_[*index] : otherwise;
}

double QuadratureReference::at_corner(const std::string& name, int node, int host) const {
  const Variation by = settings_.variation_of(name);
  std::string element;
  if (by.survey) element += "," + settings_.group_of(survey_);
  if (by.redshift) element += "," + std::to_string(node);
  if (by.host) element += host == 0 ? ",low" : ",high";
  return values_[fixture_.index(element.empty() ? name : name + "[" + element.substr(1) + "]")];
}

QuadratureReference::Piece QuadratureReference::corner_piece(bool fast, int node, int host) const {
  const auto here = [&](const char* name) { return at_corner(name, node, host); };
  const double in_c = value("scatter_share_c");
  const double in_x1 = (1 - in_c) * value("scatter_share_x1");
  const Matrix3 a{{1, -value(fast ? "alpha_fast" : "alpha"), value("beta")}, {0, 1, 0}, {0, 0, 1}};
  const Vector3 sigma(here("sigma_MB") * std::sqrt(1 - in_c - in_x1),
                      fast ? value("sigma_x1_fast") : here("sigma_x1"), here("sigma_c"));
  const Matrix3 rho{{1, value("rho_MB_x1"), value("rho_MB_c")},
                    {value("rho_MB_x1"), 1, value("rho_x1_c")},
                    {value("rho_MB_c"), value("rho_x1_c"), 1}};
  const Matrix3 v = rho.cwiseProduct(sigma * sigma.transpose());
  Piece piece{1,
              a * Vector3(fast ? value("delta_fast") : 0,
                          fast ? value("mean_x1_fast") : here("mean_x1"), here("mean_c")),
              a * v * a.transpose(), Vector3::Zero()};
  if (settings_.stretch == Stretch::two_populations)
    piece.weight = fast ? here("fast_fraction") : 1 - here("fast_fraction");
  if (settings_.colour == Colour::dust)
    piece.tail = here("dust_tau") * Vector3(here("dust_beta"), 0, 1);
  if (settings_.colour == Colour::skew_normal) {
    const double delta = here("skew_c") / std::hypot(1, here("skew_c"));
    const double b = std::sqrt(2 / std::numbers::pi);
    piece.tail = a * v.col(2) * delta / (sigma[2] * std::sqrt(1 - square(b * delta)));
    piece.mean -= b * piece.tail;
    piece.covariance += (b * b - 1) * piece.tail * piece.tail.transpose();
  }
  piece.covariance(1, 1) += in_x1 * square(here("sigma_MB") / 0.14);
  piece.covariance(2, 2) +=
      in_c * square(here("sigma_MB") / 3.1 * (1 + value("smearing_growth") * supernova_.redshift));
  return piece;
}

QuadratureReference::Piece QuadratureReference::piece(bool fast) const {
  const std::vector<double>& nodes = settings_.redshift_nodes;
  const double z = supernova_.redshift;
  const double h = supernova_.high_mass;
  const auto beyond = [&](int k) {  // how far z has come from node k - 1 to node k
    if (k == 0 || k >= std::ssize(nodes)) return k == 0 ? 1.0 : 0.0;
    return std::clamp((z - nodes[k - 1]) / (nodes[k] - nodes[k - 1]), 0.0, 1.0);
  };
  Piece sum{0, Vector3::Zero(), Matrix3::Zero(), Vector3::Zero()};
  for (int node = 0; node < std::max<Index>(std::ssize(nodes), 1); ++node) {
    for (const int host : {0, 1}) {
      const double share = (beyond(node) - beyond(node + 1)) * (host == 1 ? h : 1 - h);
      const Piece corner = corner_piece(fast, node, host);
      sum = {sum.weight + share * corner.weight, sum.mean + share * corner.mean,
             sum.covariance + share * corner.covariance, sum.tail + share * corner.tail};
    }
  }
  const double r = value("delta_ratio", 1);
  sum.mean[0] -= h * value("delta_0") * (r + 1.9 * (1 - r) / (0.9 + std::pow(10, 0.95 * z)));
  return sum;
}

double QuadratureReference::modulus(double redshift) const {
  return exact_distance_modulus(redshift,
                                supernova_.helio_redshift + redshift - supernova_.redshift,
                                value("Om"), value("w"));
}

template <class Function>
double QuadratureReference::average(Function function) const {
  Nodes moduli = {{modulus(supernova_.redshift), 1}};
  if (uncertain_) {  // log-normal, with the stated mean and error
    const double width =
        std::sqrt(std::log(1 + square(supernova_.redshift_error / supernova_.redshift)));
    moduli = legendre_nodes({-6, -2, 2, 6});
    for (auto& [place, weight] : moduli) {
      weight *= normal_density(place);
      place = modulus(supernova_.redshift * std::exp(width * place - width * width / 2));
    }
  }
  double sum = 0;
  for (const bool fast : {false, true}) {
    if (fast && settings_.stretch == Stretch::normal) break;
    const Piece it = piece(fast);
    for (const auto& [depth, depth_weight] : tail_nodes(settings_.colour)) {
      for (const auto& [mu, mu_weight] : moduli) {
        sum += it.weight * depth_weight * mu_weight *
               function(it.mean + depth * it.tail + Vector3(value("MB") + mu, 0, 0) - shift_,
                        it.covariance + noise_);
      }
    }
  }
  return sum;
}

Vector3 QuadratureReference::direction() const {
  return {1, value("sel_stretch[" + survey_ + "]"),
          supernova_.selection_colour + value("sel_colour[" + survey_ + "]")};
}

double QuadratureReference::efficiency(const Vector3& reported) const {
  const Curve curve = settings_.selection.curve_of(survey_);
  if (curve == Curve::none) return 1;
  const double width = value("width[" + survey_ + "]");
  const double v =
      (direction().dot(reported) + supernova_.selection_offset - value("cut[" + survey_ + "]")) /
      width;
  if (curve == Curve::cdf) return normal_cdf(-v);
  return 2 / width * normal_density(v) * normal_cdf(value("shape[" + survey_ + "]") * v);
}

// The mean of S(y) for a Gaussian y is in closed form, which the plain reference has checked.
double QuadratureReference::passing(const Vector3& mean, const Matrix3& covariance,
                                    bool selected) const {
  const Curve curve = selected ? settings_.selection.curve_of(survey_) : Curve::none;
  const double width = value("width[" + survey_ + "]");
  const double a = value("shape[" + survey_ + "]");
  const double cut = value("cut[" + survey_ + "]") - supernova_.selection_offset;
  const auto found = [&](double y, double s2) {
    if (curve == Curve::none) return 1.0;
    const double omega = std::sqrt(width * width + s2);
    const double t = (cut - y) / omega;
    if (curve == Curve::cdf) return normal_cdf(t);
    return 2 / omega * normal_density(t) *
           normal_cdf(-a * width * t / std::sqrt(omega * omega + a * a * s2));
  };
  const Vector3 g = direction();
  const SelectionSettings& cuts = settings_.selection;
  if (!cuts.has_cuts()) return found(g.dot(mean), g.dot(covariance * g));

  const Eigen::Matrix2d shape = covariance.bottomRightCorner<2, 2>();
  const Eigen::Vector2d with_y = (covariance * g).tail<2>();
  const Eigen::Vector2d slopes = shape.inverse() * with_y;
  const double left = g.dot(covariance * g) - slopes.dot(with_y);
  const Nodes colours = range_nodes(cuts.colour_range, mean[2], shape(1, 1));
  double sum = 0;
  for (const auto& [x1, x1_weight] : range_nodes(cuts.stretch_range, mean[1], shape(0, 0))) {
    for (const auto& [c, c_weight] : colours) {
      const Eigen::Vector2d away(x1 - mean[1], c - mean[2]);
      sum += x1_weight * c_weight * normal_of(away, shape) *
             found(g.dot(mean) + slopes.dot(away), left);
    }
  }
  return sum;
}

double QuadratureReference::density() const {
  return average([&](const Vector3& mean, const Matrix3& covariance) {
    return normal_of(Vector3(supernova_.fit - mean), covariance);
  });
}

double QuadratureReference::found_share() const {
  return average([&](const Vector3& mean, const Matrix3& covariance) {
    return passing(mean, covariance, true);
  });
}

double QuadratureReference::log_likelihood() const {
  const double fraction = 1 - supernova_.type_ia * (1 - value("outlier_fraction"));
  const Vector3 centre(value("MB") + modulus(supernova_.redshift) + value("outlier_offset"), 0, 0);
  const Matrix3 broad = noise_ + Matrix3(Vector3(1, 4, 0.04).asDiagonal());
  return std::log((1 - fraction) * density() * efficiency(supernova_.fit) / found_share() +
                  fraction * normal_of(Vector3(supernova_.fit + shift_ - centre), broad) /
                      passing(centre - shift_, broad, false));
}

}  // namespace candlefit::supernovae
