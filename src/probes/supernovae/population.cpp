#include "probes/supernovae/population.h"

#include "model/correlation_prior.h"

namespace candlefit::supernovae {
namespace {

constexpr double kLargestSkew = 7.017923929582525;  // where delta is 0.99

using Triple = std::array<Formula, 3>;
using Square = std::array<Triple, 3>;

Triple times(const Square& matrix, const Triple& vector) {
  Triple product;
  for (int row = 0; row < 3; ++row) {
    for (int k = 0; k < 3; ++k) product[row] += matrix[row][k] * vector[k];
  }
  return product;
}

}  // namespace

Population::Population(const Settings& settings, const std::vector<std::string>& groups,
                       Parameters& parameters)
    : colour(settings.colour),
      alpha(parameters.declare({{"alpha"}, Prior::uniform(-0.2, 0.5), kUsualAlpha})),
      beta(parameters.declare({{"beta"}, Prior::uniform(0, 5), kUsualBeta})),
      grid(settings.any_variation(), groups.size(), settings.redshift_nodes.size()) {
  const auto varying = [&](Parameter parameter) {
    return Varying::declare(std::move(parameter), settings, groups, parameters);
  };
  // A few supernovae cannot tame a Cauchy tail, so a width that varies gets a firmer prior.
  const auto width = [&](const std::string& name, double typical, double limit = kInfinity) {
    return varying({.name = {name},
                    .prior = settings.variation_of(name).any()
                                 ? Prior::lognormal(std::log(typical), 0.5)
                                 : Prior::cauchy(0, 2.5),
                    .typical = typical,
                    .range = kPositive,
                    .believable_limit = limit});
  };
  const auto share = [](const char* name, double typical) {
    return Parameter{.name = {name},
                     .prior = Prior::uniform(0, 1),
                     .typical = typical,
                     .range = kUnitInterval,
                     .fills_its_prior = true};
  };
  const bool dust = colour == Colour::dust;
  const bool two = settings.stretch == Stretch::two_populations;

  scatter = width("sigma_MB", 0.1, 0.6);
  stretch_width = width("sigma_x1", two ? 0.65 : 1);
  colour_width = width("sigma_c", dust ? 0.05 : 0.08);
  if (settings.correlated) {
    const auto correlation = [&](const char* name) {
      return parameters.declare({{name}, Prior::lkj(4), 0, {-1, 1}});
    };
    rho = {correlation("rho_MB_x1"), correlation("rho_MB_c"), correlation("rho_x1_c")};
    couple_correlations(*rho, parameters);
  }
  if (settings.scatter_in_colour) colour_share = parameters.declare(share("scatter_share_c", 0.3));
  if (settings.scatter_in_stretch)
    stretch_share = parameters.declare(share("scatter_share_x1", 0.1));
  if (settings.smearing_grows) {
    smearing_growth = parameters.declare({.name = {"smearing_growth"},
                                          .prior = Prior::normal(0, 1),
                                          .typical = 0.5,
                                          .range = kPositive,
                                          .fills_its_prior = true,
                                          .knee = 0.5});
  }
  // With two populations of stretch, the priors of their means keep them from changing places.
  stretch_mean = varying(two ? Parameter{{"mean_x1"}, Prior::normal(0.4, 0.3), 0.4}
                             : Parameter{{"mean_x1"}, Prior::normal(0, 2), 0});
  colour_mean = varying({{"mean_c"}, Prior::normal(0, 0.2), dust ? -0.06 : 0});
  if (colour == Colour::skew_normal) {
    skew =
        varying({.name = {"skew_c"},
                 // This is uniform in delta.
                 .prior = Prior::student2(0, std::sqrt(0.5)).cut_to({-kLargestSkew, kLargestSkew}),
                 .typical = 2,
                 .fills_its_prior = true});
  }
  if (dust) {
    dust_tau = varying({.name = {"dust_tau"},
                        .prior = Prior::normal(0, 0.2),
                        .typical = 0.07,
                        .range = kPositive,
                        .knee = 0.05});
    dust_beta = varying({{"dust_beta"}, Prior::uniform(2, 6), 3.5});
  }
  if (two) {
    fast = {parameters.declare({{"alpha_fast"}, Prior::uniform(-0.2, 0.5), 0.2}),
            parameters.declare({{"delta_fast"}, Prior::normal(0, 0.2), 0}),
            parameters.declare({{"mean_x1_fast"}, Prior::normal(-1.3, 0.3), -1.3}),
            parameters.declare(
                {{"sigma_x1_fast"}, Prior::lognormal(std::log(0.65), 0.3), 0.65, kPositive}),
            varying(share("fast_fraction", 0.3))};
  }
}

bool Population::is_possible(const Vector& values) const {
  return !rho ||
         correlation_determinant(values[(*rho)[0]], values[(*rho)[1]], values[(*rho)[2]]) > 0;
}

Component<Formula> Population::component(Corner corner, const Formula& slope, const Formula& mean,
                                         const Formula& width, const ValueOf& value) const {
  const auto here = [&](const Varying& varying) { return value(varying.at(corner)); };
  const Formula in_colour = colour_share ? value(*colour_share) : 0;
  const Formula in_stretch = (1 - in_colour) * (stretch_share ? value(*stretch_share) : 0);
  const Formula variance = here(scatter) * here(scatter);
  const Formula in_magnitude = here(scatter) * sqrt(1 - in_colour - in_stretch);

  // A diag(sigma), where A takes (M, x1, c) to (mB, x1, c).
  const Square scaled = {{{in_magnitude, -slope * width, value(beta) * here(colour_width)},
                          {0, width, 0},
                          {0, 0, here(colour_width)}}};
  const Triple off = rho ? Triple{value((*rho)[0]), value((*rho)[1]), value((*rho)[2])} : Triple{};
  const Square correlation = {{{1, off[0], off[1]}, {off[0], 1, off[2]}, {off[1], off[2], 1}}};

  Component<Formula> result;
  result.mean = {value(beta) * here(colour_mean) - slope * mean, mean, here(colour_mean)};
  for (int k = 0; k < 6; ++k) {
    const auto [row, column] = kUpper[k];
    result.covariance[k] = times(scaled, times(correlation, scaled[column]))[row];
  }
  result.covariance[3] += variance * (in_stretch / square(kUsualAlpha));
  (smearing_growth ? result.smearing : result.covariance[5]) +=
      variance * (in_colour / square(kUsualBeta));

  if (colour == Colour::dust) result.tail = {here(dust_tau) * here(dust_beta), 0, here(dust_tau)};
  if (colour == Colour::skew_normal) {
    // The tail's own mean and covariance are taken out, so that the parameters keep their meaning.
    constexpr double kVariance = 1 - 2 * std::numbers::inv_pi;
    const Formula size = here(skew) / sqrt(1 + kVariance * (here(skew) * here(skew)));
    const Triple with_colour = times(scaled, correlation[2]);
    for (int k = 0; k < 3; ++k) {
      result.tail[k] = size * with_colour[k];
      result.mean[k] += -2 * kInverseSqrtTwoPi * result.tail[k];
    }
    for (int k = 0; k < 6; ++k)
      result.covariance[k] += -kVariance * (result.tail[kUpper[k][0]] * result.tail[kUpper[k][1]]);
  }
  return result;
}

Mixture<Formula> Population::at(Corner corner, const ValueOf& value) const {
  Mixture<Formula> mixture = {component(corner, value(alpha), value(stretch_mean.at(corner)),
                                        value(stretch_width.at(corner)), value)};
  if (!fast) return mixture;
  Component<Formula>& second = mixture.emplace_back(
      component(corner, value(fast->alpha), value(fast->mean), value(fast->width), value));
  second.mean[0] += value(fast->magnitude);
  second.stretch_population = 1;
  second.weight = value(fast->fraction.at(corner));
  mixture[0].weight = 1 - second.weight;
  return mixture;
}

}  // namespace candlefit::supernovae
